/** The jobs that instructions name in words, and that each project has its own commands for. */
export const ROLES = ["test", "lint", "typecheck", "format", "build", "migrate", "deploy", "release", "dev"] as const;
export type TaskRole = (typeof ROLES)[number];

/** How an instruction, in stems, names the jobs that it can require. */
export const ROLE_WORDS: [TaskRole, RegExp][] = [
  ["test", /\btest\b/],
  ["lint", /\b(lint|linter)\b/],
  ["typecheck", /\b(typecheck\w*|type check(er)?)\b/],
  ["format", /\b(format|formatter)\b/],
  ["build", /\b(build|rebuild)\b/],
  ["migrate", /\bmigration\b/],
];

/** A script, target or task that a project defines. */
export interface Task {
  name: string;
  /** How it is run: `pnpm test`, `make lint`. */
  command: string;
  /** The commands that must all succeed for it to, with other tasks by their `command`. */
  steps: string[];
}

/** The names of the tasks that do the whole of a job, the usual one first. */
const TASK_NAMES: Record<TaskRole, RegExp> = {
  test: /^tests?([:_-](all|ci|run|coverage|cov))?$/,
  lint: /^lint([:_-](all|ci|check))?$/,
  typecheck: /^(type[:_-]?check|check[:_-]?types?|tsc|types|mypy)$/,
  format: /^(format|fmt)([:_-]check)?$/,
  build: /^build$/,
  migrate: /^((db|prisma)[:_-])?migrate([:_-](up|deploy))?$/,
  deploy: /^deploy([:_-]\w+)?$/,
  release: /^(release|publish)$/,
  dev: /^(dev|serve)$/,
};

/** Tools that do the whole of a job when they are run like this. */
const TOOLS: Partial<Record<TaskRole, RegExp>> = {
  test: /^(pytest|vitest( run)?|jest|go test \.\/\.\.\.|cargo (test|nextest run)|dotnet test|mvn (test|verify)|gradlew? test|rspec|phpunit|(mix|swift|flutter|bun|deno) test|tox)$/,
  lint: /^(ruff check( \.)?|eslint \.|cargo clippy|golangci-lint run( \.\/\.\.\.)?|biome (check|ci)( \.)?|rubocop)$/,
  typecheck: /^(tsc( --noEmit)?|mypy( \.)?|pyright|cargo check)$/,
  build: /^(go build \.\/\.\.\.|cargo build|dotnet build)$/,
};
const RUNNER = /^(?:(?:npm|pnpm|yarn|bun|mise)(?: run)?|make|just|task|rake) ([\w:-]+)$/;

/** Whether a command that someone ran does the whole of a job. */
export function doesJob(role: TaskRole, command: string): boolean {
  const task = RUNNER.exec(command)?.[1];
  return (task !== undefined && TASK_NAMES[role].test(task)) || TOOLS[role]?.test(command) === true;
}

/** `npm run test` and `npm test` are one command. */
const canonical = (command: string) => command.replace(/^(npm|pnpm|yarn|bun)( run)? /, "npm ");

/** Other commands that can't succeed unless this one does: the tasks that hold it, and a task's only step. */
export function equivalentsOf(command: string, tasks: Task[]): string[] {
  const own = tasks.find((task) => canonical(task.command) === canonical(command));
  const only = own?.steps.length === 1 && /^[\w./ :=-]+$/.test(own.steps[0] ?? "") ? own.steps : [];
  const found = new Map([command, ...only].map((each) => [canonical(each), each]));
  for (const held of found.keys())
    for (const task of tasks)
      if (
        task.steps.some((step) => canonical(step) === held) &&
        !found.has(canonical(task.command)) &&
        !/^(pre|post)|deploy|release|publish/.test(task.name)
      )
        found.set(canonical(task.command), task.command);
  return [...found.values()].slice(1);
}

/** The project's commands for a job: its tasks, or else its toolchain's; and those that its agents really use. */
export function commandsFor(role: TaskRole, tasks: Task[], usual: string[], used: string[]): string[] {
  const named = tasks.filter(({ name }) => TASK_NAMES[role].test(name)).sort((a, b) => a.name.length - b.name.length);
  const own =
    named.length > 0
      ? named.map(({ command }) => command)
      : usual.filter((each) => doesJob(role, each) || (role === "format" && /fmt/.test(each)));
  const isCheck = ROLE_WORDS.some(([each]) => each === role);
  const all = [
    ...own,
    ...(isCheck ? own.flatMap((each) => equivalentsOf(each, tasks)) : []),
    ...used.filter((each) => doesJob(role, each)),
  ];
  return [...new Map(all.toReversed().map((each) => [canonical(each), each])).values()].sort(
    (a, b) => all.indexOf(a) - all.indexOf(b),
  );
}
