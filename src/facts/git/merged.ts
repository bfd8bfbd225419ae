import type { GitFacts } from "./git.ts";

const MAIN_BRANCHES = ["main", "master", "trunk", "develop"].flatMap((name) => [
  `refs/heads/${name}`,
  `refs/remotes/*/${name}`,
]);
/** Without context lines, a change has the same id wherever it was applied. */
const PATCH = ["-p", "-U0", "--full-index", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv"];
const LOG = ["log", "--format=commit %H", "--no-show-signature", ...PATCH];
const MOST_COMMITS = 300;

/** Whether a main branch, or the one checked out, has the branch's changes in other commits, as after a squash or a rebase. */
export function isMergedByContent(git: GitFacts, root: string, branch: string): boolean {
  const ask = (args: string[], input?: string) => git.ask(root, args, String, input) ?? "";
  const patchIds = (patches: string): string[] =>
    (patches && ask(["patch-id", "--stable"], patches).match(/^\w+/gm)) || [];
  const tip = `refs/heads/${branch}`;
  const current = ask(["symbolic-ref", "--quiet", "HEAD"]);
  const named = ask(["for-each-ref", "--format=%(refname)", ...MAIN_BRANCHES, "refs/remotes/*/HEAD"]);
  const targets = new Set(`${named}\n${current}`.split("\n").filter((ref) => ref !== "" && ref !== tip));
  return [...targets].some((target) => {
    const paths = ask(["diff", "--name-only", "--no-renames", "-z", `${target}...${tip}`, "--"])
      .split("\0")
      .filter(Boolean);
    if (paths.length === 0) return false;
    const merged = new Set(patchIds(ask([...LOG, `-${MOST_COMMITS}`, `${tip}..${target}`, "--", ...paths])));
    const areMerged = (ids: string[]) => ids.length > 0 && ids.every((id) => merged.has(id));
    if (merged.size === 0) return false;
    if (areMerged(patchIds(ask(["diff", ...PATCH, `${target}...${tip}`, "--"])))) return true;
    // A merge commit may hold changes of its own, which no patch shows.
    const hasMerges = ask(["rev-list", "--merges", "-1", `${target}..${tip}`, "--"]) !== "";
    return !hasMerges && areMerged(patchIds(ask([...LOG, `${target}..${tip}`, "--"])));
  });
}
