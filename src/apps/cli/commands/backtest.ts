import { backtestLines } from "../backtest-text.ts";
import { type Common, define, print, type Register } from "../command.ts";
import { withProgress } from "../terminal.ts";

export const backtest: Register = (parent, { engine }) => {
  define(
    parent,
    "backtest <constraint> [transcripts...]",
    "anyone",
    "show what a rule would have done in past sessions",
    ["backtest CON-20260215-001", "backtest CON-20260215-001 ../teammate-sessions/"],
  ).action(async (id: string, paths: string[], options: Common) => {
    const reports = await withProgress((onProgress) => engine.drafting.backtest([id], { paths, onProgress }));
    for (const report of reports) print(options, report, () => backtestLines(report, 10));
  });
};
