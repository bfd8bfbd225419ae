import { parse } from "jsonc-parser";
import type { Action } from "../../core/action.ts";
import { join, resolvePath } from "../../core/paths.ts";
import { readIfThere } from "../../files/text.ts";
import { type Fields, fieldsOf, optional, required } from "../payload.ts";
import { shell, singleQuoted } from "../tools.ts";

// Turns a VS Code task, with the tasks that it depends on, into the command line that does the same.

const PLATFORM = { darwin: "osx", win32: "windows" }[process.platform as string] ?? "linux";

const listOf = (value: unknown): unknown[] => [value ?? []].flat();
/** A command or an argument may be a list, or an object that says how to quote it. */
const textOf = (value: unknown) => listOf(fieldsOf(value).value ?? value).join(" ");
const nameOf = (task: Fields) => textOf(task.label ?? task.script ?? task.command);

/** A task takes what it lacks from the top of the file, and each may have settings for one platform. */
function withDefaults(task: Fields, file: Fields): Fields {
  const layers = [file, fieldsOf(file[PLATFORM]), task, fieldsOf(task[PLATFORM])];
  return Object.assign({}, ...layers, {
    options: Object.assign({}, ...layers.map(({ options }) => fieldsOf(options))),
  });
}

/** Only the editor knows the value of a variable such as `${file}`, so it becomes an unknown variable of the shell. */
function filled(text: string, folder: string): string {
  return text.replace(/\$\{(workspaceFolder|workspaceRoot|cwd)\}|\$\{env:(\w+)\}|\$\{[a-z][^}]*\}/g, (_, root, name) =>
    root ? folder : `$\{${name ?? "EDITOR_VALUE"}}`,
  );
}

function commandOf(task: Fields, folder: string): string {
  const type = optional(task, "type") ?? "shell";
  const word = (value: unknown) => {
    const text = filled(textOf(value), folder);
    return (type === "shell" ? /\s/ : /[^\w./:=@${}-]/).test(text) ? singleQuoted(text) : text;
  };
  const args = listOf(task.args).map(word);
  if (type === "npm") return task.script === "install" ? "npm install" : `npm run ${word(task.script)}`;
  // The other types that extensions add, such as `cargo` and `gulp`, are named after their program.
  if (type !== "shell" && type !== "process") return [type, textOf(task.command ?? task.task), ...args].join(" ");
  return [type === "shell" ? filled(textOf(task.command), folder) : word(task.command), ...args].join(" ").trim();
}

function lineOf(first: Fields, folder: string, file: Fields): string {
  const order = new Set<Fields>();
  const seen = new Set<Fields>();
  const add = (task: Fields | undefined) => {
    if (!task || seen.has(task)) return;
    seen.add(task);
    for (const each of listOf(task.dependsOn)) add(typeof each === "string" ? find(file, each) : fieldsOf(each));
    order.add(task);
  };
  add(first);
  let current = folder;
  const lines = [...order].flatMap((each) => {
    const task = withDefaults(each, file);
    const { cwd = task.path, env } = fieldsOf(task.options);
    const command = commandOf(task, folder);
    if (!command) return [];
    const place = resolvePath(folder, filled(textOf(cwd), folder) || ".");
    const moves = place === current ? [] : [`cd ${singleQuoted(place)}`];
    current = place;
    const variables = Object.entries(fieldsOf(env)).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
    return [...moves, ...variables.map(([name, value]) => `export ${name}=${singleQuoted(textOf(value))}`), command];
  });
  return lines.join("\n");
}

/** An id is a label, or a type with a label or with the task's place among those that the agent is shown. */
function find(file: Fields, id: string): Fields | undefined {
  const tasks = listOf(file.tasks).map(fieldsOf);
  const [, type, name = id] = /^(\S+): (.*)/s.exec(id) ?? [];
  const shown = tasks.filter((task) => task.type && !task.hide);
  const [script, path] = name.split(" - ");
  return (
    tasks.find((task) => nameOf(task) === id) ??
    tasks.find((task) => nameOf(task) === name && (task.type ?? type) === type) ??
    shown.find((task, index) => id === `${task.type}: ${index}`) ??
    // The editor offers each script of a package.json as a task.
    (type === "npm" ? { type, script, path } : undefined)
  );
}

function actionOf(input: Fields, cwd: string, pick: (file: Fields) => Fields | undefined): Action | undefined {
  const folder = resolvePath(cwd, optional(input, "workspaceFolder") ?? ".");
  const file = fieldsOf(parse(readIfThere(join(folder, ".vscode/tasks.json"))));
  const task = pick(file);
  const command = task && lineOf(task, folder, file);
  return command ? shell({ command }, task.isBackground === true) : undefined;
}

/** Undefined for a task that tasks.json doesn't describe. */
export const savedTask = (input: Fields, cwd: string) =>
  actionOf(input, cwd, (file) => find(file, required(input, "id")));

export const newTask = (input: Fields, cwd: string) => actionOf(input, cwd, () => fieldsOf(input.task));
