import type { Engine } from "../../../api/engine.ts";
import type { RuleMutation } from "../../../features/drafting/index.ts";
import { type Common, count, print } from "../command.ts";

function linesOf({ id, tried, slips, idle, failing }: RuleMutation): string[] {
  if (failing.length > 0)
    return [`✗ ${id}: its own examples fail, so nothing was respelt. See: constraints test ${id}`];
  const outcome =
    tried === 0
      ? "has no stop example that can be respelt"
      : `stopped ${tried - slips.length} of ${count(tried, "respelling")}`;
  return [
    `${slips.length > 0 ? "✗" : "✓"} ${id} ${outcome}`,
    ...slips.map(({ how, respelt }) => `    Slips through, with ${how}: ${respelt.replaceAll("\n", " ⏎ ")}`),
    ...idle.map((part) => `    No example depends on ${part}`),
  ];
}

/** `constraints mutate ID`. It fails if a respelling slips through. */
export async function mutateRule(engine: Engine, ids: string[], options: Common & { packs?: boolean }): Promise<void> {
  const rules = await engine.drafting.mutate(ids, options);
  const survived = rules.every(({ slips, failing }) => slips.length + failing.length === 0);
  print(options, { survived, rules }, () =>
    rules.length > 0 ? rules.flatMap(linesOf) : ["There is no rule to mutate. For the built-in ones, add --packs."],
  );
  process.exitCode = survived ? 0 : 1;
}
