import { type Common, define, positive, print, type Register } from "../command.ts";
import { verbose } from "../verbose.ts";

export const violations: Register = (parent, { engine }) => {
  define(parent, "violations", "anyone", "show this project's recent violations, newest first", [
    "violations",
    "violations --limit 100 --rule git-force-push",
  ])
    .option("--limit <n>", "how many to show", positive, 20)
    .option("--session <id>", "only this agent session's")
    .option("--rule <id>", "only this rule's")
    .addOption(verbose())
    .action(async (options: Common & { limit: number; session?: string; rule?: string }) => {
      const { limit, session, rule } = options;
      const found = await engine.violations({ limit: limit + 1, session, rule });
      const shown = found.slice(0, limit);
      const summary = options.json ? await engine.violationSummary({ session, rule }) : {};
      print(options, { violations: shown, more: found.length > limit, ...summary }, () => [
        ...shown.map(
          ({ timestamp, response, constraint_id, statement, action }) =>
            `${timestamp.slice(0, 19)}Z  ${response.padEnd(4)}  ${constraint_id}: ${statement}\n    ${action}`,
        ),
        ...(found.length === 0
          ? ["No violations recorded."]
          : found.length > limit
            ? ["There are older ones: raise --limit."]
            : []),
      ]);
    });
};
