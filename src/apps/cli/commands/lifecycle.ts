import { relative } from "node:path";
import { STATES, type State } from "../../../core/rule/constraint.ts";
import { BUMPS, type Bump } from "../../../core/rule/lifecycle.ts";
import type { ExampleResult } from "../../../enforce/examples.ts";
import { backtestLines } from "../backtest-text.ts";
import { type Common, define, oneOf, print, type Register } from "../command.ts";
import { withProgress } from "../terminal.ts";
import { failureLine } from "./test.ts";

/** A rule whose examples fail isn't put in force. */
function report(options: Common, result: { id: string; failures: ExampleResult[] }, success: string): void {
  const { id, failures } = result;
  print(options, result, () =>
    failures.length > 0
      ? [`Nothing was changed, because the examples of ${id} fail:`, ...failures.map(failureLine)]
      : [success],
  );
  process.exitCode = failures.length > 0 ? 1 : 0;
}

export const lifecycle: Register = (parent, { engine }) => {
  define(parent, "lifecycle <constraint>", "person", "move a constraint to another state", [
    "lifecycle CON-20260215-001 active",
    'lifecycle CON-20260210-001 retired --reason "CI covers it"',
  ])
    .argument("<state>", STATES.join(", "), oneOf(STATES))
    .option("--reason <text>", "why, for the audit trail")
    .option("--reviewed", "record that the constraint was reviewed today")
    .action(async (typed: string, state: State, options: Common & { reason?: string; reviewed?: boolean }) => {
      const result = await engine.lifecycle(typed, state, options);
      const { id, from, to, file } = result;
      const stayed = options.reviewed ? `[REVIEWED] ${id} stays ${to}.` : `${id} is already ${to}.`;
      const moved = from === to ? stayed : `[LIFECYCLE] ${id}: ${from} → ${to} (${relative(".", file)})`;
      const activated = from === "draft" && to === "active" && result.failures.length === 0;
      // The rule is in force already, so a transcript that can't be read costs only the report.
      const [backtest] = activated
        ? await withProgress((onProgress) => engine.drafting.backtest([id], { onProgress })).catch(() => [])
        : [];
      const shown = { ...result, backtest };
      report(options, shown, [moved, ...(backtest ? backtestLines(backtest, 3) : [])].join("\n"));
    });
};

export const version: Register = (parent, { engine }) => {
  define(
    parent,
    "version <constraint>",
    "person",
    "give a constraint's present text a new version; earlier ones stay readable",
    ["version CON-20260210-001 --bump major", "version CON-20260210-001 --restore 1.0.0"],
  )
    .option("--bump <part>", BUMPS.join(", "), oneOf(BUMPS), "minor")
    .option("--restore <version>", "bring back an earlier version's text, as a new version")
    .action(async (typed: string, options: Common & { bump: Bump; restore?: string }) => {
      const result = await engine.version(typed, options);
      const { id, from, to } = result;
      const restored = options.restore ? `, with the text of ${options.restore}` : "";
      report(
        options,
        result,
        `[VERSION] ${id}: ${from} → ${to}${restored}\nTo read the earlier one: constraints show ${id} --version ${from}`,
      );
    });
};
