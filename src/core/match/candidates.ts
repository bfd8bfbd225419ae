import type { Effect } from "../effect.ts";
import { memo } from "../memo.ts";
import { type Constraint, triggerOf } from "../rule/constraint.ts";
import { leadingPrograms } from "./run-pattern.ts";

const ANY = "*";
const KINDS: Record<string, string[]> = {
  write: ["create", "edit", "delete"],
  pattern: ["create", "edit", "line", "call", "prompt"],
};

const runOf = (program: string) => `run ${program}`;

/** The kinds of effect, and the programs as `run NAME`, that can set off a constraint. */
export const keysOf = memo(({ when }: Pick<Constraint, "when">): string[] => {
  // Plain loops: without the daemon, this runs for every rule before V8 has optimised anything.
  const keys: string[] = [];
  for (const condition of when) {
    const trigger = triggerOf(condition) ?? ANY;
    if (trigger !== "run") keys.push(...(KINDS[trigger] ?? [trigger]));
    else for (const pattern of condition.run ?? []) keys.push(...(leadingPrograms(pattern)?.map(runOf) ?? ["run"]));
  }
  return keys;
});

/** The keys that these effects set off. */
export function keysIn(effects: readonly Effect[]): Set<string> {
  const present = new Set([ANY]);
  for (const effect of effects) {
    present.add(effect.kind);
    if (effect.kind === "run") for (const name of effect.names) present.add(runOf(name));
  }
  return present;
}

/** A quick test that rules out most constraints without compiling them. */
export function mayConcern(effects: readonly Effect[]): (constraint: Pick<Constraint, "when">) => boolean {
  const present = keysIn(effects);
  return (constraint) => keysOf(constraint).some((key) => present.has(key));
}
