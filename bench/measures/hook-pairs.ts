import { duration, type Row, speedRow } from "../row.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { payload, requireDenial } from "../setup/payload.ts";
import { PEER_HOOK } from "../setup/peer.ts";
import { type Argv, inSandbox, run, type Sandbox } from "../setup/sandbox.ts";
import { summarise } from "../setup/timing.ts";
import { prepare } from "./hook.ts";

const [CALLS, WARM_UP] = [230, 30];
const MOST_GROWTH = 1.25;
const RESULT = { hook_event_name: "PostToolUse", duration_ms: 20, tool_response: { stdout: "", stderr: "" } };

function timeOf(sandbox: Sandbox, argv: Argv, input: string): number {
  const started = performance.now();
  run(sandbox, argv, input);
  return performance.now() - started;
}

const median = (times: number[]) => summarise(times.slice(WARM_UP)).median;

/** Gives `work` a project with a running daemon, its hook, and the payloads before each call. */
function withHook<T>(
  data: Data,
  rules: number,
  work: (sandbox: Sandbox, hook: Argv, inputs: string[]) => T | Promise<T>,
): Promise<T> {
  return inSandbox((sandbox) => {
    const { hookCommand, calls, forbiddenByProject } = prepare(sandbox, data, rules, CALLS);
    const hook: Argv = ["sh", "-c", hookCommand];
    const inputs = calls.map((call) => payload(sandbox, call));
    return withDaemon(sandbox, () => {
      requireDenial("Our hook", run(sandbox, hook, payload(sandbox, forbiddenByProject)));
      return work(sandbox, hook, inputs);
    });
  });
}

/** Users pay for both of our hooks, and the peer has only one. */
export function beforeAndAfter(data: Data): Promise<Row[]> {
  return withHook(data, 100, (sandbox, hook, inputs) => {
    const rounds = inputs.map((input) => {
      const after = JSON.stringify({ ...JSON.parse(input), ...RESULT });
      const ours = timeOf(sandbox, hook, input) + timeOf(sandbox, hook, after);
      return { ours, peer: timeOf(sandbox, ["sh", "-c", PEER_HOOK], input) };
    });
    const [ours, peer] = [median(rounds.map((each) => each.ours)), median(rounds.map((each) => each.peer))];
    return [speedRow("The hooks before and after a call, daemon up, packs + 100 rules", ours, peer, 6)];
  });
}

/** Both projects take turns, so they share the machine's load. */
export function ruleGrowth(data: Data): Promise<Row[]> {
  return withHook(data, 10, (small, hook, smallInputs) =>
    withHook(data, 1000, (large, _, largeInputs) => {
      const rounds = smallInputs.map((input, at) => ({
        few: timeOf(small, hook, input),
        many: timeOf(large, hook, largeInputs[at] ?? ""),
      }));
      const [few, many] = [median(rounds.map((each) => each.few)), median(rounds.map((each) => each.many))];
      return [
        {
          measure: "Whole hook, daemon up, 1,000 rules against 10",
          ours: duration(many),
          ratio: `${(many / few).toFixed(2)}× the time (${duration(few)})`,
          target: `≤ ${MOST_GROWTH}×`,
          met: many <= MOST_GROWTH * few,
        },
      ];
    }),
  );
}
