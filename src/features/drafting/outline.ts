import { existsSync } from "node:fs";
import { join } from "node:path";
import { cached, memo } from "../../core/memo.ts";
import { attempt } from "../../facts/disk.ts";
import { readText } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { JUSTFILES } from "../../shell/tasks/just.ts";
import { justRecipes } from "../../shell/tasks/justfile.ts";
import { MAKEFILES } from "../../shell/tasks/make.ts";
import { makeTargets } from "../../shell/tasks/makefile.ts";
import { MISE_FILES, miseTasks } from "../../shell/tasks/mise.ts";
import { packageScripts } from "../../shell/tasks/package-scripts.ts";
import type { TaskDefinition } from "../../shell/tasks/plan.ts";
import type { ProjectOutline } from "./propose/index.ts";
import { commandsFor, equivalentsOf, type Task, type TaskRole } from "./roles.ts";

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const RUNNERS: [
  files: string[],
  runner: string,
  read: (text: string) => TaskDefinition[] | Promise<TaskDefinition[]>,
][] = [
  // The placeholder that `npm init` writes tests nothing.
  [
    ["package.json"],
    "npm run",
    (text) => packageScripts(text).filter(({ lines }) => !lines[0]?.includes("no test specified")),
  ],
  [MAKEFILES, "make", makeTargets],
  [JUSTFILES, "just", justRecipes],
  [MISE_FILES, "mise run", async (text) => miseTasks((await import("smol-toml")).parse(text))],
];
/** What a toolchain runs with no task defined: each command, if the file is there and holds the word. */
const TOOLCHAINS: [file: string, word: string, commands: string[]][] = [
  ["Cargo.toml", "", ["cargo test", "cargo clippy", "cargo check", "cargo fmt", "cargo build"]],
  ["go.mod", "", ["go test ./...", "go build ./..."]],
  [".golangci.yml", "", ["golangci-lint run"]],
  [".golangci.yaml", "", ["golangci-lint run"]],
  ["pyproject.toml", "pytest", ["pytest"]],
  ["pyproject.toml", "ruff", ["ruff check"]],
  ["pyproject.toml", "mypy", ["mypy"]],
  ["pyproject.toml", "pyright", ["pyright"]],
  ["pytest.ini", "", ["pytest"]],
  ["requirements.txt", "pytest", ["pytest"]],
  ["tsconfig.json", "", ["tsc --noEmit"]],
  ["pom.xml", "", ["mvn test"]],
  ["gradlew", "", ["gradlew test"]],
  ["mix.exs", "", ["mix test"]],
  [".rspec", "", ["rspec"]],
];

/** The commands of a line that must succeed for it to. */
function stepsIn(line: string): string[] {
  return /[;|]|&(?!&)/.test(line.replaceAll("&&", "")) ? [line] : line.split(/\s*&&\s*/);
}

async function tasksIn(folder: string, root: string): Promise<Task[]> {
  const textOf = (name: string) => attempt(() => readText(join(folder, name)));
  const locked = Object.entries(LOCKFILES).find(([name]) =>
    [folder, root].some((each) => existsSync(join(each, name))),
  )?.[1];
  const manager = /"packageManager"\s*:\s*"(pnpm|yarn|bun)@/.exec(textOf("package.json") ?? "")?.[1] ?? locked ?? "npm";
  const tasks: Task[] = [];
  for (const [files, runner, read] of RUNNERS) {
    const text = files.map(textOf).find((each) => each !== undefined);
    // `bun test` is Bun's own runner, not the script.
    const commandOf = (name: string) =>
      `${runner.replace("npm", manager)} ${name}`.replace(/^(npm|pnpm|yarn) run test$/, "$1 test");
    // A file that can't be read defines no task, and the instructions that need one say so.
    const definitions = text === undefined ? [] : await (async () => read(text))().catch(() => []);
    for (const { name, needs, lines } of definitions)
      tasks.push({ name, command: commandOf(name), steps: [...needs.map(commandOf), ...lines.flatMap(stepsIn)] });
  }
  return tasks;
}

const known = memo((_: Project) => new Map<string, Promise<ProjectOutline>>());

/** What the proposer may know of a folder of the project. Nothing is run. `used` are commands from past sessions. */
export function outlineOf(project: Project, folder: string, used: string[]): Promise<ProjectOutline> {
  const { root } = project;
  return cached(known(project), `${folder}\0${used}`, async (): Promise<ProjectOutline> => {
    const tasks = await tasksIn(join(root, folder), root);
    const usual = TOOLCHAINS.flatMap(([file, word, commands]) =>
      attempt(() => readText(join(root, folder, file)))?.includes(word) ? commands : [],
    );
    const roles = new Map<TaskRole, string[]>();
    return {
      folder,
      exists: (path) => existsSync(join(root, path)),
      commandsFor: (role) => cached(roles, role, () => commandsFor(role, tasks, usual, folder ? [] : used)),
      equivalentsOf: (command) => equivalentsOf(command, tasks),
    };
  });
}
