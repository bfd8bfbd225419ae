import { relative } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { suggestion } from "../../../core/nearest.ts";
import { STATES } from "../../../core/rule/constraint.ts";
import { BUMPS, type Bump, checkMove } from "../../../core/rule/lifecycle.ts";
import type { ExampleResult } from "../../../enforce/examples.ts";
import type { Move } from "../../../features/lifecycle/rule-edits.ts";
import { backtestLines } from "../backtest-text.ts";
import { type Common, define, oneOf, print, type Register } from "../command.ts";
import { printEach, wholeIds } from "../several-ids.ts";
import { withProgress } from "../terminal.ts";
import { failureLine } from "./test.ts";

/** A rule whose examples fail isn't put in force. */
function outcomeLines({ id, failures }: { id: string; failures: ExampleResult[] }, success: string[]): string[] {
  return failures.length > 0
    ? [`Nothing was changed, because the examples of ${id} fail:`, ...failures.map(failureLine)]
    : success;
}

export const lifecycle: Register = (parent, { engine }) => {
  define(parent, "lifecycle <rules...>", "person", `move rules to a state: ${STATES.join(", ")}`, [
    "lifecycle use-pnpm no-terraform-apply active",
    'lifecycle use-pnpm retired --reason "CI covers it"',
  ])
    .usage("[options] <rules...> <state>")
    .option("--reason <text>", "why, for the audit trail")
    .option("--reviewed", "record that the rule was reviewed today")
    .action(async (words: string[], options: Common & { reason?: string; reviewed?: boolean }) => {
      const typed = words.slice(0, -1);
      const last = words.at(-1) ?? "";
      const state = STATES.find((each) => each === last.toLowerCase());
      if (!state)
        throw new InputError(`The last word must be a state, and "${last}" isn't. ${suggestion(last, STATES)}`);
      if (typed.length === 0) throw new InputError("Name a rule before the state.");
      const ids = await wholeIds(engine, typed);
      if (ids.length > 1) for (const id of ids) checkMove((await engine.show(id)).status, state);
      const moves: Move[] = [];
      for (const id of ids) moves.push(await engine.lifecycle(id, state, options));
      const activated = moves
        .filter(({ from, to, failures }) => from === "draft" && to === "active" && failures.length === 0)
        .map(({ id }) => id);
      // The rules are in force already, so a transcript that can't be read costs only the report.
      const backtests =
        activated.length > 0
          ? await withProgress((onProgress) => engine.drafting.backtest(activated, { onProgress })).catch(() => [])
          : [];
      const results = moves.map((move) => ({ ...move, backtest: backtests[activated.indexOf(move.id)] }));
      printEach(options, typed, results, (result) => {
        const { id, from, to, file, backtest } = result;
        const stayed = options.reviewed ? `[REVIEWED] ${id} stays ${to}.` : `${id} is already ${to}.`;
        const moved = from === to ? stayed : `[LIFECYCLE] ${id}: ${from} → ${to} (${relative(".", file)})`;
        return outcomeLines(result, [moved, ...(backtest ? backtestLines(backtest, 3) : [])]);
      });
      process.exitCode = moves.some(({ failures }) => failures.length > 0) ? 1 : 0;
    });
};

export const version: Register = (parent, { engine }) => {
  define(parent, "version <rule>", "person", "give a rule's present text a new version; earlier ones stay readable", [
    "version use-pnpm --bump major",
    "version use-pnpm --restore 1.0.0",
  ])
    .option("--bump <part>", BUMPS.join(", "), oneOf(BUMPS), "minor")
    .option("--restore <version>", "bring back an earlier version's text, as a new version")
    .action(async (typed: string, options: Common & { bump: Bump; restore?: string }) => {
      const result = await engine.version(typed, options);
      const { id, from, to } = result;
      const restored = options.restore ? `, with the text of ${options.restore}` : "";
      print(options, result, () =>
        outcomeLines(result, [
          `[VERSION] ${id}: ${from} → ${to}${restored}`,
          `To read the earlier one: constraints show ${id} --version ${from}`,
        ]),
      );
      process.exitCode = result.failures.length > 0 ? 1 : 0;
    });
};
