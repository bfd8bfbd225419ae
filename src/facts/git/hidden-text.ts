import { readSync } from "node:fs";
import { readWithoutWaiting } from "../disk.ts";
import { type FileDiff, parseDiff } from "./diff-format.ts";
import { runGit } from "./git.ts";

/** Few enough to fit on a command line on any system. */
const PATHS_AT_ONCE = 100;
/** A larger file that is no longer there to look at is taken to be binary. */
const MOST_DELETED_BYTES = 2_000_000;
/** A file's part of a diff, where git shows none of its lines. */
const WITHOUT_LINES =
  /(?<=^|\n)diff --git [^\n]*\n(?:(?:old|new|deleted|similarity|dissimilarity|rename|copy|index) [^\n]*\n)+Binary files [^\n]*\n/g;

/** Git's own test of a file's content: no NUL in the first 8,000 bytes. */
function holdsText(descriptor: number): boolean {
  const start = Buffer.alloc(8000);
  return !start.subarray(0, readSync(descriptor, start)).includes(0);
}

async function thoseOfText(files: FileDiff[], top: string, home: string): Promise<FileDiff[]> {
  const isText = files.map(({ path }) => readWithoutWaiting(`${top}/${path}`, holdsText));
  const deleted = files.filter((_, at) => isText[at] === undefined);
  const ids = deleted.map(({ kind, blobs }) => `${kind === "delete" ? blobs.before : blobs.after}\n`).join("");
  const sizes = ids ? (await runGit(top, ["cat-file", "--batch-check=%(objectsize)"], home, ids)).split("\n") : [];
  return [
    ...files.filter((_, at) => isText[at]),
    ...deleted.filter((_, at) => Number(sizes[at]) <= MOST_DELETED_BYTES),
  ];
}

const keyOf = ({ path, blobs }: FileDiff) => `${blobs.before} ${blobs.after} ${path}`;

/**
 * Git shows no lines of a text file that `.gitattributes` marks `-diff` or `binary`. This puts them into a diff.
 * `asText` makes the same diff of some paths with `--text`, and without commit messages.
 */
export async function withHiddenText(
  diff: string,
  { top, home }: { top: string; home: string },
  asText: (paths: string[]) => Promise<string>,
): Promise<string> {
  if (!diff.includes("\nBinary files ")) return diff;
  const hidden = await thoseOfText(parseDiff(diff.match(WITHOUT_LINES)?.join("") ?? ""), top, home);
  const shown = new Map<string, string>();
  for (let at = 0; at < hidden.length; at += PATHS_AT_ONCE) {
    const names = hidden.slice(at, at + PATHS_AT_ONCE).flatMap(({ path, from }) => (from ? [from, path] : [path]));
    for (const file of parseDiff(await asText(names.map((name) => `${top}/${name}`))))
      if (!file.source.includes("\0")) shown.set(keyOf(file), `diff --git ${file.source}\n`);
  }
  return diff.replace(WITHOUT_LINES, (part) => shown.get(parseDiff(part).map(keyOf).join()) ?? part);
}
