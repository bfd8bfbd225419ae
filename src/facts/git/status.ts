import { existsSync, lstatSync } from "node:fs";
import { cached } from "../../core/memo.ts";
import { dirname } from "../../core/paths.ts";
import { attempt } from "../disk.ts";
import type { Checkout } from "./checkouts.ts";
import { runGit } from "./git.ts";
import { type FlaggedFile, IndexFile } from "./index-file.ts";
import { type CheckoutStatus, entryOf, foldersAbove, type HiddenFile, type StatusEntry } from "./status-entry.ts";

const STATUS = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--ignored=matching",
  "--ignore-submodules=none",
];
const MOST_ENTRIES = 200_000;
const MOST_OUTPUT = 32_000_000;

/** What the status needs to know of the index. */
export type TrackedFiles = Pick<IndexFile, "hasFilesIn" | "flaggedFiles">;

interface StatusQuery {
  root: string;
  home: string;
  tracked: TrackedFiles | Promise<TrackedFiles>;
  /** The files and folders to ask about. With none, the whole checkout. */
  paths?: string[];
  /** A git folder to use in place of the checkout's own. */
  gitDir?: string;
  /** It is already known that there are too many untracked files to list. */
  abridged?: boolean;
}

/** For an index that only git can read. */
export async function listTrackedFiles(root: string, home: string): Promise<TrackedFiles> {
  const listing = await runGit(root, ["ls-files", "-z", "-v", "--stage"], home);
  const folders = new Set<string>();
  const flagged: FlaggedFile[] = [];
  for (const [, tag = "", id = "", path = ""] of listing.matchAll(/(\S) \d+ (\w+) \d\t([^\0]+)\0/g)) {
    if (!folders.has(dirname(path))) for (const folder of foldersAbove(path)) folders.add(folder);
    if (/[a-zS]/.test(tag)) flagged.push({ path, id, skipsWorktree: /s/i.test(tag) });
  }
  return { hasFilesIn: (folder) => folders.has(folder), flaggedFiles: () => flagged };
}

/** The files that a sparse checkout leaves out aren't there to change. */
function hiddenFiles(root: string, tracked: TrackedFiles): HiddenFile[] {
  const folders = new Map<string, boolean>();
  const exists = (file: string) => cached(folders, dirname(file), existsSync) && attempt(() => lstatSync(file));
  return tracked
    .flaggedFiles()
    .filter(({ path, skipsWorktree }) => !skipsWorktree || exists(`${root}/${path}`))
    .map(({ path, id }) => ({ path, id }));
}

function addUntrackedFolders(entries: StatusEntry[], tracked: TrackedFiles): void {
  const known = new Map<string, string | undefined>();
  const outermost = (folder: string): string | undefined =>
    folder === "."
      ? undefined
      : cached(known, folder, () => outermost(dirname(folder)) ?? (tracked.hasFilesIn(folder) ? undefined : folder));
  for (const entry of entries) if (entry.code === "??") entry.untrackedFolder = outermost(dirname(entry.path));
}

/** Undefined if there are too many. */
async function statusRecords({ root, home, paths = [], gitDir, abridged }: StatusQuery): Promise<string[] | undefined> {
  const location = gitDir ? [`--git-dir=${gitDir}`, `--work-tree=${root}`] : [];
  const args = [...location, ...STATUS, `--untracked-files=${abridged ? "normal" : "all"}`, "--", ...paths];
  try {
    const output = await runGit(root, args, home, undefined, { maxBuffer: MOST_OUTPUT });
    const records = output.split("\0", MOST_ENTRIES + 1);
    return records.length > MOST_ENTRIES ? undefined : records;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return undefined;
    throw error;
  }
}

/** Runs `git status`. The hidden files include those outside the paths that were asked about. */
export async function askStatus(query: StatusQuery): Promise<CheckoutStatus> {
  const { root, abridged = false } = query;
  const [records, tracked] = await Promise.all([statusRecords(query), query.tracked]);
  if (!records && abridged) throw new Error(`${root} has too many changed and untracked files to list`);
  if (!records) return askStatus({ ...query, abridged: true });
  const entries = records.flatMap((record) => entryOf(record) ?? []);
  addUntrackedFolders(entries, tracked);
  const head = /^# branch\.oid (\w+)/.exec(records[0] ?? "")?.[1];
  return { head, entries, hidden: hiddenFiles(root, tracked), abridged };
}

/** The status of a whole checkout, without the help of file events. */
export async function statusFromGit(
  { root, gitDir }: Checkout,
  home: string,
  abridged = false,
): Promise<CheckoutStatus> {
  const index = IndexFile.open(gitDir);
  try {
    return await askStatus({ root, home, abridged, tracked: index ?? listTrackedFiles(root, home) });
  } finally {
    index?.close();
  }
}
