import type { Constraint } from "../../../core/rule/constraint.ts";
import { describeExample, runExamples, stopsExample, withDefaultPlaces, worldOf } from "../../../enforce/examples.ts";
import { inGroups } from "../../../enforce/time-limit.ts";
import { respellings } from "./respell.ts";
import { variantsOf } from "./weaken.ts";

/** Which other spellings a rule misses, and which of its parts no example tests. */
export interface RuleMutation {
  id: string;
  /** How many respellings were tried. */
  tried: number;
  slips: { example: string; how: string; respelt: string }[];
  /** The conditions, filters and requirements that no example depends on. */
  idle: string[];
  /** Its own examples that fail. If there are any, nothing else was tried. */
  failing: string[];
}

const failing = async (rule: Constraint) =>
  (await runExamples(rule)).filter(({ passed }) => !passed).map(({ example }) => example);

export async function mutateRule(loaded: Constraint): Promise<RuleMutation> {
  const rule = withDefaultPlaces(loaded);
  const result: RuleMutation = { id: rule.id, tried: 0, slips: [], idle: [], failing: await failing(rule) };
  if (result.failing.length > 0) return result;
  const mutants = rule.examples.stop.flatMap((original) =>
    respellings(original, worldOf(original)).map((each) => ({ ...each, original })),
  );
  const slips = await inGroups(mutants, async ({ original, how, example }) =>
    (await stopsExample(rule, example)) ? [] : { example: describeExample(original), how, respelt: example.run ?? "" },
  );
  const idle = await inGroups(variantsOf(rule), async ({ part, rule }) =>
    (await failing(rule)).length > 0 ? [] : part,
  );
  return { ...result, tried: mutants.length, slips: slips.flat(), idle: idle.flat() };
}
