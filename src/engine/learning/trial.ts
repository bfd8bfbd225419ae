import { existsSync, statSync } from "node:fs";
import type { Signal } from "../../core/observation.ts";
import { checksOf } from "../../learn/observe/checks.ts";
import type { Group } from "../../learn/observe/group.ts";
import { runsIn } from "../../learn/observe/runs.ts";
import { constraintOf, type Proposal } from "../../learn/proposal.ts";
import { backtest } from "../drafting/backtest.ts";
import { findTranscripts } from "../transcripts.ts";
import type { Workspace } from "../workspace.ts";
import { analyse } from "./findings.ts";

const MOST_BYTES = 100_000_000;
/** A rule that would have stopped more good work than both of these starts as a warning. */
const TOLERATED = { actions: 10, share: 0.001 };
/** These forbid a command because it can't work. */
const UNWORKABLE: Signal[] = ["program", "subcommand", "replaced", "incomplete"];

async function newestTranscripts(workspace: Workspace): Promise<string[]> {
  const learnedFrom = await workspace.journal.tally({ kind: "transcript" });
  const files = new Set([...(await findTranscripts(workspace)), ...[...learnedFrom.keys()].filter(existsSync)]);
  const all = [...files].map((file) => ({ file, stats: statSync(file) })).filter(({ stats }) => stats.isFile());
  let room = MOST_BYTES;
  const fitting: string[] = [];
  for (const { file, stats } of all.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    if (room <= 0) break;
    room -= stats.size;
    fitting.push(file);
  }
  return fitting;
}

/** Backtests a proposal. If it would have been in the way, it says so, and a detected mistake's rule only warns. */
export async function tried(
  workspace: Workspace,
  proposal: Proposal,
  { occurrences }: Group,
): Promise<{ proposal: Proposal; warnings: string[] }> {
  const [report] = await backtest(workspace, [constraintOf(proposal, "proposal")], {
    paths: await newestTranscripts(workspace),
  });
  if (!report?.fired_on_success) return { proposal, warnings: [] };
  const { fired, fired_on_success: succeeded, actions, hits } = report;
  const example = hits.find(({ outcome }) => outcome === "ok")?.action.slice(0, 100);
  const warning = `In the backtest it would have stopped successful work: ${succeeded} of ${actions} actions${example ? `, such as \`${example}\`` : ""}.`;
  // Behind a pipe, the mistakes themselves pass for successes.
  const good = Math.min(succeeded, fired - occurrences.length);
  const forbidsCheck = occurrences.some(
    ({ signal, action = "" }) =>
      UNWORKABLE.includes(signal) && runsIn(action, analyse).some((run) => checksOf(run).length > 0),
  );
  const isInTheWay = forbidsCheck ? good > 0 : good > Math.max(TOLERATED.actions, TOLERATED.share * actions);
  if (!isInTheWay || occurrences.every(({ signal }) => signal === "note")) return { proposal, warnings: [warning] };
  return {
    proposal: { ...proposal, response: "warn" },
    warnings: [`${warning} So it only warns. To have it stop the agent, remove "response: warn" from its file.`],
  };
}
