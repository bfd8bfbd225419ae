import type { Stored, StoredFile } from "../../core/repository.ts";
import { decodeText } from "../../files/encoding.ts";
import { readBlobs } from "./blobs.ts";
import { runGit } from "./git.ts";

const MOST_FILES = 2_000;

/** Each command prints a file's id as the last long hexadecimal word before its path. */
const ENTRY = /([\da-f]{40,64})(?: \w+)?[\t\0]([^\0]+)\0/g;

function listing(from: Stored): string[] {
  if (from === "index") return ["ls-files", "-z", "--stage"];
  if (from === "history")
    return ["log", "--all", "-z", "-m", "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=d"];
  return ["ls-tree", "-r", "-z", "--end-of-options", from.revision];
}

/** Rejects if git doesn't know the revision. */
export async function readStoredFiles(
  root: string,
  folder: string,
  from: Stored,
  picks: (file: string) => boolean,
  home: string,
): Promise<StoredFile[]> {
  const output = await runGit(root, [...listing(from), "--", folder], home);
  const files = [...output.matchAll(ENTRY)]
    .map(([, id = "", name]) => ({ id, path: `${root}/${name}` }))
    .filter(({ path }) => picks(path));
  const ids = files.slice(0, MOST_FILES).map(({ id }) => id);
  const blobs = ids.length > 0 ? await readBlobs(root, home, ids).catch(() => []) : [];
  return files.map(({ path }, at) => ({ path, text: blobs[at] && decodeText(blobs[at]) }));
}
