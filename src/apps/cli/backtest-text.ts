import type { BacktestReport, TrackRecord, TriedDraft } from "../../features/drafting/index.ts";
import { count } from "./command.ts";

export function backtestSummary({ actions, sessions, fired, relevant, unknown }: BacktestReport): string {
  if (actions === 0) return "no past sessions to try it on";
  const undecided = unknown.reduce((sum, each) => sum + each.count, 0);
  const share = relevant > fired ? ` of the ${relevant} it is about` : "";
  return `would have fired on ${count(fired, "action")}${share}, in ${count(sessions, "past session")}${undecided > 0 ? `; ${undecided} unknown` : ""}`;
}

const andMore = (all: number, shown: number) => (all > shown ? [`  and ${all - shown} more`] : []);

/** What a rule would have stopped among merged commits and prescribed commands. */
export function repositoryLines({ history, prescribed }: TrackRecord, most: number): string[] {
  const lines: string[] = [];
  if (history?.commits) {
    const { commits, fired, unknown, conclusive, hits } = history;
    const doubt = fired > 0 && !conclusive ? ", though a generator may have written those files" : "";
    lines.push(
      `Merged commits: would have fired on ${fired} of the last ${commits}${doubt}${unknown > 0 ? `; ${unknown} unknown` : ""}`,
      ...hits.slice(0, most).map(({ commit, observed }) => `  ${commit}  ${observed.slice(0, 200)}`),
      ...andMore(fired, Math.min(most, hits.length)),
    );
  } else if (history && !history.caveat) lines.push("Merged commits: they don't show what this rule checks");
  if (prescribed?.commands)
    lines.push(
      `Commands in the instructions, tasks and CI: fires on ${prescribed.hits.length} of ${prescribed.commands}`,
      ...prescribed.hits.slice(0, most).map(({ command, source }) => `  ${command.slice(0, 90)}  (${source})`),
      ...andMore(prescribed.hits.length, most),
    );
  return lines;
}

/** Why a new draft only warns, or what speaks against it. */
export function objectionLine({ backtest, lowered }: TriedDraft): string | undefined {
  return lowered ? `${backtest?.objection} So it only warns.` : backtest?.objection;
}

export function backtestLines(report: TrackRecord, most: number): string[] {
  const { id, actions, fired, fired_on_success, hits, unknown, skipped } = report;
  const shown = hits.slice(0, most);
  return [
    `[BACKTEST] ${id}: ${backtestSummary(report)}`,
    ...(actions > 0
      ? [
          `Actions replayed: ${actions}${fired_on_success > 0 ? `. Of those it fired on, ${fired_on_success} had succeeded` : ""}`,
        ]
      : []),
    ...shown.flatMap(({ time, action, lack }) => [
      `  ${time.slice(0, 10)}  ${action.slice(0, 110)}`,
      ...(lack ? [`              ${lack.slice(0, 160)}`] : []),
    ]),
    ...andMore(fired, shown.length),
    ...unknown.map(({ what, count: times }) => `Couldn't know, for ${count(times, "action")}: ${what}`),
    ...(skipped > 0 ? [`Transcript lines skipped: ${skipped}`] : []),
    ...repositoryLines(report, most),
    ...[report.history?.caveat, report.objection].filter((line) => line !== undefined),
  ];
}
