import type { BacktestReport } from "../../features/drafting/index.ts";
import { count } from "./command.ts";

export function backtestSummary({ actions, sessions, fired, relevant, unknown }: BacktestReport): string {
  if (actions === 0) return "no past sessions to try it on";
  const undecided = unknown.reduce((sum, each) => sum + each.count, 0);
  const share = relevant > fired ? ` of the ${relevant} it is about` : "";
  return `would have fired on ${count(fired, "action")}${share}, in ${count(sessions, "past session")}${undecided > 0 ? `; ${undecided} unknown` : ""}`;
}

export function backtestLines(report: BacktestReport, most: number): string[] {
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
    ...(fired > shown.length ? [`  and ${fired - shown.length} more`] : []),
    ...unknown.map(({ what, count: times }) => `Couldn't know, for ${count(times, "action")}: ${what}`),
    ...(skipped > 0 ? [`Transcript lines skipped: ${skipped}`] : []),
  ];
}
