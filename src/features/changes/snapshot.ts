import { isWithin } from "../../core/paths.ts";
import type { DiskFacts } from "../../facts/disk.ts";
import { runGit } from "../../facts/git/git.ts";
import { nameFor } from "../../files/text.ts";
import { crowdedGap, type Gap, gitGap, isTooMuchForGit, storeGap } from "./gaps.ts";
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
  gaps: Gap[];
  /** Git was too slow, so it isn't asked again before this time. */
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
  const isCommitted = (path: string) => isListed(path) && !listing.files.has(path);
  return {
    listing,
    isCommitted,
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
): Promise<{ snapshot: FilesSnapshot; gaps: Gap[] }> {
  const taken = Date.now();
  const last = scope.roots.length > 0 ? store.readJson<LastSeen>(lastSeenFile(scope.roots)) : undefined;
  const isWaiting = taken < (last?.retryAt ?? 0);
  const { listing, failures, paths, skipped, crowded, isCommitted } = await list(store, scope, isWaiting);
  const { files, failure } = await keepVersions(store, listing.disk, paths, last?.files ?? {}, new Set(scope.named));
  // A named file that wasn't copied can still be restored if it is as the commit has it.
  for (const path of scope.named) if (files[path]?.source === "none" && isCommitted(path)) delete files[path];
  const timedOut = failures.some(isTooMuchForGit);
  const gaps = [
    ...failures.map(gitGap),
    ...(crowded.length > 0 ? [crowdedGap(store.project, crowded)] : []),
    ...(failure ? [storeGap(failure)] : []),
  ];
  // The named files differ from call to call, and would have this rewritten each time.
  const listed = Object.fromEntries(Object.entries(files).filter(([path]) => listing.files.has(path)));
  const seen: LastSeen = { files: listed, gaps, retryAt: timedOut ? taken + RETRY_MS : undefined };
  if (scope.roots.length > 0 && !isWaiting && JSON.stringify(seen) !== JSON.stringify(last))
    store.writeJson(lastSeenFile(scope.roots), seen);
  const heads = Object.fromEntries([...listing.heads].map(([checkout, head]) => [checkout, head ?? ""]));
  return { snapshot: { taken, scope, heads, files, skipped }, gaps };
}

function withoutStamp(seen: SeenVersion | null | undefined): Version | undefined {
  return seen ? { id: seen.id, mode: seen.mode, size: seen.size, source: seen.source } : undefined;
}

/** The ids of an untouched file differ if only one side could read it. */
function isUntouched(before: SeenVersion | null | undefined, after: SeenVersion | null | undefined): boolean {
  return before?.stamp !== undefined && before.stamp === after?.stamp;
}

/**
 * A file that shows up with an old time was moved here with its folder, or was out of sight until now. An undo may
 * remove it only if the snapshot or git accounts for its content.
 */
async function markArrivals(
  store: ChangeStore,
  disk: DiskFacts,
  then: FilesSnapshot,
  files: ChangedFile[],
): Promise<void> {
  const old = files.filter(({ path, before }) => {
    const stats = before ? undefined : fileStats(disk, path);
    return stats !== undefined && stats.ctimeMs < then.taken - clockTickOf(stats);
  });
  if (old.length === 0) return;
  const known = new Set(Object.values(then.files).map((version) => version?.id));
  const ids = old.flatMap(({ after }) => (after?.source === "store" ? `${after.id}\n` : [])).join("");
  for (const root of Object.keys(then.heads)) {
    const held = await runGit(root, ["cat-file", "--batch-check=%(objectname)"], store.project.world.home, ids).catch(
      () => "",
    );
    for (const line of held.split("\n")) known.add(line);
  }
  for (const file of old) if (!known.has(file.after?.id)) file.arrived = true;
}

/** Compares the disk with a snapshot, and copies the new content too, so that an undo can be undone. */
export async function changesSince(
  store: ChangeStore,
  then: FilesSnapshot,
): Promise<{ files: ChangedFile[]; omitted: number }> {
  const roots = then.scope.roots.filter((root) => !then.skipped.includes(root));
  const named = then.scope.named.filter((path) => path in then.files);
  const { listing, paths } = await list(store, { roots, named }, false);
  const switched = new Map<string, [Version | undefined, Version | undefined]>();
  const skipped = new Set(then.skipped);
  for (const [root, head] of Object.entries(then.heads)) {
    const { home } = store.project.world;
    const between =
      listing.heads.has(root) &&
      (await betweenCommits(root, home, head || undefined, listing.heads.get(root)).catch(() => undefined));
    // Without the earlier commit, there is no telling a new file from one that the commit held.
    if (!between) skipped.add(root);
    for (const [path, versions] of between || []) switched.set(path, versions);
  }
  for (const path of Object.keys(then.files)) paths.add(path);
  const now = (await keepVersions(store, listing.disk, paths, then.files, new Set(then.scope.named))).files;
  const files: ChangedFile[] = [];
  for (const path of paths) {
    const committed = switched.has(path) ? switched.get(path)?.[0] : listing.files.get(path);
    // Git gives a name that isn't UTF-8 in a form by which the file can't be found.
    if (path.includes("\uFFFD") || isUntouched(then.files[path], now[path])) continue;
    if (!(path in then.files) && !committed && isAmong(skipped, path)) continue;
    const [before, after] = [path in then.files ? withoutStamp(then.files[path]) : committed, withoutStamp(now[path])];
    if (!isSameVersion(before, after)) files.push({ path, before, after });
  }
  await markArrivals(store, listing.disk, then, files);
  const byGit = [...switched]
    .filter(([path]) => !paths.has(path))
    .map(([path, [before, after]]) => ({ path, before, after }))
    .filter(({ before, after }) => before ?? after);
  const all = [...files, ...byGit.slice(0, MOST_SWITCHED)];
  return {
    files: all.sort((one, other) => (one.path < other.path ? -1 : 1)),
    omitted: Math.max(byGit.length - MOST_SWITCHED, 0),
  };
}
