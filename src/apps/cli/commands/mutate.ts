import { InvalidArgumentError, Option } from "commander";
import { InputError } from "../../../core/errors.ts";
import type { InvariantMutationOptions } from "../../../features/invariants/index.ts";
import { MUTATION_KINDS, type MutationKind } from "../../../features/invariants/timeline/kinds.ts";
import { type Common, define, oneOf, positive, print, type Register } from "../command.ts";
import { withProgress } from "../terminal.ts";

type Options = Common & Partial<InvariantMutationOptions> & { packs?: boolean };

const FOR_HISTORIES = ["mutations", "kinds", "seed", "count", "timeout"] as const;

function kindList(typed: string): MutationKind[] {
  const words = typed.split(",").map((word) => oneOf([...MUTATION_KINDS, "none"])(word.trim()));
  return words.filter((word) => word !== "none");
}

function seedOf(typed: string): number {
  if (!/^\d{1,15}$/.test(typed)) throw new InvalidArgumentError("Use a whole number.");
  return Number(typed);
}

export const mutate: Register = (parent, { engine }) => {
  define(
    parent,
    "mutate [ids-or-history...]",
    "anyone",
    "find what a rule misses, by rewriting its examples; with --constraints, test invariants on damaged histories",
    [
      "mutate CON-20260210-001",
      "mutate run.jsonl --constraints invariants.ts --trust",
      "mutate run.jsonl --constraints invariants.ts --mutations mutations.ts --kinds none",
    ],
  )
    .addOption(new Option("--packs", "with no ids, also the built-in rules").conflicts("constraints"))
    .option("--constraints <file>", "the invariants that should reject each damaged history")
    .option("--mutations <file>", "mutations of your own, each naming the invariant that should catch it")
    .option("--kinds <list>", `of ${MUTATION_KINDS.join(", ")}; or none (default: all)`, kindList)
    .option("--seed <number>", "which mutants are made (default: 1)", seedOf)
    .option("--count <number>", "the most mutants of each kind (default: 10)", positive)
    .option("--trust", "run the files without `constraints trust`, as CI does")
    .option("--timeout <seconds>", "for each check (default: 10, and 3 more for each MB of history)", positive)
    .action(async (operands: string[], options: Options) => {
      const { constraints } = options;
      const [history] = operands;
      if (constraints === undefined) {
        if (FOR_HISTORIES.some((key) => key in options) || /\.(jsonl?|ndjson)$/i.test(history ?? ""))
          throw new InputError(
            "To mutate a history, name its invariants: constraints mutate HISTORY --constraints FILE",
          );
        return (await import("./mutate-rule.ts")).mutateRule(engine, operands, options);
      }
      if (history === undefined || operands.length > 1)
        throw new InputError("Give one history: constraints mutate HISTORY --constraints FILE");
      const report = await withProgress((onProgress) =>
        engine.invariants.mutate(history, { ...options, constraints, onProgress }),
      );
      const { mutationLines } = await import("./invariants/text.ts");
      print(options, report, () => mutationLines(report));
      process.exitCode = report.passed ? 0 : 1;
    });
};
