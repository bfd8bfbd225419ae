import { describeProblem } from "../../../core/rule/constraint.ts";
import { describeFailure } from "../../../enforce/describe.ts";
import type { ExampleResult } from "../../../enforce/examples.ts";
import { type Common, count, define, print, type Register } from "../command.ts";

export function failureLine(result: ExampleResult): string {
  const { file, line, constraint_id, example } = result;
  return `✗ ${describeProblem({ file, line, message: `${constraint_id} ${describeFailure(result)}:` })}\n    ${example}`;
}

export const test: Register = (parent, { engine }) => {
  define(parent, "test [rules...]", "anyone", "run the rules' own examples, and report broken rule files", [
    "test",
    "test CON-20260210-001",
  ])
    .option("--packs", "also run the examples of the built-in packs")
    .action(async (ids: string[], options: Common & { packs?: boolean }) => {
      const { results, untested, problems } = await engine.test(ids, options);
      const failures = results.filter(({ passed }) => !passed);
      const totals = { passed: results.length - failures.length, failed: failures.length };
      print(options, { ...totals, failures, untested, problems }, () => [
        ...problems.map((problem) => `${problem.harmless ? "!" : "✗"} ${describeProblem(problem)}`),
        ...failures.map(failureLine),
        ...(untested.length > 0 ? [`No examples: ${untested.join(", ")}`] : []),
        `Examples: ${totals.passed} passed, ${totals.failed} failed${problems.length > 0 ? `; ${count(problems.length, "problem")} in files` : ""}`,
      ]);
      process.exitCode = failures.length > 0 || problems.some(({ harmless }) => !harmless) ? 1 : 0;
    });
};
