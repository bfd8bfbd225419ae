import type { FileEffect } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { memo } from "../memo.ts";
import { dirname, isWithin } from "../paths.ts";
import { basesOf, type MatchContext } from "./context.ts";
import { matchesGlobs } from "./glob.ts";
import { protectedFiles } from "./protected-files.ts";

/** In a temporary folder. Where the checkout is in one too, its neighbours don't count. */
function isScratch(copy: string, checkout: string | undefined, facts: Facts): boolean {
  const temps = [facts.temp, "/tmp", "/private/tmp", "/var/tmp"];
  const parent = checkout && dirname(checkout);
  return (
    temps.some((temp) => isWithin(temp, copy)) &&
    (!parent || temps.includes(parent) || !isWithin(parent, copy) || parent === "/")
  );
}

/**
 * Whether a file's copy is as safe as the file: the same globs cover it, and it lies in a temporary folder, or in the
 * same checkout where git holds no more than it did.
 */
function staysProtected(globs: readonly string[], file: string, copy: string, context: MatchContext): boolean {
  const { facts } = context;
  if (!matchesGlobs(globs, copy, basesOf(copy, context))) return false;
  const root = facts.checkout(copy);
  if (root === undefined) return isScratch(copy, facts.checkout(file), facts);
  if (root !== facts.checkout(file)) return false;
  return facts.committed(file) || facts.repository?.ignored(root, [copy]).has(copy) === true;
}

/** A rule starts again each time that it has waited for a folder's files, so the copies that it has passed are noted. */
const harmlessUnder = memo((_: FileEffect) => new Set<readonly string[]>());

/** The files that match the globs, and that a copy of their folder takes out of the rule's reach. */
export function* copiedFiles(
  globs: readonly string[],
  effect: FileEffect,
  context: MatchContext,
): Generator<FileEffect> {
  if (context.facts.kind(effect.path) !== "folder" || harmlessUnder(effect).has(globs)) return;
  const to = effect.copy?.to;
  let isHarmless = true;
  for (const file of protectedFiles(globs, effect, {}, context)) {
    if (to !== undefined && staysProtected(globs, file, to + file.slice(effect.path.length), context)) continue;
    isHarmless = false;
    yield { ...effect, path: file, tree: false, only: undefined };
  }
  if (isHarmless) harmlessUnder(effect).add(globs);
}
