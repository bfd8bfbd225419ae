import { dirname, resolvePath } from "../../core/paths.ts";
import type { Call } from "../call.ts";
import { quoted } from "../quote.ts";
import { runTasks } from "./enter.ts";
import { COMPUTED, fieldsOf, filled, listOf, shellVariable, stringsOf, type TaskPlan } from "./plan.ts";

const TASKFILES = ["", ".dist"].flatMap((dist) =>
  ["yml", "yaml"].flatMap((extension) => [`Taskfile${dist}.${extension}`, `taskfile${dist}.${extension}`]),
);

type Values = Readonly<Record<string, string>>;

/** A Taskfile, or one that another includes. */
interface Taskfile {
  file: string;
  /** Where its tasks run. */
  folder: string;
  data: Record<string, unknown>;
  values: Values;
  root?: Taskfile;
}

/** Fills in a Go template's variables and their defaults. All branches of a condition are kept. */
function fill(template: string, values: Values): string {
  return filled(template, (expression) => {
    if (/^(if|else|end|range|with)\b|^\/\*/.test(expression)) return " ";
    if (expression === "exeExt") return "";
    const [, name, fallback] = /^\.(\w+)(?: *\| *default +"([^"]*)")?$/.exec(expression) ?? [];
    if (name === undefined) return COMPUTED;
    return (Object.hasOwn(values, name) ? values[name] : undefined) ?? fallback ?? shellVariable(name);
  });
}

/** The values with those of a `vars` or `env` table, each of which may build on the earlier ones. */
function withTable(values: Values, table: unknown): Values {
  const all = { ...values };
  for (const [name, value] of Object.entries(fieldsOf(table))) {
    const [command] = stringsOf(fieldsOf(value).sh);
    if (command !== undefined) all[name] = `$( ${fill(command, all)} )`;
    else all[name] = typeof value === "object" ? COMPUTED : fill(`${value}`, all);
  }
  return all;
}

class TaskRun {
  private readonly plan: TaskPlan;
  /** Variables from the command line, which override a file's own. */
  private readonly given: Values;

  constructor(plan: TaskPlan, given: Values) {
    this.plan = plan;
    this.given = given;
  }

  open(file: string, folder: string, inherited: Values, root?: Taskfile): Taskfile {
    this.plan.spend();
    const data = this.plan.data("yaml", file);
    const own = withTable({ ...inherited, ...this.given, TASKFILE_DIR: dirname(file) }, data.vars);
    return { file, folder, data, values: { ...own, ...this.given }, root };
  }

  run(from: Taskfile, name: string, passed: Values = {}): void {
    if (!this.find(name[0] === ":" ? (from.root ?? from) : from, name.replace(/^:/, ""), passed))
      this.plan.unresolved.push(`no task is called ${name}`);
  }

  private find(taskfile: Taskfile, name: string, passed: Values): boolean {
    const tasks = Object.entries(fieldsOf(taskfile.data.tasks));
    const found = tasks.find(([key, task]) => key === name || stringsOf(fieldsOf(task).aliases).includes(name));
    if (found) {
      const key = JSON.stringify([taskfile.file, taskfile.folder, name, passed]);
      this.plan.task(name, key, () => this.steps(taskfile, found[1], { ...taskfile.values, ...passed, TASK: name }));
      return true;
    }
    const [namespace = "", rest = "default"] = name.split(/:(.*)/s);
    return Object.entries(fieldsOf(taskfile.data.includes)).some(([key, include]) => {
      const { flatten, aliases } = fieldsOf(include);
      const isNamed = key === namespace || stringsOf(aliases).includes(namespace);
      const included = isNamed || flatten ? this.included(taskfile, include) : undefined;
      return included !== undefined && this.find(included, flatten ? name : rest, passed);
    });
  }

  private included(from: Taskfile, include: unknown): Taskfile | undefined {
    const { taskfile = include, dir, vars } = fieldsOf(include);
    const [path, folder] = [taskfile, dir].map((value) =>
      typeof value === "string" ? resolvePath(dirname(from.file), fill(value, from.values)) : undefined,
    );
    const file = path && (this.plan.files.kind(path) === "file" ? path : this.plan.find(path, TASKFILES));
    return file ? this.open(file, folder ?? from.folder, withTable(from.values, vars), from.root ?? from) : undefined;
  }

  private steps(taskfile: Taskfile, definition: unknown, inherited: Values): void {
    const task =
      typeof definition === "string" || Array.isArray(definition) ? { cmds: definition } : fieldsOf(definition);
    const values = withTable(inherited, task.vars);
    const folder = fill(stringsOf(task.dir)[0] ?? ".", values);
    const cwd = folder.includes("$") ? undefined : resolvePath(taskfile.folder, folder);
    const variables = withTable(withTable(values, taskfile.data.env), task.env);
    const names = Object.keys({ ...fieldsOf(taskfile.data.env), ...fieldsOf(task.env) });
    const env = Object.fromEntries(
      names.map((name) => [name, variables[name] ?? ""]).filter(([, value]) => !value?.includes("$")),
    );
    const follow = (item: unknown): void => {
      const { task: name, vars, cmd = item, defer } = fieldsOf(item);
      if (defer !== undefined) follow(defer);
      else if (typeof name === "string") {
        const all = withTable(values, vars);
        const passed = Object.keys(fieldsOf(vars)).map((key) => [key, all[key]]);
        this.run(taskfile, fill(name, values), Object.fromEntries(passed));
      } else if (typeof cmd === "string")
        this.plan.add({ file: taskfile.file, cwd, script: fill(cmd, variables), env });
    };
    for (const need of listOf(task.deps)) follow(typeof need === "string" ? { task: need } : need);
    for (const command of listOf(task.cmds ?? task.cmd)) follow(command);
  }
}

export function task(call: Call): void {
  if (call.has("--dry", "--list", "--list-all", "--summary", "--status", "--init", "--version")) return;
  call.moveTo(call.value("--dir"));
  const words = call.operands.slice(0, call.beforeDashes);
  const names = words.filter((word) => !word.includes("="));
  const given = Object.fromEntries(words.filter((word) => word.includes("=")).map((word) => word.split(/=(.*)/s)));
  const args = call.operands.slice(words.length).map(quoted).join(" ");
  runTasks(call, (plan, cwd) => {
    const file = call.files.path(call.value("--taskfile") ?? "") ?? plan.findAbove(cwd, TASKFILES);
    if (file === undefined) return;
    const run = new TaskRun(plan, { ...given, CLI_ARGS: args });
    const root = run.open(file, dirname(file), { ...call.scope.env, ROOT_DIR: dirname(file), USER_WORKING_DIR: cwd });
    for (const name of names.length > 0 ? names : ["default"]) run.run(root, name);
  });
}
