import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolderOf } from "../../src/project/own-folders.ts";
import { type Row, tenfoldRow } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { commitAll, git, settleIndex } from "../setup/checkout.ts";
import { withDaemon } from "../setup/daemon.ts";
import { medianOf, TimedHook, timeOf } from "../setup/hook-timing.ts";
import { install } from "../setup/install.ts";
import { bash } from "../setup/payload.ts";
import { constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";

const EDITED = [20, 200, 2_000];
const CALLS = [200, 2_000, 20_000];
const UNTRACKED = [600, 6_000, 60_000];
const GATE = "---\nwhen: { run: git commit }\nrequire: { ran: make check }\n---\n# Check before commit\n";

/** Each measure's time at one size. */
type Times = Record<string, number>;

const sourceFile = ({ project }: Sandbox, at: number) => join(project, `src/${Math.floor(at / 50)}/${at}.ts`);
const timeCommand = (sandbox: Sandbox, ...args: string[]) => timeOf(() => run(sandbox, constraints(...args)));

function rowsOf(sizes: number[], timesAt: (size: number) => Times): Row[] {
  const all = sizes.map(timesAt);
  const timesOf = (measure: string) => all.map((times) => times[measure] ?? Number.NaN);
  return Object.keys(all[0] ?? {}).map((measure) => tenfoldRow(measure, sizes, timesOf(measure)));
}

/** A call edits committed files, and is then shown and undone. */
function timeUndo(sandbox: Sandbox, hook: TimedHook, files: number): Times {
  const hooks = hook.around("npm run codemod", () => {
    for (let at = 0; at < files; at++) appendFileSync(sourceFile(sandbox, at), "export default {};\n");
  });
  const [{ id }] = JSON.parse(run(sandbox, constraints("changes", "--json", "--limit", "1")));
  const times = {
    "The hooks around a call, by the files that it edits": hooks,
    "`changes ID`, by files": timeCommand(sandbox, "changes", id),
    "`undo`, by files": timeCommand(sandbox, "undo"),
  };
  git(sandbox, "diff", "--exit-code");
  return times;
}

/** The record is filled with copies of a real call's line, under new ids. */
function timeRecord(sandbox: Sandbox, hook: TimedHook, calls: number): Times {
  hook.around("npm run generate", () => {
    for (const at of [1, 2, 3]) appendFileSync(sourceFile(sandbox, at), `export const calls = ${calls};\n`);
  });
  const store = join(stateFolderOf(sandbox.env), "undo");
  const logs = readdirSync(store, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
  const log = join(store, logs.sort().at(-1) ?? "");
  const last = JSON.parse(readFileSync(log, "utf8").split("\n").at(-1) ?? "");
  const lineOf = (_: unknown, at: number) => `\n${JSON.stringify({ ...last, id: at.toString(16).padStart(8, "0") })}`;
  writeFileSync(log, Array.from({ length: calls }, lineOf).join(""));
  return {
    "`changes`, by the calls of a week": medianOf(() => timeCommand(sandbox, "changes")),
    "`undo --dry-run`, by the calls of a week": medianOf(() => timeCommand(sandbox, "undo", "--dry-run")),
    "The hooks around a call that deletes a person's notes, by the calls of a week": medianOf((round) => {
      const notes = put(join(sandbox.project, "notes.md"), `Ask about invoice ${calls + round}\n`);
      return hook.around("npm run clean", () => rmSync(notes));
    }),
  };
}

function timeGatedCommit(sandbox: Sandbox, hook: TimedHook, files: number): Times {
  for (let at = 0; at < files; at++)
    put(join(sandbox.project, `samples/${files}/${Math.floor(at / 100)}/${at}.json`), `{ "sample": ${at} }\n`);
  const time = medianOf((round) => {
    put(sourceFile(sandbox, 0), `export const round = ${files + round};\n`);
    hook.requireDenial(bash("git commit -am fix"));
    return hook.around("make check") + hook.around("git commit -am fix", () => git(sandbox, "commit", "-am", "fix"));
  });
  run(sandbox, ["rm", "-r", "samples"]);
  return { "The hooks around a check and a gated commit, by untracked files": time };
}

/** What it costs to keep, show and undo changes, as they grow. */
export function changes(): Promise<Row[]> {
  return inSandbox(async (sandbox) => {
    const hook = new TimedHook(sandbox, install(sandbox, projectRules(100)));
    put(join(sandbox.project, "output/constraints/active/gate.md"), GATE);
    for (let at = 0; at < Math.max(...EDITED); at++)
      put(sourceFile(sandbox, at), `export const value = ${at};\n`.repeat(100));
    commitAll(sandbox);
    await settleIndex(sandbox);
    return withDaemon(sandbox, () => {
      // The first run of a command compiles it.
      timeUndo(sandbox, hook, 1);
      return [
        ...rowsOf(EDITED, (files) => timeUndo(sandbox, hook, files)),
        ...rowsOf(CALLS, (calls) => timeRecord(sandbox, hook, calls)),
        ...rowsOf(UNTRACKED, (files) => timeGatedCommit(sandbox, hook, files)),
      ];
    });
  });
}
