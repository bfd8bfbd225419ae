import { type Stats, statSync } from "node:fs";

/** Distinguishes one version of a file or folder from the next. */
export type Stamp = [inode: number, size: number, changed: number];

/** File times are coarse, so a file that changed this recently could change again and look the same. */
const SETTLED_MS = 20;

export function stat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function stampOf(stats: Stats | undefined): Stamp | undefined {
  return stats && Math.abs(Date.now() - stats.ctimeMs) > SETTLED_MS
    ? [stats.ino, stats.size, stats.ctimeMs]
    : undefined;
}

export function isUnchanged(stamp: Stamp | undefined, stats: Stats | undefined): boolean {
  return stamp !== undefined && stamp[2] === stats?.ctimeMs && stamp[1] === stats.size && stamp[0] === stats.ino;
}
