import { type Constraint, triggerOf } from "./constraint.ts";
import type { Effect } from "./effect.ts";
import { memo } from "./memo.ts";
import { leadingPrograms } from "./run-pattern.ts";

const ANY = "*";
const KINDS: Record<string, string[]> = {
  write: ["create", "edit", "delete"],
  pattern: ["create", "edit", "line", "call", "prompt"],
};

/** The kinds of effect, and the programs as `run NAME`, that can set off a constraint. */
const keysOf = memo(({ when }: Constraint): string[] => {
  const keys = when.flatMap((condition) => {
    const trigger = triggerOf(condition);
    if (trigger !== "run") return trigger ? (KINDS[trigger] ?? trigger) : ANY;
    return condition.run?.flatMap((pattern) => leadingPrograms(pattern)?.map((name) => `run ${name}`) ?? "run") ?? [];
  });
  return [...new Set(keys)];
});

/** A quick test that rules out most constraints without compiling them. */
export function mayConcern(effects: readonly Effect[]): (constraint: Constraint) => boolean {
  const present = new Set([ANY]);
  for (const effect of effects) {
    present.add(effect.kind);
    if (effect.kind === "run") for (const name of effect.names) present.add(`run ${name}`);
  }
  return (constraint) => keysOf(constraint).some((key) => present.has(key));
}
