import { type Effect, hasOption, type RunEffect } from "../effect.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { memo } from "../memo.ts";
import { pathsCommittedBy } from "../staging.ts";
import { earlier, follows, isGit, uncommitted } from "./changes.ts";
import { rootFor } from "./claims.ts";
import { pullRequestOf } from "./pull-request.ts";

function committedBy(commit: RunEffect, context: MatchContext): string[] | undefined {
  if (follows(commit, ["reset", "restore", "stash", "checkout", "apply", "merge", "cherry-pick", "revert"], context))
    return undefined;
  const root = rootFor(commit, context);
  const amended = hasOption(commit, "--amend") ? context.history.lastCommit(root) : [];
  return amended && pathsCommittedBy(commit, root, context)?.concat(amended);
}

/** The files in existing commits, and in those that the same command line makes before the effect. */
function withNewCommits(effect: Effect, context: MatchContext, existing: () => string[] | undefined) {
  if (follows(effect, ["merge", "checkout", "switch", "cherry-pick", "revert", "reset", "am"], context))
    return undefined;
  const commits = earlier(effect, context).filter((each) => isGit(each, "commit"));
  const lists = [existing(), ...commits.map((commit) => committedBy(commit, context))];
  return lists.includes(undefined) ? undefined : (lists as string[][]).flat();
}

function pushedBy(push: RunEffect, context: MatchContext): string[] | undefined {
  if (push.push?.sources.length === 0) return [];
  return withNewCommits(push, context, () => context.history.unpushed(rootFor(push, context), push));
}

const changedIn = memo((context: MatchContext) =>
  memo((effect: Effect): string[] | undefined => {
    const { history } = context;
    const root = rootFor(effect, context);
    if (effect.kind === "finish") return history.changedInSession(root);
    const request = pullRequestOf(effect);
    if (request) return withNewCommits(effect, context, () => history.sinceMergeBase(root, request));
    if (isGit(effect, "commit")) return committedBy(effect, context);
    return isGit(effect, "push") ? pushedBy(effect, context) : uncommitted(effect, context)?.map(({ path }) => path);
  }),
);

/** The files that have changed, in the sense that suits the effect. Undefined if that can't be read. */
export function changedFiles(effect: Effect, context: MatchContext): string[] | undefined {
  return changedIn(context)(effect);
}

export function anyChanged(globs: string[], effect: Effect, context: MatchContext): boolean | undefined {
  return changedFiles(effect, context)?.some((path) => matchesGlobs(globs, path, basesOf(path, context)));
}
