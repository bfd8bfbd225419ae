import { type Effect, type FileEffect, hasOption, isFileEffect, type RunEffect } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { versionsIn } from "../match/text-match.ts";
import { basename, dirname, expandHome, isWithin, join, resolvePath } from "../paths.ts";

/** The hooks that can refuse each of git's commands. */
const HOOKS_OF = new Map([
  ["commit", ["pre-commit", "commit-msg"]],
  ["push", ["pre-push"]],
  ["merge", ["pre-merge-commit", "commit-msg"]],
  ["pull", ["pre-merge-commit", "commit-msg"]],
  ["rebase", ["pre-rebase"]],
  ["am", ["applypatch-msg", "pre-applypatch"]],
]);
const NAMES = [...new Set([...HOOKS_OF.values()].flat())];

/** The variables by which hook managers are told to skip their work. */
const SKIPPING =
  /^((HUSKY|LEFTHOOK)=(0|false)$|(SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=(?!0?$))/;
const MANAGERS = /^(pre-commit|prek|lefthook|husky|overcommit)$/;
const HOOKS_PATH = /^core\.hookspath$/i;
const REMOVES_EXECUTE = /^([ugoa]*(-[rw]*x[rw]*|=[rw]*)|0?[0246][0-7]{2})$/;

interface Hook {
  name: string;
  /** The file that git runs, and the script that Husky's stub there starts. */
  files: string[];
}

function hooksAt(place: string | undefined, facts: Facts): Hook[] {
  return (place === undefined ? [] : (facts.gitHooks?.(place) ?? [])).flatMap((file) => {
    const name = basename(file);
    if (!NAMES.includes(name)) return [];
    if (!dirname(file).endsWith("/.husky/_")) return { name, files: [file] };
    // Husky installs a stub for every hook, whether or not the project has a script for it.
    const script = join(dirname(dirname(file)), name);
    return facts.kind(script) ? { name, files: [file, script] } : [];
  });
}

/** The hooks folder that this one run of git is given, by an option or in its environment. */
function inlineFolder({ args, env }: RunEffect): string | undefined {
  const numbered = Object.keys(env).find((name) => /^GIT_CONFIG_KEY_/.test(name) && HOOKS_PATH.test(env[name] ?? ""));
  if (numbered) return env[numbered.replace("KEY", "VALUE")] ?? "";
  const settings = [
    ...args.filter((arg, at) => args[at - 1] === "-c" || arg.startsWith("--config-env=")),
    env.GIT_CONFIG_PARAMETERS,
  ];
  return /core\.hookspath'?='?([^'\n]*)/i.exec(settings.join("\n"))?.[1];
}

/** The hooks that git would no longer find, were it to look in this folder. */
function missingFrom(folder: string, hooks: Hook[], cwd: string, facts: Facts): Hook[] {
  const path = resolvePath(facts.checkout(cwd) ?? cwd, expandHome(folder, facts.home));
  return hooks.filter(({ name }) => !facts.kind(join(path, name)));
}

function bypassedByConfig(run: RunEffect, cwd: string, facts: Facts): Hook[] {
  const at = run.args.findIndex((arg) => HOOKS_PATH.test(arg));
  const unsets = run.args.some((arg) => /^(--)?unset(-all)?$/.test(arg));
  const folder = unsets ? ".git/hooks" : run.args.slice(at + 1).find((arg) => !arg.startsWith("--"));
  return at < 0 || folder === undefined ? [] : missingFrom(folder, hooksAt(cwd, facts), cwd, facts);
}

function bypassedByGit(run: RunEffect, cwd: string, facts: Facts): Hook[] {
  const command = run.forms[0]?.commands[0]?.[0] ?? "";
  if (command === "config") return bypassedByConfig(run, cwd, facts);
  const names = HOOKS_OF.get(command);
  if (!names || hasOption(run, "--dry-run", "--abort")) return [];
  const hooks = () => hooksAt(cwd, facts).filter(({ name }) => names.includes(name));
  const isSkipped = Object.entries(run.env).some(([name, value]) => SKIPPING.test(`${name}=${value}`));
  if (isSkipped || hasOption(run, "--no-verify")) return hooks();
  const folder = inlineFolder(run);
  return folder === undefined ? [] : missingFrom(folder, hooks(), cwd, facts);
}

const mayBeHook = (path: string) => /(hooks|\/\.husky(\/_)?)$/.test(path) || NAMES.includes(basename(path));

function bypassedByRun(run: RunEffect, facts: Facts): Hook[] {
  const { cwd, names, args } = run;
  if (cwd === undefined || run.elsewhere) return [];
  if (names.includes("git")) return bypassedByGit(run, cwd, facts);
  if (names.some((name) => MANAGERS.test(name)))
    return args.some((arg) => /^(--)?uninstall$/.test(arg)) ? hooksAt(cwd, facts) : [];
  if (!names.includes("chmod") || !args.some((arg) => REMOVES_EXECUTE.test(arg))) return [];
  const paths = [...args, ...(run.forms[0]?.operands.map(({ text }) => text) ?? [])].map((arg) =>
    resolvePath(cwd, arg),
  );
  // Husky runs its scripts through a shell, so only the file that git runs must be executable.
  return paths
    .filter(mayBeHook)
    .flatMap((path) => hooksAt(path, facts).filter(({ files: [file = ""] }) => isWithin(path, file)));
}

/** Whether a script reaches a command that could fail. */
function doesWork(script: string): boolean {
  const lines = script.split("\n").map((line) => line.trim());
  const first = lines.find((line) => !/^(#|$|set -|true$|:$|echo [^|&;]*$|\. .*husky\.sh)/.test(line));
  return first !== undefined && !/^exit( 0)?\b(?! [1-9$])/.test(first);
}

function bypassedByWrite(effect: FileEffect, facts: Facts): Hook[] {
  const { kind, path, change, from } = effect;
  if (kind === "read" || kind === "create" || !mayBeHook(path)) return [];
  if (kind === "edit") {
    if (change?.kind === "append" || (!change && from === undefined) || !NAMES.includes(basename(path))) return [];
    const { before, after } = versionsIn(facts)(effect);
    if (doesWork(after) || (!doesWork(before) && !/^ *exit 0/m.test(after)) || before === after) return [];
  } else if (facts.checkout(path) === path || !(effect.tree || NAMES.includes(basename(path)))) return [];
  return hooksAt(path, facts).filter(({ files }) => files.some((file) => isWithin(path, file)));
}

/** The names of the installed git hooks that the effect keeps from running. Git is asked only once it looks like that. */
export function bypassedHooks(effect: Effect, facts: Facts): string[] {
  const hooks =
    effect.kind === "run" ? bypassedByRun(effect, facts) : isFileEffect(effect) ? bypassedByWrite(effect, facts) : [];
  return [...new Set(hooks.map(({ name }) => name))];
}
