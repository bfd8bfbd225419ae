import type { Effect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { memo } from "../memo.ts";
import { basename, dirname } from "../paths.ts";
import type { FileStatus } from "../repository.ts";
import { type StagedFile, stagedBy } from "../staging.ts";
import { changedFiles } from "./changed-files.ts";
import { earlier, isGit } from "./changes.ts";
import { rootFor } from "./claims.ts";
import { mayUseFiles, usesOf } from "./file-uses.ts";

/** In a larger commit, or among more untracked files that it may use, the rest aren't looked at. */
const MOST_FILES = 500;

export interface LeftOut {
  path: string;
  usedBy: string;
}

/** The files that lie beside one of the users, or whose name starts with a word that a user has. */
function mentionedBy(users: StagedFile[], files: FileStatus[]): FileStatus[] {
  const words = new Set(users.flatMap((user) => user.text()?.match(/\w+/g) ?? []));
  const folders = new Set(users.map(({ path }) => dirname(path)));
  return files.filter(({ path }) => words.has(/\w+/.exec(basename(path))?.[0] ?? "") || folders.has(dirname(path)));
}

function leftOutOf(commit: Effect, context: MatchContext): LeftOut[] {
  const { facts, history } = context;
  const { repository } = facts;
  if (!repository || !isGit(commit, "commit")) return [];
  const root = rootFor(commit, context);
  const commits = [...earlier(commit, context), commit].filter((each) => isGit(each, "commit"));
  const held = new Set(commits.flatMap((each) => changedFiles(each, context) ?? []));
  // The fingerprint has listed these already, so most commits need no further git command.
  const others = history.uncommitted(root) ?? [];
  if (others.every(({ path, states }) => held.has(path) || states.every((state) => state === "modified"))) return [];
  const top = facts.checkout(root) ?? root;
  for (const { path } of commits.flatMap((each) => stagedBy(each, context) ?? [])) held.add(path);
  const users = (stagedBy(commit, context) ?? []).filter(({ path }) => mayUseFiles(path)).slice(0, MOST_FILES);
  if (users.length === 0) return [];
  const newFiles = (repository.status(top) ?? []).filter(({ path, isNew }) => isNew && !held.has(path));
  const missing = (newFiles.length > MOST_FILES ? mentionedBy(users, newFiles) : newFiles)
    .slice(0, MOST_FILES)
    .map(({ path }) => ({ path, uses: usesOf(path, top, facts) }));
  const usedIn = (file: StagedFile): LeftOut[] => {
    const text = file.text() ?? "";
    const used = missing.filter(({ uses }) => uses(file.path, text));
    // A use that was committed before is the project's own choice, such as an optional local file.
    const before = used.length > 0 && !file.isNew ? (repository.text(top, file.path, "commit") ?? "") : "";
    return used.filter(({ uses }) => !uses(file.path, before)).map(({ path }) => ({ path, usedBy: file.path }));
  };
  // Our own files aren't among those that a run is said to have seen.
  return users.flatMap(usedIn).filter(({ path }) => others.some((other) => other.path === path));
}

const leftOutIn = memo((context: MatchContext) => memo((effect: Effect) => leftOutOf(effect, context)));

/** The new files that a commit doesn't hold, although a file that it does hold has started to use them. */
export function leftOutBy(effect: Effect, context: MatchContext): LeftOut[] {
  return leftOutIn(context)(effect);
}
