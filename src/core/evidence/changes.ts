import { type Effect, type FileEffect, type FileState, hasOption, isFileEffect, type RunEffect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { hasWildcard, wildcard } from "../match/wildcard.ts";
import { isWithin, resolvePath } from "../paths.ts";
import { rootFor } from "./claims.ts";

interface Change {
  path: string;
  states: FileState[];
}

/** The effects of the same action that come before this one. */
export function earlier(effect: Effect, { analysis: { effects } }: MatchContext): Effect[] {
  const index = effects.indexOf(effects.includes(effect) ? effect : (effect.via as Effect));
  return effects.slice(0, Math.max(index, 0));
}

export function writesAmong(effects: readonly Effect[], root: string): FileEffect[] {
  return effects
    .filter(isFileEffect)
    .filter(
      ({ kind, path, incidental, formats }) => kind !== "read" && !incidental && !formats && isWithin(root, path),
    );
}

export function isGit(effect: Effect, command: string): effect is RunEffect {
  return (
    effect.kind === "run" && effect.names.includes("git") && effect.forms[0]?.commands[0]?.includes(command) === true
  );
}

/** Whether a command's pathspecs include a path; undefined if it has none. */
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
export function follows(effect: Effect, commands: string[], context: MatchContext): boolean {
  const startsBranch = (run: RunEffect) => hasOption(run, "-b", "-c") && run.forms[0]?.operands.length === 0;
  return earlier(effect, context).some((each) =>
    commands.some((command) => isGit(each, command) && !startsBranch(each)),
  );
}

export function uncommitted(effect: Effect, context: MatchContext): Change[] | undefined {
  const root = rootFor(effect, context);
  const written = writesAmong(earlier(effect, context), root).map(
    ({ kind, path }): Change => ({ path, states: [kind === "create" ? "untracked" : "modified"] }),
  );
  return context.history.uncommitted(root)?.concat(written);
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
