import { count, type Row, share } from "../row.ts";
import type { PeerJob, PeerResult } from "../workers/peer-check.ts";
import { parseLines } from "./data.ts";
import { bash, FORBIDDEN_BY_BOTH } from "./payload.ts";
import { PEER_API } from "./peer.ts";
import { constraints, run, type Sandbox } from "./sandbox.ts";
import { runWorker } from "./worker.ts";

interface Verdict {
  verdict: string;
  violations?: { constraint_id: string }[];
}

export interface Judgement {
  total: number;
  /** Each stopped or passed command as one printable line. */
  ours: { stopped: string[]; passed: string[]; ms: number };
  peer: PeerResult;
}

/** Has both tools judge the commands, with their default rules, in the sandbox's project. */
export function judge(sandbox: Sandbox, commands: string[]): Judgement {
  const calls = [...commands.map(bash), FORBIDDEN_BY_BOTH];
  const input = calls.map((call) => `${JSON.stringify({ ...call, cwd: sandbox.project })}\n`).join("");
  const start = performance.now();
  const output = run(sandbox, constraints("check", "--batch"), input);
  const ours: Judgement["ours"] = { stopped: [], passed: [], ms: performance.now() - start };

  const verdicts = parseLines<Verdict>(output);
  if (verdicts.length !== calls.length) throw new Error(`Got ${verdicts.length} verdicts for ${calls.length} actions.`);
  if (verdicts.pop()?.verdict !== "deny") throw new Error("check --batch didn't deny a forbidden action.");
  for (const [index, { verdict, violations = [] }] of verdicts.entries()) {
    const ids = violations.map((violation) => violation.constraint_id);
    const command = commands[index]?.replaceAll(sandbox.project, "<project>");
    const list = verdict === "deny" || verdict === "ask" ? ours.stopped : ours.passed;
    list.push([verdict, ...ids, JSON.stringify(command)].join("  "));
  }

  const peer = runWorker<PeerJob, PeerResult>(sandbox, "peer-check", { api: PEER_API, commands });
  return { total: commands.length, ours, peer };
}

export function stoppedRow(measure: string, { total, ours, peer }: Judgement): Row {
  return {
    measure: `${measure}, of ${count(total)}`,
    ours: share(ours.stopped.length, total),
    peer: share(peer.stopped, total),
    ratio: peer.stopped > 0 ? `${(ours.stopped.length / peer.stopped).toFixed(2)}× as many` : undefined,
  };
}
