import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { duration, type Row } from "../row.ts";
import { git } from "../setup/checkout.ts";
import { type Argv, constraints, put, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const HISTORY = { commits: 200, files: 300, filesInCommit: 6, functions: 150, changedEvery: 12 };
const WORDS = ["debugger", "FIXME", "process.exit", "@ts-ignore", "innerHTML", "localStorage", "XMLHttpRequest"];
const PROGRAMS = ["yarn", "docker", "terraform apply", "git stash", "git add -A", "npm publish", "pip install"];

/** Thirty drafts, of the kinds that agents write from real instruction files. */
const DRAFTS: object[] = [
  ...WORDS.map((text) => ({ when: { write: "*.ts", text } })),
  ...PROGRAMS.map((run) => ({ when: { run } })),
  ...["dist/", "vendor/", "*.lock", "src/gen/"].map((write) => ({ when: { write } })),
  ...["console.log($$$)", "eval($$$)", "$X as any"].map((code) => ({ when: { write: "*.ts", code } })),
  ...["npm test", "npm run lint", "make check", "npm run build"].map((ran) => ({
    when: { run: "git commit" },
    require: { ran },
  })),
  { when: { run: "git commit -m" }, unless: { text: "^(feat|fix|docs|chore)\\b" } },
  { when: { run: "git commit", text: "Co-authored-by" } },
  { when: { run: "git commit", changed: "*.sql" }, require: { changed: "CHANGELOG.md" } },
  { when: { write: "*.ts", removes: "\\bexpect\\(" } },
  { when: { create: "*.js" } },
];

function source(file: number, version: number): string {
  return Array.from({ length: HISTORY.functions }, (_, at) => {
    const factor = at % HISTORY.changedEvery === version % HISTORY.changedEvery ? version : 1;
    return `export function total${file}_${at}(items: Item[]): number {\n  return sum(items.map((item) => item.price * ${factor}));\n}\n`;
  }).join("\n");
}

function createHistory(sandbox: Sandbox): void {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const commit = (version: number, files: number[]) =>
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1.7e9 + version} +0000\n${data(`fix: change ${version}`)}` +
    files.map((file) => `M 100644 inline src/part${file % 20}/file${file}.ts\n${data(source(file, version))}`).join("");
  const upTo = (length: number) => Array.from({ length }, (_, at) => at);
  const changes = upTo(HISTORY.commits).map((at) =>
    commit(
      at + 2,
      upTo(HISTORY.filesInCommit).map((each) => (at * 7 + each * 41) % HISTORY.files),
    ),
  );
  git(sandbox, "init", "--initial-branch=main");
  const input = [commit(1, upTo(HISTORY.files)), ...changes].join("");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: sandbox.project, env: sandbox.env, input });
  git(sandbox, "checkout", "--force", "main");
}

export function historySpeed(sandbox: Sandbox): Row[] {
  createHistory(sandbox);
  const ids = DRAFTS.map((front, at) => {
    put(
      join(sandbox.project, `output/constraints/draft/draft-${at}.md`),
      `---\n${JSON.stringify(front)}\n---\n# Rule\n`,
    );
    return `draft-${at}`;
  });
  const subjects: Record<"ours" | "log", Argv> = {
    ours: constraints("backtest", ...ids),
    log: ["git", "log", "-p", `-${HISTORY.commits}`],
  };
  const { ours, log } = timeInterleaved(sandbox, subjects, Array<string>(6).fill(""), 1);
  return [
    {
      measure: `\`backtest\` of ${ids.length} drafts over ${HISTORY.commits} commits`,
      ours: duration(ours.median),
      ratio: `${(ours.median / log.median).toFixed(1)}× \`git log -p\` (${duration(log.median)})`,
      target: "≤ 3×",
      met: ours.median <= 3 * log.median,
    },
  ];
}
