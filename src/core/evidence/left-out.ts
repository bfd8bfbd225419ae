import type { Effect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { memo } from "../memo.ts";
import { type StagedFile, stagedBy } from "../staging.ts";
import { changedFiles } from "./changed-files.ts";
import { earlier, isGit } from "./changes.ts";
import { rootFor } from "./claims.ts";
import { mayUseFiles, usesOf } from "./file-uses.ts";

/** In a larger commit, or among more untracked files, the rest aren't looked at. */
const MOST_FILES = 500;

export interface LeftOut {
  path: string;
  usedBy: string;
}

function leftOutOf(commit: Effect, context: MatchContext): LeftOut[] {
  const { facts, history } = context;
  const { repository } = facts;
  if (!repository || !isGit(commit, "commit")) return [];
  const root = rootFor(commit, context);
  const commits = [...earlier(commit, context), commit].filter((each) => isGit(each, "commit"));
  const held = new Set(commits.flatMap((each) => changedFiles(each, context) ?? []));
  // The fingerprint has listed these already, so most commits need no further git command.
  const others = (history.uncommitted(root) ?? []).filter(
    ({ path, states }) => !held.has(path) && (states.includes("untracked") || states.includes("staged")),
  );
  if (others.length === 0) return [];
  const top = facts.checkout(root) ?? root;
  const taken = commits.flatMap((each) => stagedBy(each, context) ?? []);
  const candidates = new Set(others.map(({ path }) => path));
  for (const { path } of taken) candidates.delete(path);
  const missing = (repository.status(top) ?? [])
    .filter(({ path, isNew }) => isNew && candidates.has(path))
    .slice(0, MOST_FILES)
    .map(({ path }) => ({ path, uses: usesOf(path, top, facts) }));
  const usedIn = (file: StagedFile): LeftOut[] => {
    const text = file.text() ?? "";
    const used = missing.filter(({ uses }) => uses(file.path, text));
    // A use that was committed before is the project's own choice, such as an optional local file.
    const before = used.length > 0 && !file.isNew ? (repository.text(top, file.path, "commit") ?? "") : "";
    return used.filter(({ uses }) => !uses(file.path, before)).map(({ path }) => ({ path, usedBy: file.path }));
  };
  const users = missing.length > 0 ? (stagedBy(commit, context) ?? []) : [];
  return users
    .filter(({ path }) => mayUseFiles(path))
    .slice(0, MOST_FILES)
    .flatMap(usedIn);
}

const leftOutIn = memo((context: MatchContext) => memo((effect: Effect) => leftOutOf(effect, context)));

/** The new files that a commit doesn't hold, although a file that it does hold has started to use them. */
export function leftOutBy(effect: Effect, context: MatchContext): LeftOut[] {
  return leftOutIn(context)(effect);
}
