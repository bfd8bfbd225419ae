import { type Condition, type Constraint, type Requirement, triggerOf } from "../../../core/rule/constraint.ts";
import { describeCondition } from "../../../core/verdict/violation.ts";

/** The rule without one of its parts. */
export interface Variant {
  part: string;
  rule: Constraint;
}

const without = <Fields extends object>(fields: Fields, key: string) =>
  Object.fromEntries(Object.entries(fields).filter(([each]) => each !== key)) as Fields;
const keysOf = (fields: object) => Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : key));

function conditionVariants(rule: Constraint, side: "when" | "unless"): Variant[] {
  return rule[side].flatMap((condition, index) => {
    const name = `${side} {${describeCondition(condition)}}`;
    const filters =
      keysOf(condition).length > 1
        ? keysOf(condition).filter((key) => key !== triggerOf(condition) && key !== "limits")
        : [];
    const replaced = (...conditions: Condition[]) => ({
      ...rule,
      [side]: rule[side].toSpliced(index, 1, ...conditions),
    });
    return [
      { part: name, rule: replaced() },
      ...filters.map((key) => ({ part: `"${key}" in ${name}`, rule: replaced(without(condition, key)) })),
    ];
  });
}

/** The rule without each condition, filter and requirement in turn. An example that still holds doesn't depend on it. */
export function variantsOf(rule: Constraint): Variant[] {
  const { require = {} } = rule;
  const requirements = keysOf(require).filter((key) => key !== "findingStands");
  // Without its only requirement, a rule forbids.
  const lessened = (key: string): Requirement | undefined =>
    requirements.length > 1 ? without(require, key) : undefined;
  return [
    ...conditionVariants(rule, "when"),
    ...conditionVariants(rule, "unless"),
    ...requirements.map((key) => ({ part: `require.${key}`, rule: { ...rule, require: lessened(key) } })),
  ];
}
