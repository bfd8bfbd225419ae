import { type BranchTarget, type Effect, isFileEffect, placeOf, type RunEffect, withWrappers } from "../effect.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { matchesRun } from "../match/run-match.ts";
import { anyWildcard, wildcards } from "../match/wildcard.ts";
import { memo } from "../memo.ts";

export type Side = "when" | "unless";

/** A worker's name is its file's, so its letter case can't be relied on. */
const namesOf = memo((globs: string[]) => anyWildcard(globs.map((glob) => glob.toLowerCase())));

export function isAgent(names: string[], { agent, worker }: Pick<MatchContext, "agent" | "worker">): boolean {
  return [agent, worker].some((name) => name !== undefined && namesOf(names)(name.toLowerCase()));
}

/** Whether a folder takes the file along, with no content entering a project or being lost that git doesn't hold. */
export function goesWithFolder(effect: Effect, { facts, area }: MatchContext): boolean {
  if (!isFileEffect(effect) || !effect.inFolder) return false;
  const { kind, path, from, tree } = effect;
  if (from === undefined) return kind === "delete" && (tree || facts.committed(path));
  const checkout = facts.checkout(path);
  if (checkout === undefined) return (area.rootOf(path) ?? "/") === "/";
  return checkout === facts.checkout(from) && !facts.kind(path) && (tree || facts.committed(from));
}

export function isIn(globs: string[], effect: Effect, context: MatchContext): boolean | undefined {
  const place = placeOf(effect);
  if (place === undefined) return undefined;
  return matchesGlobs(globs, place, basesOf(place, context), !isFileEffect(effect) || effect.tree);
}

function branchesOf(effect: Effect, { facts, area }: MatchContext): (string | undefined)[] {
  const place = placeOf(effect);
  const resolve = (target?: BranchTarget): (string | undefined)[] => {
    if (typeof target === "object") return [target.name];
    if (target === "unknown" || place === undefined) return [undefined];
    // A file outside the project is on none of its branches.
    if (isFileEffect(effect) && area.rootOf(place) === undefined) return [];
    return facts.branches(place, target) ?? [undefined];
  };
  return effect.branches?.flatMap(resolve) ?? resolve();
}

/** A push may act on several branches. One match is enough for `when`, but `unless` must match them all. */
export function branchMatches(globs: string[], effect: Effect, context: MatchContext, side: Side): boolean {
  const names = branchesOf(effect, context);
  if (side === "when") return names.some((name) => name === undefined || wildcards(globs)(name));
  return names.length > 0 && names.every((name) => name !== undefined && wildcards(globs)(name));
}

/** The first command further down the effect's pipe that matches a pattern. */
export function pipeReader(patterns: string[], effect: Effect, context: MatchContext): RunEffect | undefined {
  if (effect.kind !== "run") return undefined;
  const readersOf = (run: RunEffect) =>
    withWrappers(run).flatMap(({ output }) => (Array.isArray(output) ? output : []));
  const readers = new Set(readersOf(effect));
  for (const reader of readers) {
    if (matchesRun(patterns, reader, context)) return reader;
    for (const next of readersOf(reader)) readers.add(next);
  }
  return undefined;
}

/** Some of the unsaved work that the effect would destroy; undefined when that can't be read. */
export function lostWork(effect: Effect, { facts }: MatchContext): string[] | undefined {
  for (const loss of effect.losses ?? []) {
    const lost = facts.unsaved(loss);
    if (lost?.length !== 0) return lost;
  }
  return [];
}
