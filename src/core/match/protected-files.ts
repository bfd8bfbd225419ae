import type { FileEffect } from "../effect.ts";
import { Unreadable } from "../evidence/history.ts";
import { filesUnder } from "../find-files.ts";
import { ancestors, basename, dirname, isWithin, within } from "../paths.ts";
import { isRegenerable } from "../regenerable.ts";
import { basesOf, type MatchContext } from "./context.ts";
import { globFolders, ignorePatterns, matchesGlobs, mayMatchGlobs } from "./glob.ts";
import type { TextSearch } from "./text-search.ts";
import { anyWildcard } from "./wildcard.ts";

/** Tells the paths under the searched folder that the search's own options leave out. */
function selection({ path: top, only, via }: FileEffect, { globs = [], skips = [], exceptNames = [] }: TextSearch) {
  const includes = globs.filter((glob) => glob[0] !== "!");
  const all = includes.length > 0 ? globs : ["*", ...globs];
  const folderGlobs = ["*", ...globs.filter((glob) => glob[0] === "!")];
  // Programs read a glob with a slash from where they run, and hosts' tools from the searched folder.
  const root = via?.cwd !== undefined && isWithin(via.cwd, top) ? via.cwd : top;
  const matches = (list: string[], path: string, folder = false) =>
    matchesGlobs(list, path, { root, home: "/" }, folder);
  const isHidden = (path: string) => skips.includes("hidden") && basename(path)[0] === ".";
  const isExcepted = anyWildcard(exceptNames);
  const hasName = only && anyWildcard(only);
  return {
    /** Ripgrep searches a file that a glob asks for, even if it is hidden or ignored. */
    asksForFiles: includes.length > 0,
    enters: (folder: string) => !isHidden(folder) && matches(folderGlobs, folder, true),
    picks: (file: string) =>
      (includes.length > 0 || !isHidden(file)) &&
      !isExcepted(basename(file)) &&
      matches(all, file) &&
      (!hasName || file.slice(dirname(top).length).split("/").some(hasName)),
  };
}

/** Whether one of the search's own ignore files, in the path's folder or above, covers the path. */
function isInIgnoreFile(
  path: string,
  root: string,
  { ignoreFiles = [] }: TextSearch,
  { facts }: MatchContext,
): boolean {
  const folders = [...ancestors(dirname(path))].filter((folder) => isWithin(root, folder));
  return folders.some((folder) =>
    ignoreFiles.some((name) => {
      const text = facts.text(`${folder}/${name}`);
      return (
        text !== undefined &&
        matchesGlobs(ignorePatterns(text), path, { root: folder, home: "/" }, facts.kind(path) === "folder")
      );
    }),
  );
}

/** Leaves out the files that the search skips as ignored or untracked. */
function withoutSkipped(files: string[], effect: FileEffect, search: TextSearch, context: MatchContext): string[] {
  const { facts } = context;
  const top = effect.path;
  const root = files.length > 0 ? facts.checkout(top) : undefined;
  if (root === undefined) return files;
  if (search.skips?.includes("untracked")) {
    const tracked = facts.repository?.tracked(root, top);
    return files.filter((file) => tracked?.has(file) ?? true);
  }
  if (!search.skips?.includes("ignored")) return files;
  const subject = selection(effect, search).asksForFiles ? dirname : (file: string) => file;
  const ignored = facts.repository?.ignored(
    root,
    [...new Set([top, ...files.map(subject)])].filter((each) => each !== root),
  );
  const isIgnored = (path: string) => ignored?.has(path) || isInIgnoreFile(path, root, search, context);
  // An ignored folder is searched when it is named.
  return isIgnored(top) ? files : files.filter((file) => !isIgnored(subject(file)));
}

/** A build may copy `.env` to the top of its output. What lies deeper, or in `node_modules`, is other people's. */
function isDeepInOutput(folder: string, top: string): boolean {
  return basename(folder) === "node_modules" || (dirname(folder) !== top && isRegenerable(basename(dirname(folder))));
}

/**
 * The protected files that a search or a copy opens. After them, it throws Unreadable if the folder holds too much to
 * find them all.
 */
export function* protectedFiles(
  globs: readonly string[],
  effect: FileEffect,
  search: TextSearch,
  context: MatchContext,
): Generator<string> {
  const { facts, history } = context;
  const top = effect.path;
  // A search may start above the project, where the project's globs have no meaning yet.
  const bases = basesOf(top !== history.root && isWithin(top, history.root) ? history.root : top, context);
  const { enters, picks } = selection(effect, search);
  const isProtected = (path: string, folder = false) => matchesGlobs(globs, path, bases, folder);
  const starts = globFolders(globs, bases).flatMap((folder) =>
    isWithin(top, folder) ? folder : isWithin(folder, top) ? top : [],
  );
  const files = new Set<string>();
  let isComplete = true;
  for (const start of new Set(starts)) {
    const kind = start === top ? "folder" : facts.kind(start);
    const between = [...ancestors(kind === "file" ? dirname(start) : start)].filter((each) => within(top, each));
    if (!kind || !between.every(enters)) continue;
    if (kind === "file") {
      if (isProtected(start) && picks(start)) files.add(start);
      continue;
    }
    const { paths, complete } = filesUnder(
      start,
      {
        key: JSON.stringify([globs, bases, top, effect.only, effect.via?.cwd, search]),
        enters: (folder) => enters(folder) && (!isDeepInOutput(folder, start) || isProtected(folder, true)),
        picks: (file) => mayMatchGlobs(globs, file) && isProtected(file) && picks(file),
      },
      facts,
    );
    for (const path of paths) files.add(path);
    // What was found in a protected folder stands for the rest of it.
    isComplete &&= complete || (isProtected(start, true) && paths.length > 0);
  }
  yield* withoutSkipped(
    [...files].filter((file) => !effect.skips?.(file)),
    effect,
    search,
    context,
  );
  if (!isComplete) throw new Unreadable(`${top} holds too many files to look through`);
}

/** The protected files that a search opens in the index or in commits. Undefined if git can't list them. */
export function storedFiles(globs: readonly string[], effect: FileEffect, search: TextSearch, context: MatchContext) {
  const { facts } = context;
  const top = effect.path;
  const root = search.stored && facts.checkout(top);
  if (!root || !search.stored) return undefined;
  const bases = basesOf(top, context);
  const { picks } = selection(effect, search);
  const query = {
    key: JSON.stringify([globs, bases, effect.via?.cwd, search]),
    picks: (file: string) => mayMatchGlobs(globs, file) && matchesGlobs(globs, file, bases) && picks(file),
  };
  const lists = search.stored.map((from) => facts.repository?.storedFiles(root, top, from, query));
  return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
}
