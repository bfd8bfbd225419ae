import { duration, type Row, speedRow } from "../row.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { payload, requireDenial } from "../setup/payload.ts";
import { PEER_HOOK } from "../setup/peer.ts";
import { type Argv, inSandbox, run, type Sandbox } from "../setup/sandbox.ts";
import { summarise, timeRounds } from "../setup/timing.ts";
import { prepare } from "./hook.ts";

const [CALLS, WARM_UP] = [230, 30];
const MOST_GROWTH = 1.25;
const RESULT = { hook_event_name: "PostToolUse", duration_ms: 20, tool_response: { stdout: "", stderr: "" } };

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
    const after = inputs.map((input) => JSON.stringify({ ...JSON.parse(input), ...RESULT }));
    const subjects = { before: hook, after: hook, peer: ["sh", "-c", PEER_HOOK] as Argv };
    const times = timeRounds(sandbox, { subjects, inOrder: true }, inputs, { after });
    const [ours, peer] = [median(times.before.map((time, at) => time + (times.after[at] ?? 0))), median(times.peer)];
    return [speedRow("The hooks before and after a call, daemon up, packs + 100 rules", ours, peer, 6)];
  });
}

/** Both projects take turns, so they share the machine's load. */
export function ruleGrowth(data: Data): Promise<Row[]> {
  return withHook(data, 10, (small, hook, smallInputs) =>
    withHook(data, 1000, (large, _, largeInputs) => {
      const job = { subjects: { few: hook, many: hook }, places: { many: { cwd: large.project, env: large.env } } };
      const times = timeRounds(small, job, smallInputs, { many: largeInputs });
      const [few, many] = [median(times.few), median(times.many)];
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
