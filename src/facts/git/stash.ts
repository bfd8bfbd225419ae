import type { GitFacts } from "./git.ts";

const DIFF = ["diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", "--diff-filter=d"];

/** The files of a stash whose content isn't in the working tree. Undefined if git can't say. */
export function unappliedFiles(git: GitFacts, root: string, ref: string): string[] | undefined {
  const ask = (args: string[], input?: string) => git.ask(root, args, String, input);
  // A stash's parents are the commit that it was made on, its index and, if it has any, its untracked files.
  const [stash, base, index, untracked] =
    ask(["rev-list", "--parents", "-1", "--end-of-options", ref, "--"])?.match(/\w+/g) ?? [];
  if (!stash || !base || !index) return undefined;
  const diffs = [[base, stash], [base, index], ...(untracked ? [["--root", untracked]] : [])].map((commits) =>
    ask([...DIFF, ...commits]),
  );
  if (diffs.includes(undefined)) return undefined;
  const files = [...diffs.join("").matchAll(/(\w+) \w\0([^\0]+)\0/g)].map(([, id, path = ""]) => ({ id, path }));
  // Git fails here if a file is missing.
  const ids = ask(["hash-object", "--stdin-paths"], files.map(({ path }) => path).join("\n"))?.split("\n");
  return files.filter(({ id }, at) => ids?.[at] !== id).map(({ path }) => `${root}/${path}`);
}
