import type { FileEffect } from "../effect.ts";
import { Unreadable } from "../evidence/history.ts";
import type { FolderEntry } from "../facts.ts";
import { cached, memo } from "../memo.ts";
import { dirname, isWithin, join } from "../paths.ts";
import type { Trigger } from "../rule/constraint.ts";
import { basesOf, type MatchContext } from "./context.ts";
import { copiedFiles } from "./copy-match.ts";
import { type Bases, globsLieIn, globsReach, matchesGlobs, mayMatchGlobs } from "./glob.ts";
import { shownFiles } from "./search-match.ts";
import { wildcards } from "./wildcard.ts";

/** Whether the entry, or a folder between it and the tree's top, has one of the names. */
export function isSelected(only: readonly string[] | undefined, tree: string, path: string): boolean {
  return !only || path.slice(tree.length).split("/").some(wildcards(only));
}

export function triggers(trigger: Trigger, { kind }: FileEffect): boolean {
  return trigger === kind || (trigger === "write" && kind !== "read");
}

export function matchesPath(globs: readonly string[], effect: FileEffect, context: MatchContext): boolean {
  return matchesGlobs(globs, effect.path, basesOf(effect.path, context), effect.tree);
}

function partOf(whole: FileEffect, { path, closed }: FolderEntry): FileEffect {
  const from = whole.from && whole.from + path.slice(whole.path.length);
  const losses = whole.losses?.length ? [{ kind: "path" as const, path, tree: closed }] : undefined;
  return { ...whole, path, tree: closed, only: undefined, from, losses, inFolder: !whole.only };
}

const partsOf = memo((entries: FolderEntry[]) =>
  memo((whole: FileEffect) => {
    const listed = whole.from ?? whole.path;
    return entries
      .filter(({ path }) => isSelected(whole.only, listed, path))
      .map(({ path, closed }) => partOf(whole, { path: whole.path + path.slice(listed.length), closed }));
  }),
);

/** The effects on a folder's content, or undefined when there is too much to list. */
export function parts(effect: FileEffect, { facts }: MatchContext): FileEffect[] | undefined {
  if (effect.created) return [];
  const entries = facts.contents(effect.from ?? effect.path);
  return entries && partsOf(entries)(effect);
}

/** Reading a folder, other than to search or copy it, reads the files that a rule places inside it. */
function isAimedAt(globs: readonly string[], folder: string, context: MatchContext): boolean {
  const bases = basesOf(folder, context);
  return folder !== bases.root && !isWithin(folder, bases.home) && globsLieIn(globs, folder, bases);
}

/** The effect itself if its path matches, and otherwise its parts that do. */
export function* matchingFiles(
  globs: readonly string[],
  effect: FileEffect,
  context: MatchContext,
): Generator<FileEffect> {
  if (effect.search) return yield* shownFiles(globs, effect, effect.search, context);
  if (matchesPath(globs, effect, context)) return yield effect;
  if (!effect.tree) return;
  for (const name of effect.only ?? []) {
    const byName = [name, name.replaceAll("*", "")].map((each) => ({ ...effect, path: join(effect.path, each) }));
    if (byName.some((part) => matchesPath(globs, part, context))) return yield effect;
  }
  if (effect.created) return yield* matchingCreations(globs, effect, context);
  if (effect.copy) return yield* copiedFiles(globs, effect, context);
  if (effect.eachFile) return yield* shownFiles(globs, effect, {}, context);
  if (effect.kind === "read") {
    if (!isAimedAt(globs, effect.path, context)) return;
    for (const part of parts(effect, context) ?? []) if (matchesPath(globs, part, context)) yield part;
    return;
  }
  yield* matchingChanges(globs, effect, context);
}

function* matchingCreations(
  globs: readonly string[],
  effect: FileEffect,
  context: MatchContext,
): Generator<FileEffect> {
  const bases = basesOf(effect.path, context);
  for (const path of effect.created?.files ?? [])
    if (mayMatchGlobs(globs, path) && matchesGlobs(globs, path, bases))
      yield { ...effect, path, tree: false, created: undefined };
  if (effect.created?.unlisted && globsLieIn(globs, effect.path, bases))
    throw new Unreadable("the archive is too large to list. Extract it into a new folder");
}

/** Whether the rest of a large folder could hold a match, once its first entries are known. */
function needsWholeListing(
  globs: readonly string[],
  effect: FileEffect,
  first: FolderEntry[],
  context: MatchContext,
): boolean {
  const bases = basesOf(effect.path, context);
  if (context.area.shallow && !effect.only) return globsLieIn(globs, effect.path, bases);
  // In a project or a checkout that lies inside the folder, relative globs start from another root.
  const holdsRoot = bases.root === undefined || first.some(({ path }) => path.endsWith("/.git"));
  return holdsRoot || globsReach(globs, effect.path, bases);
}

/** The matching parts of a folder that is written or deleted. A caller that stops at the first saves the walk. */
function* matchingChanges(globs: readonly string[], effect: FileEffect, context: MatchContext): Generator<FileEffect> {
  const { facts } = context;
  const folder = effect.from ?? effect.path;
  const holdsGlob = ({ kind, path, tree, only }: FileEffect) =>
    kind === "delete" && tree === true && !only && globsLieIn(globs, path, basesOf(path, context));
  // Finding a path's bases costs a look at the disk, so the files in one folder share theirs.
  const bases = new Map<string, Bases>();
  const basesOfFile = (path: string) => cached(bases, dirname(path), (parent) => basesOf(parent, context));
  function* among(entries: FolderEntry[], judged?: Set<string>): Generator<FileEffect> {
    for (const entry of entries) {
      const path = effect.from ? effect.path + entry.path.slice(folder.length) : entry.path;
      if (judged?.has(entry.path) || !isSelected(effect.only, folder, entry.path)) continue;
      if (!entry.closed && !matchesGlobs(globs, path, basesOfFile(path))) continue;
      const part = partOf(effect, { path, closed: entry.closed });
      if (!entry.closed || matchesPath(globs, part, context) || holdsGlob(part)) yield part;
    }
  }
  const first = facts.firstContents?.(folder);
  const judged = first && !first.complete ? first.entries : undefined;
  if (judged) {
    yield* among(judged);
    if (!needsWholeListing(globs, effect, judged, context)) return;
  }
  const entries = facts.contents(folder);
  if (entries) yield* among(entries, new Set(judged?.map(({ path }) => path)));
  if (
    entries ? entries.length === 0 && holdsGlob(effect) : globsReach(globs, effect.path, basesOf(effect.path, context))
  )
    yield effect;
}

/** The files that match, with each matching folder replaced by what it holds. */
export function* matchingContent(
  globs: readonly string[],
  effect: FileEffect,
  context: MatchContext,
): Generator<FileEffect> {
  // A glob that matches a folder covers all that it holds, unless a later one leaves some of that out.
  const leavesOut = globs.some((glob) => glob.startsWith("!"));
  for (const file of matchingFiles(globs, effect, context)) {
    if (!file.tree) yield file;
    else for (const part of parts(file, context) ?? []) if (!leavesOut || matchesPath(globs, part, context)) yield part;
  }
}
