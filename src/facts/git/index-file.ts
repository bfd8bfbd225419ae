import { constants } from "node:fs";
import { readdir, readFile } from "node:fs/promises";

const HEADER = 12;
const FLAGS_AT = 60;
/** Assume-unchanged, and the bit that announces skip-worktree. */
const HIDING_FLAGS = 0xc000;

/**
 * False if git's index surely hides no file from `git status`. Listing the index through git would cost half as much
 * again as the status itself, so the usual format is scanned here, and anything unusual counts as "may".
 */
export async function mayHideFiles(gitDir: string): Promise<boolean> {
  // A read that waits for ever would keep the process from ending.
  const reading = readFile(`${gitDir}/index`, { flag: constants.O_RDONLY | constants.O_NONBLOCK });
  const [index, names] = await Promise.all([reading.catch(() => undefined), readdir(gitDir)]);
  if (!index) return false;
  if (index.length < HEADER || index.readUInt32BE(4) !== 2 || names.some((name) => name.startsWith("sharedindex.")))
    return true;
  for (let left = index.readUInt32BE(8), at = HEADER; left > 0; left--) {
    const flags = ((index[at + FLAGS_AT] ?? 0xff) << 8) | (index[at + FLAGS_AT + 1] ?? 0);
    const length = FLAGS_AT + 2 + (flags & 0xfff);
    if (flags & HIDING_FLAGS || index[at + length] !== 0 || index[at + length - 1] === 0) return true;
    at += (length + 8) & ~7;
  }
  return false;
}
