import { rootFor } from "./claims.ts";
import { basesOf, type Context } from "./context.ts";
import { type Effect, type FileEffect, type FileState, isFileEffect, type RunEffect } from "./effect.ts";
import { matchesGlobs } from "./glob.ts";
import { isWithin, resolvePath } from "./paths.ts";
import { hasWildcard, wildcard } from "./wildcard.ts";

interface Change {
  path: string;
  states: FileState[];
}

/** What the same action does before this effect. */
export function earlier(effect: Effect, { analysis: { effects } }: Context): Effect[] {
  const index = effects.indexOf(effects.includes(effect) ? effect : (effect.via as Effect));
  return effects.slice(0, Math.max(index, 0));
}

export function writesAmong(effects: Effect[], root: string): FileEffect[] {
  return effects
    .filter(isFileEffect)
    .filter(({ kind, path, incidental }) => kind !== "read" && !incidental && isWithin(root, path));
}

export function isGit(effect: Effect, command: string): effect is RunEffect {
  return (
    effect.kind === "run" && effect.names.includes("git") && effect.forms[0]?.commands[0]?.includes(command) === true
  );
}

function has({ forms }: RunEffect, ...names: string[]): boolean {
  return forms[0]?.options.some((option) => option.names.some((name) => names.includes(name))) ?? false;
}

/** Whether a command's pathspecs take in a path; undefined if it has none. */
function pathspecs({ forms, cwd }: RunEffect): ((path: string) => boolean) | undefined {
  const tests = (forms[0]?.operands ?? []).map(({ text }) => {
    if (cwd === undefined || /^[:$]/.test(text)) return () => true;
    const spec = resolvePath(cwd, text);
    return hasWildcard(text) ? wildcard(spec) : (path: string) => isWithin(spec, path);
  });
  return tests.length > 0 ? (path) => tests.some((test) => test(path)) : undefined;
}

function uncommitted(effect: Effect, context: Context): Change[] | undefined {
  const root = rootFor(effect, context);
  const written = writesAmong(earlier(effect, context), root).map(
    ({ kind, path }): Change => ({ path, states: [kind === "create" ? "untracked" : "modified"] }),
  );
  return context.history.uncommitted(root)?.concat(written);
}

function committedBy(commit: RunEffect, context: Context): string[] | undefined {
  const adds = earlier(commit, context).filter((effect) => isGit(effect, "add"));
  const added = ({ path, states }: Change) =>
    adds.some(
      (add) =>
        (pathspecs(add)?.(path) ?? has(add, "--all", "--update")) &&
        !(has(add, "--update") && states.includes("untracked")),
    );
  const only = pathspecs(commit);
  const holds = (change: Change) => {
    const staged = change.states.includes("staged") || added(change);
    if (only)
      return only(change.path) ? staged || change.states.includes("modified") : staged && has(commit, "--include");
    return staged || (has(commit, "--all") && change.states.includes("modified"));
  };
  // `git rm` and `git mv` stage what they do.
  const moved = writesAmong(earlier(commit, context), "/").filter(
    ({ via }) => via && (isGit(via, "rm") || isGit(via, "mv")),
  );
  return uncommitted(commit, context)
    ?.filter(holds)
    .concat(moved.map(({ path }) => ({ path, states: [] })))
    .map(({ path }) => path);
}

function pushedBy(push: RunEffect, context: Context): string[] | undefined {
  const commits = earlier(push, context).filter((effect) => isGit(effect, "commit"));
  const lists = [
    context.history.unpushed(rootFor(push, context), push),
    ...commits.map((commit) => committedBy(commit, context)),
  ];
  return lists.includes(undefined) ? undefined : (lists as string[][]).flat();
}

/** Whether the effect is a commit of just what is staged now. */
export function commitsIndex(effect: Effect, context: Context): boolean {
  if (!isGit(effect, "commit") || has(effect, "--all") || pathspecs(effect)) return false;
  return !earlier(effect, context).some((each) => ["add", "rm", "mv"].some((command) => isGit(each, command)));
}

export function changedFiles(effect: Effect, context: Context): string[] | undefined {
  if (effect.kind === "finish") return context.history.changedInSession(rootFor(effect, context));
  if (isGit(effect, "commit")) return committedBy(effect, context);
  return isGit(effect, "push") ? pushedBy(effect, context) : uncommitted(effect, context)?.map(({ path }) => path);
}

/** Whether files that match the globs differ, in the sense that suits the effect. Undefined if that can't be read. */
export function anyChanged(globs: string[], effect: Effect, context: Context): boolean | undefined {
  return changedFiles(effect, context)?.some((path) => matchesGlobs(globs, path, basesOf(path, context)));
}
