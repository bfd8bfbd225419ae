import { createHash } from "node:crypto";
import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { elapsed } from "../../enforce/time-limit.ts";
import { attempt, type DiskFacts, readWithoutWaiting } from "../../facts/disk.ts";
import type { Version } from "./records.ts";
import { type ChangeStore, MB } from "./store.ts";

/** A version as it was seen on the disk. */
export interface SeenVersion extends Version {
  /** While this stays the same, so does the file. Absent if the file had changed too recently to be sure of that. */
  stamp?: string;
}

/** Path → its version, or null where there is no file. */
export type SeenFiles = Record<string, SeenVersion | null>;

/** The files that are left when this time is up are copied at the next call. */
const COPYING_MS = 3_000;
/** The daemon's other callers get a turn this often. */
const TURN_MS = 10;

const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

/** A second write within one tick of the file system's clock leaves the times as they were. */
export function clockTickOf({ ctimeMs }: Stats): number {
  return ctimeMs % 1000 === 0 ? 2_000 : 20;
}

/** Of a file or link. A path that leads through a link is some other path's file. */
export function fileStats(disk: DiskFacts, path: string): Stats | undefined {
  const stats = disk.realParent(path) === path ? disk.stat(path) : undefined;
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

export function unreadVersion({ size, mode, mtimeMs }: Stats): Version {
  return { id: `${size}@${mtimeMs}`, mode, size, source: "none" };
}

export function blobId(content: Buffer): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

export function readContent(path: string, stats: Stats): Buffer | undefined {
  if (stats.isSymbolicLink()) return attempt(() => readlinkSync(path, "buffer"));
  return readWithoutWaiting(path, (file) => readFileSync(file));
}

/**
 * Finds each path's version, and copies into the store what isn't there yet. A file is read only if its stamp differs
 * from that in `known`. The `urgent` paths come first, then the others from the smallest up.
 */
export async function keepVersions(
  store: ChangeStore,
  disk: DiskFacts,
  paths: Iterable<string>,
  known: SeenFiles,
  urgent: ReadonlySet<string> = new Set(),
): Promise<{ files: SeenFiles; failure?: string }> {
  const { copies, settings } = store;
  const started = Date.now();
  const files: SeenFiles = {};
  const needed = new Set<string>();
  const unread: { path: string; stats: Stats; stamp?: string }[] = [];
  // Half of the store is left for what earlier calls destroyed.
  let room = (settings.max_total_mb * MB) / 2;
  for (const path of paths) {
    const stats = fileStats(disk, path);
    const last = known[path];
    if (!stats) files[path] = null;
    else if (last?.source === "store" && last.stamp === stampOf(stats) && copies.has(last.id)) {
      files[path] = last;
      if (!needed.has(last.id)) room -= stats.size;
      needed.add(last.id);
    } else {
      const { size, ctimeMs } = stats;
      const stamp = started - ctimeMs > clockTickOf(stats) ? stampOf(stats) : undefined;
      files[path] = { ...unreadVersion(stats), stamp };
      if (size <= settings.max_file_mb * MB) unread.push({ path, stats, stamp });
    }
  }
  const rank = ({ path }: { path: string }) => (urgent.has(path) ? 0 : 1);
  unread.sort((one, other) => rank(one) - rank(other) || one.stats.size - other.stats.size);
  const chosen = unread.filter(({ stats }) => {
    const fits = stats.size <= room;
    if (fits) room -= stats.size;
    return fits;
  });
  const full = `they don't fit in undo.max_total_mb (${settings.max_total_mb})`;
  let failure = chosen.length < unread.length ? full : undefined;
  if (chosen.length === 0) return { files, failure };
  let reserved = chosen.reduce((sum, { stats }) => sum + stats.size, 0);
  const deadline = elapsed() + COPYING_MS;
  let turnEnds = elapsed() + TURN_MS;
  try {
    if (!copies.reserve(reserved, needed)) return { files, failure: full };
    for (const { path, stats, stamp } of chosen) {
      if (elapsed() > deadline) break;
      if (elapsed() > turnEnds) turnEnds = (await nextTurn(TURN_MS)) + elapsed();
      const content = readContent(path, stats);
      if (!content || content.length > reserved) continue;
      const id = blobId(content);
      if (!copies.has(id)) {
        copies.write(id, content);
        reserved -= content.length;
      }
      files[path] = { id, mode: stats.mode, size: content.length, source: "store", stamp };
    }
  } catch (error) {
    failure = messageOf(error);
  }
  if (reserved > 0) attempt(() => copies.count(-reserved));
  return { files, failure };
}
