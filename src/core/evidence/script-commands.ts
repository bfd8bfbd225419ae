import { isFileEffect, type RunEffect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { matchesRun } from "../match/run-match.ts";
import { memoText } from "../memo.ts";
import { ancestors, isWithin, join } from "../paths.ts";
import type { Condition, Requirement } from "../rule/constraint.ts";

const RUNS_SCRIPT = /^(?:(?:npm|pnpm|yarn|bun) run |(?:pnpm|yarn) |npm (?=test$))([\w:.-]+)$/;
/** One command of plain words, which reads the same to a shell and as a rule's pattern. */
const PLAIN = /^[\w@./:=, -]+$/;

const scriptsIn = memoText((text): Record<string, unknown> => {
  try {
    return Object(JSON.parse(text).scripts);
  } catch {
    return {};
  }
});

const MISE_FILES = ["mise.toml", ".mise.toml", "mise.local.toml", ".mise", "mise", "mise-tasks", ".config"];

/** Whether the pattern's task is looked up from the run's folder, found in the one above, and run there. */
export function findsTaskAbove(pattern: string, run: RunEffect, folder: string, context: MatchContext): boolean {
  const { facts, analysis } = context;
  const { cwd } = run;
  if (cwd === undefined || cwd !== run.startedIn || !isWithin(folder, cwd)) return false;
  const between = [...ancestors(cwd)].filter((each) => each !== folder && isWithin(folder, each));
  const isWritten = (path: string) =>
    analysis.effects.some((effect) => isFileEffect(effect) && effect.kind !== "read" && isWithin(path, effect.path));
  const hasNone = (names: string[]) =>
    between.every((each) => !isWritten(each) && names.every((name) => facts.kind(join(each, name)) === undefined));
  const script = RUNS_SCRIPT.exec(pattern)?.[1];
  if (script !== undefined)
    return (
      script in scriptsIn(facts.text(join(folder, "package.json")) ?? "") && hasNone(["package.json", "node_modules"])
    );
  // A mise task can ask to run in the caller's folder.
  const usesCwd = () => MISE_FILES.some((name) => /\bcwd\b/.test(facts.text(join(folder, name)) ?? ""));
  return /^mise run [\w:.-]+$/.test(pattern) && hasNone(MISE_FILES) && !usesCwd();
}

/** The command that a pattern's package.json script consists of, such as `vitest run` for `npm test`. */
export function scriptCommand(pattern: string, folder: string, { facts, analysis }: MatchContext): string | undefined {
  const name = RUNS_SCRIPT.exec(pattern)?.[1];
  if (name === undefined) return undefined;
  const file = join(folder, "package.json");
  const scripts = scriptsIn(facts.text(file) ?? "");
  const command = scripts[name];
  if (typeof command !== "string" || !PLAIN.test(command.trim())) return undefined;
  // The package manager would run these too.
  if (scripts[`pre${name}`] || scripts[`post${name}`]) return undefined;
  const isRewritten = analysis.effects.some(
    (effect) => isFileEffect(effect) && effect.kind !== "read" && isWithin(effect.path, file),
  );
  return isRewritten ? undefined : command.trim();
}

/** The commands that a requirement's scripts consist of, as a condition that an action can be tried against. */
export function scriptRunsOf({ ran = [] }: Requirement, context: MatchContext): { when: Condition[] } {
  const { root } = context.history;
  const run = ran.flatMap((each) =>
    each.any.flatMap((pattern) => scriptCommand(pattern, join(root, each.in ?? "."), context) ?? []),
  );
  return { when: [{ run }] };
}

/** A program of the same name in some other folder isn't the one that the script would find. */
export function runsScriptCommand(command: string, run: RunEffect, context: MatchContext): boolean {
  const isFound = !run.path || run.path.includes("/node_modules/.bin/") || command.split(" ").includes(run.program);
  return isFound && matchesRun([command], run, context);
}
