import { existsSync, statSync } from "node:fs";
import type { Signal } from "../../core/events/observation.ts";
import type { Project } from "../../project/project.ts";
import { findTranscripts } from "../../project/transcripts.ts";
import { constraintOf, type Proposal } from "../drafting/proposal.ts";
import { backtest } from "../drafting/testing/backtest.ts";
import type { Hit } from "../drafting/testing/replay.ts";
import { checksOf } from "./detect/checks.ts";
import type { Group } from "./detect/group.ts";
import { runsIn } from "./detect/runs.ts";
import { analyse } from "./findings.ts";

const MOST_BYTES = 100_000_000;
/** A hook and a transcript give one call slightly different times. */
const SAME_CALL_MS = 5_000;
/** A rule that would have stopped more good work than both of these starts as a warning. */
const TOLERATED = { actions: 10, share: 0.001 };
/** These forbid a command because it can't work. */
const UNWORKABLE: Signal[] = ["program", "subcommand", "replaced", "incomplete"];

async function newestTranscripts(project: Project): Promise<string[]> {
  const learnedFrom = await project.history.tally({ kind: "transcript" });
  const files = new Set([...(await findTranscripts(project)), ...[...learnedFrom.keys()].filter(existsSync)]);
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

/** What a proposal would have done to work that succeeded. */
export interface ProposalBacktest {
  /** Quotes no command, so it is safe to write into the draft's file. */
  finding: string;
  example?: string;
  /** A detected mistake's rule should only warn. */
  stopsGoodWork: boolean;
}

/** Nothing, if it would have stopped only mistakes. */
export async function backtestOf(
  project: Project,
  proposal: Proposal,
  { occurrences }: Group,
): Promise<ProposalBacktest | undefined> {
  const [report] = await backtest(project, [constraintOf(proposal, "proposal")], {
    paths: await newestTranscripts(project),
  });
  if (!report) return undefined;
  const { fired, fired_on_success: succeeded, actions, hits } = report;
  // A pipe hides a failure, so a known mistake may look like successful work.
  const isMistake = (hit: Hit) =>
    occurrences.some(
      ({ source, time }) => source === `session ${hit.session}` && Math.abs(Date.parse(hit.time) - time) < SAME_CALL_MS,
    );
  const mistakes = hits.filter(({ outcome }) => outcome === "ok").filter(isMistake);
  const unlisted = Math.min(fired - hits.length, occurrences.length - hits.filter(isMistake).length);
  const good = succeeded - mistakes.length;
  if (good === 0) return undefined;
  const forbidsCheck = occurrences.some(
    ({ signal, action = "" }) =>
      UNWORKABLE.includes(signal) && runsIn(action, analyse).some((run) => checksOf(run).length > 0),
  );
  const example = hits.find((hit) => hit.outcome === "ok" && !mistakes.includes(hit))?.action.slice(0, 100);
  const surelyGood = Math.max(good - Math.max(unlisted, 0), example ? 1 : 0);
  return {
    finding: `In the backtest it would have stopped successful work: ${good} of ${actions} actions`,
    example,
    stopsGoodWork:
      occurrences.some(({ signal }) => signal !== "note") &&
      surelyGood > (forbidsCheck ? 0 : Math.max(TOLERATED.actions, TOLERATED.share * actions)),
  };
}
