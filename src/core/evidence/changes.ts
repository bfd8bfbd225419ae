import { type Effect, type FileEffect, type FileState, hasOption, isFileEffect, type RunEffect } from "../effect.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { hasWildcard, wildcard } from "../match/wildcard.ts";
import { isWithin, resolvePath } from "../paths.ts";
import { rootFor } from "./claims.ts";

interface Change {
  path: string;
  states: FileState[];
}

/** What the same action does before this effect. */
export function earlier(effect: Effect, { analysis: { effects } }: MatchContext): Effect[] {
  const index = effects.indexOf(effects.includes(effect) ? effect : (effect.via as Effect));
  return effects.slice(0, Math.max(index, 0));
}

export function writesAmong(effects: readonly Effect[], root: string): FileEffect[] {
  return effects
    .filter(isFileEffect)
    .filter(({ kind, path, incidental }) => kind !== "read" && !incidental && isWithin(root, path));
}

export function isGit(effect: Effect, command: string): effect is RunEffect {
  return (
    effect.kind === "run" && effect.names.includes("git") && effect.forms[0]?.commands[0]?.includes(command) === true
  );
}

/** Whether a command's pathspecs take in a path; undefined if it has none. */
export function pathspecs({ forms, cwd }: RunEffect): ((path: string) => boolean) | undefined {
  const specs = (forms[0]?.operands ?? []).map(({ text }) => {
    const [, excluding, name = ""] = /^(:[!^]|:\(exclude\))?(.*)/s.exec(text) ?? [];
    const spec = cwd === undefined || /^[:$]/.test(name) ? undefined : resolvePath(cwd, name);
    const test =
      spec === undefined
        ? () => !excluding
        : hasWildcard(name)
          ? wildcard(spec)
          : (path: string) => isWithin(spec, path);
    return { excluding, test };
  });
  const [included, excluded] = [
    specs.filter(({ excluding }) => !excluding),
    specs.filter(({ excluding }) => excluding),
  ];
  if (specs.length === 0) return undefined;
  return (path) =>
    (included.length === 0 || included.some(({ test }) => test(path))) && !excluded.some(({ test }) => test(path));
}

/** Whether one of these git commands runs first, and leaves the index or the commits in a state that we can't foresee. */
function follows(effect: Effect, commands: string[], context: MatchContext): boolean {
  const startsBranch = (run: RunEffect) => hasOption(run, "-b", "-c") && run.forms[0]?.operands.length === 0;
  return earlier(effect, context).some((each) =>
    commands.some((command) => isGit(each, command) && !startsBranch(each)),
  );
}

function uncommitted(effect: Effect, context: MatchContext): Change[] | undefined {
  const root = rootFor(effect, context);
  const written = writesAmong(earlier(effect, context), root).map(
    ({ kind, path }): Change => ({ path, states: [kind === "create" ? "untracked" : "modified"] }),
  );
  return context.history.uncommitted(root)?.concat(written);
}

function committedBy(commit: RunEffect, context: MatchContext): string[] | undefined {
  if (follows(commit, ["reset", "restore", "stash", "checkout", "apply", "merge", "cherry-pick", "revert"], context))
    return undefined;
  const amended = hasOption(commit, "--amend") ? context.history.lastCommit(rootFor(commit, context)) : [];
  const adds = earlier(commit, context).filter((effect) => isGit(effect, "add"));
  const added = ({ path, states }: Change) =>
    adds.some(
      (add) =>
        (pathspecs(add)?.(path) ?? hasOption(add, "--all", "--update")) &&
        !(hasOption(add, "--update") && states.includes("untracked")),
    );
  const only = pathspecs(commit);
  const holds = (change: Change) => {
    const staged = change.states.includes("staged") || added(change);
    if (only)
      return only(change.path)
        ? staged || change.states.includes("modified")
        : staged && hasOption(commit, "--include");
    return staged || (hasOption(commit, "--all") && change.states.includes("modified"));
  };
  // `git rm` and `git mv` stage what they do.
  const moved = writesAmong(earlier(commit, context), "/").filter(
    ({ via }) => via && (isGit(via, "rm") || isGit(via, "mv")),
  );
  const held = uncommitted(commit, context)?.filter(holds);
  return held && amended && [...held, ...moved].map(({ path }) => path).concat(amended);
}

function pushedBy(push: RunEffect, context: MatchContext): string[] | undefined {
  if (push.push?.sources.length === 0) return [];
  if (follows(push, ["merge", "checkout", "switch", "cherry-pick", "revert", "reset", "am"], context)) return undefined;
  const commits = earlier(push, context).filter((effect) => isGit(effect, "commit"));
  const lists = [
    context.history.unpushed(rootFor(push, context), push),
    ...commits.map((commit) => committedBy(commit, context)),
  ];
  return lists.includes(undefined) ? undefined : (lists as string[][]).flat();
}

/** Whether the effect is a commit of just what is staged now. */
export function commitsIndex(effect: Effect, context: MatchContext): boolean {
  if (!isGit(effect, "commit") || hasOption(effect, "--all") || pathspecs(effect)) return false;
  return !earlier(effect, context).some((each) => ["add", "rm", "mv"].some((command) => isGit(each, command)));
}

/** The files that a commit takes from the index although their working content has changed since they were staged. */
export function stagedThenChanged(effect: Effect, context: MatchContext): string[] {
  if (!commitsIndex(effect, context) || follows(effect, ["stash", "reset", "restore", "checkout", "commit"], context))
    return [];
  const changes = uncommitted(effect, context) ?? [];
  const having = (state: FileState) => changes.filter(({ states }) => states.includes(state)).map(({ path }) => path);
  const staged = new Set(having("staged"));
  return [...new Set(having("modified"))].filter((path) => staged.has(path));
}

export function changedFiles(effect: Effect, context: MatchContext): string[] | undefined {
  if (effect.kind === "finish") return context.history.changedInSession(rootFor(effect, context));
  if (isGit(effect, "commit")) return committedBy(effect, context);
  return isGit(effect, "push") ? pushedBy(effect, context) : uncommitted(effect, context)?.map(({ path }) => path);
}

/** Whether files that match the globs differ, in the sense that suits the effect. Undefined if that can't be read. */
export function anyChanged(globs: string[], effect: Effect, context: MatchContext): boolean | undefined {
  return changedFiles(effect, context)?.some((path) => matchesGlobs(globs, path, basesOf(path, context)));
}
