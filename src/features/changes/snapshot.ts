import { messageOf } from "../../core/errors.ts";
import { displayPath, isWithin } from "../../core/paths.ts";
import { nameFor } from "../../files/text.ts";
import { isAmong, UnsavedListing } from "./listing.ts";
import { type ChangedFile, isSameVersion, type Version } from "./records.ts";
import type { WriteScope } from "./scope.ts";
import { betweenCommits } from "./status.ts";
import type { ChangeStore } from "./store.ts";
import { clockTickOf, fileStats, keepVersions, type SeenFiles, type SeenVersion } from "./versions.ts";

/** The unsaved files at one moment. Any other file in a checkout of `heads` is as its commit has it. */
export interface FilesSnapshot {
  /** By the real clock, which is the one that files' times follow. */
  taken: number;
  scope: WriteScope;
  /** Checkout → its commit; "" if it has none yet. */
  heads: Record<string, string>;
  files: SeenFiles;
  skipped: string[];
}

/** What the last snapshot of some roots found. */
export interface LastSeen {
  files: SeenFiles;
  /** Why some files have no copy. */
  gaps: string[];
  /** Git failed or was too slow, so it isn't asked again before this time. */
  retryAt?: number;
}

const RETRY_MS = 600_000;
/** A switch of branch may change any number of files, and git holds both versions of each. */
const MOST_SWITCHED = 2_000;

export const lastSeenFile = (roots: string[]) => `seen/${nameFor(roots.join("\0"))}`;

async function list(store: ChangeStore, { roots, named }: WriteScope, skipGit: boolean) {
  const listing = new UnsavedListing(store.project);
  const failures: Error[] = [];
  for (const root of roots) {
    if (!listing.disk.stat(`${root}/.git`)) listing.addFolders([root]);
    else if (skipGit) listing.skipped.add(root);
    else
      await listing.addCheckout(root).catch((error) => {
        listing.skipped.add(root);
        failures.push(error);
      });
  }
  const isListed = (path: string) => roots.some((root) => isWithin(root, path)) && !isAmong(listing.skipped, path);
  const inNamed = new UnsavedListing(store.project);
  inNamed.addFolders(named.filter((path) => listing.disk.stat(path)?.isDirectory() && !isListed(path)));
  const paths = new Set([...named, ...listing.files.keys(), ...inNamed.files.keys()]);
  return {
    listing,
    failures,
    paths,
    skipped: [...listing.skipped, ...inNamed.skipped],
    crowded: [...listing.crowded, ...inNamed.crowded],
  };
}

/** Copies what is unsaved. `gaps` says, for the person, what has no copy and why. */
export async function takeSnapshot(
  store: ChangeStore,
  scope: WriteScope,
): Promise<{ snapshot: FilesSnapshot; gaps: string[] }> {
  const { root, world } = store.project;
  const taken = Date.now();
  const last = scope.roots.length > 0 ? store.readJson<LastSeen>(lastSeenFile(scope.roots)) : undefined;
  const isWaiting = taken < (last?.retryAt ?? 0);
  const { listing, failures, paths, skipped, crowded } = await list(store, scope, isWaiting);
  const { files, failure } = await keepVersions(store, listing.disk, paths, last?.files ?? {}, new Set(scope.named));
  const timedOut = failures.some((error) => "killed" in error && error.killed);
  const folders = crowded.slice(0, 3).map((path) => displayPath(path, root, world.home));
  const gaps = [
    ...failures.map(
      (error) =>
        `Only the files that a call names are kept for undo, because git status ${timedOut ? "takes too long" : `failed: ${messageOf(error).trim().split("\n")[1] ?? messageOf(error)}`}.`,
    ),
    ...(folders.length > 0
      ? [
          `No copies are kept for undo in ${folders.join(", ")}${crowded.length > 3 ? " and other folders" : ""}: there are too many files that git doesn't hold.`,
        ]
      : []),
    ...(failure ? [`Some unsaved files have no copy for undo: ${failure}.`] : []),
  ];
  const seen: LastSeen = { files, gaps, retryAt: timedOut ? taken + RETRY_MS : undefined };
  if (scope.roots.length > 0 && !isWaiting && JSON.stringify(seen) !== JSON.stringify(last))
    store.writeJson(lastSeenFile(scope.roots), seen);
  const heads = Object.fromEntries([...listing.heads].map(([checkout, head]) => [checkout, head ?? ""]));
  return { snapshot: { taken, scope, heads, files, skipped }, gaps };
}

function withoutStamp(seen: SeenVersion | null | undefined): Version | undefined {
  return seen ? { id: seen.id, mode: seen.mode, size: seen.size, source: seen.source } : undefined;
}

/** A file that only one side could read is compared by its size and time. */
function isUntouched(before: SeenVersion | null | undefined, after: SeenVersion | null | undefined): boolean {
  return before?.stamp !== undefined && before.stamp === after?.stamp;
}

/** Compares the disk with a snapshot, and copies the new content too, so that an undo can be undone. */
export async function changesSince(
  store: ChangeStore,
  then: FilesSnapshot,
): Promise<{ files: ChangedFile[]; omitted: number }> {
  const roots = then.scope.roots.filter((root) => !then.skipped.includes(root));
  const { listing, paths } = await list(store, { roots, named: then.scope.named }, false);
  const switched = new Map<string, [Version | undefined, Version | undefined]>();
  for (const [root, head] of listing.heads) {
    if (!(root in then.heads)) continue;
    const between = await betweenCommits(root, store.project.world.home, then.heads[root] || undefined, head).catch(
      () => [],
    );
    for (const [path, versions] of between) switched.set(path, versions);
  }
  for (const path of Object.keys(then.files)) paths.add(path);
  const now = (await keepVersions(store, listing.disk, paths, then.files, new Set(then.scope.named))).files;
  const skipped = new Set(then.skipped);
  const files: ChangedFile[] = [];
  for (const path of paths) {
    const committed = switched.has(path) ? switched.get(path)?.[0] : listing.files.get(path);
    // Git gives a name that isn't UTF-8 in a form by which the file can't be found.
    if (path.includes("\uFFFD") || isUntouched(then.files[path], now[path])) continue;
    if (!(path in then.files) && !committed && isAmong(skipped, path)) continue;
    const [before, after] = [path in then.files ? withoutStamp(then.files[path]) : committed, withoutStamp(now[path])];
    if (!isSameVersion(before, after)) files.push({ path, before, after });
  }
  // An old file that only now shows up, as when a folder becomes readable, wasn't created, unless it was moved here.
  const gone = new Set(files.map(({ before }) => before?.id));
  const wasThere = ({ path, before, after }: ChangedFile) => {
    const stats = before || path in then.files ? undefined : fileStats(listing.disk, path);
    return stats !== undefined && stats.ctimeMs < then.taken - clockTickOf(stats) && !gone.has(after?.id);
  };
  const byGit = [...switched]
    .filter(([path]) => !paths.has(path))
    .map(([path, [before, after]]) => ({ path, before, after }))
    .filter(({ before, after }) => before ?? after);
  const all = [...files.filter((file) => !wasThere(file)), ...byGit.slice(0, MOST_SWITCHED)];
  return {
    files: all.sort((one, other) => (one.path < other.path ? -1 : 1)),
    omitted: Math.max(byGit.length - MOST_SWITCHED, 0),
  };
}
