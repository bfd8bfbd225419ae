import { wildcard } from "../../core/match/wildcard.ts";
import { ancestors, join, resolvePath } from "../../core/paths.ts";
import type { Call } from "../call.ts";
import { quoted } from "../quote.ts";
import { runTasks } from "./enter.ts";
import {
  COMPUTED,
  fieldsOf,
  filled,
  listOf,
  shellVariable,
  stringsOf,
  type TaskDefinition,
  type TaskPlan,
  withArguments,
  wordsOf,
} from "./plan.ts";

export const MISE_FILES = [
  "mise.toml",
  ".mise.toml",
  "mise/config.toml",
  ".mise/config.toml",
  ".config/mise.toml",
  ".config/mise/config.toml",
];
const TASK_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

/** The tasks in a mise configuration. */
export function miseTasks(config: unknown): TaskDefinition[] {
  return Object.entries(fieldsOf(fieldsOf(config).tasks)).map(([name, task]) => ({
    name,
    needs: stringsOf(fieldsOf(task).depends),
    lines: stringsOf(fieldsOf(task).run ?? task),
  }));
}

/** One configuration file, and the folder that it is for. */
interface MiseConfig {
  file: string;
  root: string;
  data: Record<string, unknown>;
}

function textValues(table: unknown): Record<string, string> {
  const entries = Object.entries(fieldsOf(table));
  return Object.fromEntries(
    entries.flatMap(([name, value]) =>
      typeof value !== "object" && /^[^{$]*$/.test(`${value}`) ? [[name, `${value}`]] : [],
    ),
  );
}

class MiseRun {
  private readonly plan: TaskPlan;
  private readonly cwd: string;
  /** The nearest comes first, and overrides the others. */
  private readonly configs: MiseConfig[];

  constructor(plan: TaskPlan, cwd: string) {
    this.plan = plan;
    this.cwd = cwd;
    this.configs = [...ancestors(cwd)].flatMap((root) =>
      ["mise.local.toml", ...MISE_FILES]
        .flatMap((name) => plan.find(root, [name]) ?? [])
        .map((file) => ({ file, root, data: plan.data("toml", file) })),
    );
  }

  run([pattern = "default", ...args]: string[]): void {
    const found = new Set<string>();
    for (const config of this.configs)
      for (const definition of miseTasks(config.data)) {
        const { name } = definition;
        const task = fieldsOf(fieldsOf(config.data.tasks)[name]);
        if (found.has(name) || !(wildcard(pattern)(name) || stringsOf(task.alias).includes(pattern))) continue;
        found.add(name);
        this.plan.task(name, `${name} ${args}`, () => this.steps(definition, task, config, args));
      }
    for (const root of ancestors(this.cwd))
      for (const folder of TASK_FOLDERS)
        for (const [name, file] of this.scriptsIn(join(root, folder), [])) {
          if (found.has(name) || ![name, name.replace(/\.\w+$/, "")].some(wildcard(pattern))) continue;
          found.add(name);
          this.plan.task(name, `${name} ${args}`, () => this.script(file, root, args));
        }
    if (found.size === 0) this.plan.unresolved.push(`no task is called ${pattern}`);
  }

  /** The scripts in a task folder, each with its name as a task. */
  private scriptsIn(folder: string, above: string[]): [name: string, file: string][] {
    const { files } = this.plan;
    return files.names(folder).flatMap((name): [string, string][] => {
      const path = join(folder, name);
      this.plan.spend();
      if (files.kind(path) === "folder") return this.scriptsIn(path, [...above, name]);
      return [[(name === "_default" ? above : [...above, name]).join(":"), path]];
    });
  }

  /** A script names its prerequisites in a comment. */
  private script(file: string, cwd: string, args: string[]): void {
    const depends = /^# ?\[?MISE\]? +depends *= *\[(.*)\]/m.exec(this.plan.text(file))?.[1] ?? "";
    for (const [, need = ""] of depends.matchAll(/["']([^"']+)["']/g)) this.run(wordsOf(need));
    this.plan.add({ file, cwd, script: withArguments(quoted(file), args) });
  }

  private steps({ lines }: TaskDefinition, task: Record<string, unknown>, config: MiseConfig, args: string[]): void {
    const { file, root, data } = config;
    const env = { ...textValues(data.env), ...textValues(task.env) };
    const values = new Map([
      ["config_root", root],
      ["cwd", this.cwd],
      ...Object.entries(textValues(data.vars)).map(([name, value]) => [`vars.${name}`, value] as const),
    ]);
    const fill = (text: string) =>
      filled(text, (name) => values.get(name) ?? (/^env\.\w+$/.test(name) ? shellVariable(name.slice(4)) : COMPUTED));
    const runOthers = (items: unknown) => {
      for (const item of listOf(items))
        for (const call of stringsOf(fieldsOf(item).task ?? fieldsOf(item).tasks ?? item)) this.run(wordsOf(call));
    };
    runOthers(task.depends);
    runOthers(listOf(task.run).filter((item) => typeof item === "object"));
    const folder = fill(stringsOf(task.dir)[0] ?? ".");
    const cwd = folder.includes("$") ? undefined : resolvePath(root, folder);
    const scripts = [...lines, ...stringsOf(task.file).map((path) => quoted(resolvePath(root, path)))];
    for (const [index, text] of scripts.entries()) {
      const shebang = /^\s*#!.*/.exec(text)?.[0];
      if (!/sh\b/.test(shebang ?? stringsOf(task.shell)[0] ?? "sh")) continue;
      // Arguments go to the end of the last command, unless the task reads them itself.
      const appends = index === scripts.length - 1 && !shebang && !task.usage && !text.includes("{{");
      this.plan.add({ file, cwd, script: withArguments(fill(text), appends ? args : []), env, args });
    }
    runOthers(task.depends_post);
  }
}

const OWN_COMMANDS = new Set(
  wordsOf(`activate cache completion config current doctor env exec fmt generate help i install latest link list lock ls
  ls-remote outdated plugins prune registry reshim search self-update set settings shell sync tasks trust u uninstall
  unset unuse up upgrade use version watch where which x`),
);

/** Follows `mise run NAME`, and `mise NAME`, which is short for it. */
export function miseRun(call: Call): void {
  const [first, second] = call.operands;
  const skipped = /^tasks?$/.test(first ?? "") && second === "run" ? 2 : first === "run" || first === "r" ? 1 : 0;
  if (first === undefined || (skipped === 0 && OWN_COMMANDS.has(first)) || call.has("--dry-run")) return;
  const name = call.operands[skipped];
  const calls: string[][] = [[]];
  for (const word of name === undefined ? [] : call.args.slice(call.args.indexOf(name)))
    if (word === ":::") calls.push([]);
    else if (word !== "--") calls.at(-1)?.push(word);
  runTasks(call, (plan, cwd) => {
    const run = new MiseRun(plan, cwd);
    for (const words of calls) run.run(words);
  });
}
