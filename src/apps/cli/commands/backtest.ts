import { existsSync } from "node:fs";
import { backtestLines } from "../backtest-text.ts";
import { type Common, define, type Register } from "../command.ts";
import { printEach } from "../several-ids.ts";
import { withProgress } from "../terminal.ts";

export const backtest: Register = (parent, { engine }) => {
  define(
    parent,
    "backtest <rule> [rules-or-transcripts...]",
    "anyone",
    "show what rules would have stopped in past commits and sessions",
    ["backtest use-pnpm no-terraform-apply", "backtest use-pnpm ../teammate-sessions/"],
  ).action(async (id: string, rest: string[], options: Common) => {
    const paths = rest.filter((word) => /[/\\.]/.test(word) || existsSync(word));
    const ids = [id, ...rest.filter((word) => !paths.includes(word))];
    const reports = await withProgress((onProgress) => engine.drafting.backtest(ids, { paths, onProgress }));
    printEach(options, ids, reports, (report) => backtestLines(report, 10));
  });
};
