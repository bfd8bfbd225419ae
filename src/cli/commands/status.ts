import { describeProblem } from "../../core/constraint.ts";
import { type Common, define, print, type Register } from "../command.ts";
import { summaryLine } from "./list.ts";

export const status: Register = (parent, { engine }) => {
  define(parent, "status", "show what is enforced here, and anything that is broken", [
    "status",
    "status --json",
  ]).action(async (options: Common) => {
    const result = await engine.status();
    const { active, drafts, packs, hosts, problems } = result;
    print(options, result, () => [
      "=== Constraint Engine Status ===",
      "",
      `Active Constraints (${active.length}):`,
      ...active.map(summaryLine),
      "",
      `Draft Constraints (${drafts.length}):`,
      ...drafts.map(({ id }) => `- ${id}: Pending approval`),
      "",
      `Violations (30d): ${result.violations_30d}`,
      "",
      `Built-in packs: ${
        Object.entries(packs)
          .map(([pack, rules]) => `${pack} (${rules})`)
          .join(", ") || "none"
      }`,
      ...hosts.map(
        ({ title, installed }) => `${title} hook: ${installed ? "installed" : "not installed. Run: constraints init"}`,
      ),
      ...(problems.length > 0
        ? ["", `Problems (${problems.length}):`, ...problems.map((problem) => `- ${describeProblem(problem)}`)]
        : []),
    ]);
  });
};
