import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { attempt } from "../disk.ts";
import type { Checkout } from "../git/checkouts.ts";
import { runGit } from "../git/git.ts";
import type { IndexFile } from "../git/index-file.ts";
import { askStatus } from "../git/status.ts";
import { type CheckoutStatus, isCovered, type StatusEntry } from "../git/status-entry.ts";

const MOST_INDEX_ENTRIES = 3_000;
const SUBMODULE = "160000";

interface PartialQuery {
  checkout: Checkout;
  home: string;
  head: string | undefined;
  index: IndexFile;
  paths: string[];
  scratchFolder: string;
}

type Committed = Pick<StatusEntry, "committed" | "committedMode">;

/** A git folder like that of a linked worktree. It shares the repository's objects and settings, and has no commit. */
function writeGitDir(gitDir: string, { checkout, index }: PartialQuery, excerpt: Buffer): void {
  mkdirSync(gitDir, { recursive: true, mode: 0o700 });
  writeFileSync(`${gitDir}/commondir`, `${checkout.repository}\n`);
  writeFileSync(`${gitDir}/HEAD`, `ref: refs/heads/${randomUUID()}\n`);
  writeFileSync(`${gitDir}/index`, excerpt);
  // Git trusts the size and time of a file only if the index is newer than it.
  const written = Math.floor(index.stats.mtimeMs / 1000);
  utimesSync(`${gitDir}/index`, written, written);
}

async function committedFiles({ checkout, home, head, paths }: PartialQuery): Promise<Map<string, Committed>> {
  const listing = head ? await runGit(checkout.root, ["ls-tree", "-r", "-z", head, "--", ...paths], home) : "";
  const asked = new Set(paths);
  const files = new Map<string, Committed>();
  for (const [, committedMode = "", committed = "", path = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g))
    if (isCovered(asked, path)) files.set(path, { committed, committedMode });
  return files;
}

/** The first letter of the code, for an entry that git took to be new. */
function stagedChange({ staged, stagedMode, code }: StatusEntry, { committed, committedMode }: Committed): string {
  // Only a file that was added with --intent-to-add has nothing staged.
  if (code[0] === " ") return "D";
  if (staged === committed && stagedMode === committedMode) return " ";
  return stagedMode.slice(0, 2) === committedMode.slice(0, 2) ? "M" : "T";
}

function comparedWithCommit(entries: StatusEntry[], files: Map<string, Committed>): StatusEntry[] {
  const compared = entries.map((entry) => {
    const file = entry.code === "??" || entry.code === "!!" ? undefined : files.get(entry.path);
    if (!file) return entry;
    files.delete(entry.path);
    const isConflict = /U|AA|DD/.test(entry.code);
    const submodule = entry.submodule || file.committedMode === SUBMODULE;
    return isConflict ? entry : { ...entry, ...file, submodule, code: stagedChange(entry, file) + entry.code[1] };
  });
  for (const [path, file] of files) {
    const submodule = file.committedMode === SUBMODULE;
    compared.push({ path, code: "D ", folder: false, submodule, ...file, staged: "", stagedMode: "" });
  }
  return compared.filter(({ code }) => code !== "  ");
}

/**
 * The status of a few paths, at a cost that doesn't depend on the checkout's size. Even for one path, `git status`
 * loads the whole index and compares it with the commit. So it gets an excerpt of the index and no commit, and the
 * commit's side is added here. Undefined if that can't be done.
 */
export async function partialStatus(query: PartialQuery): Promise<CheckoutStatus | undefined> {
  const { checkout, home, head, index, paths, scratchFolder } = query;
  const excerpt = index.excerpt(paths, MOST_INDEX_ENTRIES);
  if (!excerpt) return undefined;
  const gitDir = `${scratchFolder}/${randomUUID()}`;
  try {
    writeGitDir(gitDir, query, excerpt);
    const [status, files] = await Promise.all([
      askStatus({ root: checkout.root, home, tracked: index, paths, gitDir }),
      committedFiles(query),
    ]);
    return { ...status, head, entries: comparedWithCommit(status.entries, files) };
  } catch {
    // The disk may be full. Git can still answer from the whole index.
    return undefined;
  } finally {
    attempt(() => rmSync(gitDir, { recursive: true, force: true }));
  }
}
