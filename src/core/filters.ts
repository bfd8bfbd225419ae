import { anyChanged } from "./changes.ts";
import type { Condition } from "./constraint.ts";
import { basesOf, type Context } from "./context.ts";
import { type BranchTarget, type Effect, isFileEffect, placeOf } from "./effect.ts";
import { matchesGlobs } from "./glob.ts";
import { memo } from "./memo.ts";
import { anyWildcard, wildcards } from "./wildcard.ts";

/** Which side a filter is on. A fact that can't be read holds in `when` and fails in `unless`. */
export type Side = "when" | "unless";

/** A worker's name is its file's, so its letter case can't be relied on. */
const namesOf = memo((globs: string[]) => anyWildcard(globs.map((glob) => glob.toLowerCase())));

export function agentHolds({ agent }: Condition, context: Pick<Context, "agent" | "worker">): boolean {
  return (
    !agent || [context.agent, context.worker].some((name) => name !== undefined && namesOf(agent)(name.toLowerCase()))
  );
}

export function inHolds(condition: Condition, effect: Effect, side: Side, context: Context): boolean {
  if (!condition.in) return true;
  const place = placeOf(effect);
  if (place === undefined) return side === "when";
  return matchesGlobs(condition.in, place, basesOf(place, context), !isFileEffect(effect) || effect.tree);
}

function branchesOf(effect: Effect, { facts, territory }: Context): (string | undefined)[] {
  const place = placeOf(effect);
  const resolve = (target?: BranchTarget): (string | undefined)[] => {
    if (typeof target === "object") return [target.name];
    if (target === "unknown" || place === undefined) return [undefined];
    // A file outside the project is on none of its branches.
    if (isFileEffect(effect) && territory.rootOf(place) === undefined) return [];
    return facts.branches(place, target) ?? [undefined];
  };
  return effect.branches?.flatMap(resolve) ?? resolve();
}

/** A push may act on several branches: one is enough for `when`, and `unless` must cover them all. */
export function branchHolds({ branch }: Condition, effect: Effect, side: Side, context: Context): boolean {
  if (!branch) return true;
  const names = branchesOf(effect, context);
  if (side === "when") return names.some((name) => name === undefined || wildcards(branch)(name));
  return names.length > 0 && names.every((name) => name !== undefined && wildcards(branch)(name));
}

/** Some of the unsaved work that the effect would destroy; undefined when that can't be read. */
export function lostWork(effect: Effect, { facts }: Context): string[] | undefined {
  for (const loss of effect.losses ?? []) {
    const lost = facts.unsaved(loss);
    if (lost?.length !== 0) return lost;
  }
  return [];
}

export function unsavedHolds({ unsaved }: Condition, effect: Effect, side: Side, context: Context): boolean {
  if (unsaved === undefined) return true;
  const lost = lostWork(effect, context);
  return lost ? lost.length > 0 === unsaved : side === "when";
}

export function changedHolds({ changed }: Condition, effect: Effect, side: Side, context: Context): boolean {
  return !changed || (anyChanged(changed, effect, context) ?? side === "when");
}
