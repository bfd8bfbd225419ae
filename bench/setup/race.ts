import { duration, type Row, speedRow } from "../row.ts";
import { FORBIDDEN_BY_BOTH, payload, requireDenial, type ToolCall } from "./payload.ts";
import { PEER_HOOK } from "./peer.ts";
import { type Argv, run, type Sandbox } from "./sandbox.ts";
import { timeInterleaved } from "./timing.ts";

export interface Race {
  measure: string;
  timesFaster: number;
  hookCommand: string;
  calls: ToolCall[];
  warmUp: number;
  forbiddenByProject: ToolCall;
  /** The call as another host sends it to our hook. The peer always gets Claude Code's form. */
  ourPayload?: (call: ToolCall) => string;
}

/** Times both whole hooks as Claude Code runs them. */
export function raceHooks(sandbox: Sandbox, race: Race): Row {
  const subjects = { floor: sh("true"), ours: sh(race.hookCommand), peer: sh(PEER_HOOK) };
  const inputs = race.calls.map((call) => payload(sandbox, call));
  const ourPayload = race.ourPayload ?? ((call: ToolCall) => payload(sandbox, call));
  const requireLiveHooks = (): void => {
    requireDenial("The peer's hook", run(sandbox, subjects.peer, payload(sandbox, FORBIDDEN_BY_BOTH)));
    for (const call of [FORBIDDEN_BY_BOTH, race.forbiddenByProject]) {
      requireDenial("Our hook", run(sandbox, subjects.ours, ourPayload(call)));
    }
  };
  requireLiveHooks();
  const { floor, ours, peer } = timeInterleaved(
    sandbox,
    subjects,
    inputs,
    race.warmUp,
    race.ourPayload && { ours: race.calls.map(ourPayload) },
  );
  requireLiveHooks();
  return {
    ...speedRow(race.measure, ours.median, peer.median, race.timesFaster),
    note:
      `median of ${inputs.length - race.warmUp} calls; p95 ${duration(ours.p95)} (peer ${duration(peer.p95)}); ` +
      `\`sh -c true\` takes ${duration(floor.median)}.`,
  };
}

function sh(command: string): Argv {
  return ["sh", "-c", command];
}
