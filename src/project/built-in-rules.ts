import { memo } from "../core/memo.ts";
import type { Config } from "../core/rule/config.ts";
import type { Condition, Constraint } from "../core/rule/constraint.ts";
import { PACK_RULES } from "../rules/load/packs.ts";

const OPTIONAL_PACK_RULES = PACK_RULES.filter(({ pack }) => pack !== "guard");

/** Compiled rules are cached by identity, so a rule is copied only when its exceptions change. */
const narrowed = memo((rule: Constraint) =>
  memo((exceptions: Condition[]): Constraint => ({ ...rule, unless: [...rule.unless, ...exceptions] })),
);

/** The rules of every pack but the guard, with the `except` of each config. */
export function builtInRules(configs: Config[]): Constraint[] {
  let rules = OPTIONAL_PACK_RULES;
  for (const { except } of configs)
    if (except)
      rules = rules.map((rule) => {
        const exceptions = except[rule.id];
        return exceptions ? narrowed(rule)(exceptions) : rule;
      });
  return rules;
}
