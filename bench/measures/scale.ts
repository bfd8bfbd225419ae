import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { count, duration, type Row } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { commitAll, git, settleIndex } from "../setup/checkout.ts";
import { residentMb, withDaemon } from "../setup/daemon.ts";
import { TimedHook } from "../setup/hook-timing.ts";
import { install } from "../setup/install.ts";
import { constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { summarise } from "../setup/timing.ts";

const RULE = "---\nwhen: { run: git commit }\nrequire: { ran: make check }\n---\n# Check before commit\n";
const [SMALL, LARGE] = [1000, 100_000];
const FILES_PER_FOLDER = 20;
const ROUNDS = 40;
const WARM_UP = 5;
const ALLOWED = 1.5;
const LIMIT_MB = 100;

interface Checkout {
  sandbox: Sandbox;
  hook: TimedHook;
}

const sourceFile = ({ project }: Sandbox, index: number) => {
  const folder = Math.floor(index / FILES_PER_FOLDER);
  return join(project, `src/${Math.floor(folder / 50)}/${folder}/${index}.ts`);
};

/** How the cost of knowing what changed grows with the checkout. Both sizes take turns, so they share the machine's load. */
export function scale(): Promise<Row[]> {
  return withCheckout(SMALL, (small) =>
    withCheckout(LARGE, async (large) => {
      const rows = await withDaemon(small.sandbox, () =>
        withDaemon(large.sandbox, ({ pid }) => {
          const rounds = Array.from({ length: ROUNDS }, (_, at) => [round(small, at), round(large, at)] as const);
          return [timeRow(rounds.slice(WARM_UP)), memoryRow(residentMb(large.sandbox, pid))];
        }),
      );
      return [...rows, statusRow(small)];
    }),
  );
}

function withCheckout<T>(files: number, work: (checkout: Checkout) => Promise<T>): Promise<T> {
  return inSandbox(async (sandbox) => {
    const hookCommand = install(sandbox, projectRules(100));
    for (let index = 0; index < files; index++)
      put(sourceFile(sandbox, index), `export const value = ${index % 100};\n`);
    put(join(sandbox.project, "output/constraints/active/gate.md"), RULE);
    git(sandbox, "config", "gc.auto", "0");
    commitAll(sandbox);
    await settleIndex(sandbox);
    return work({ sandbox, hook: new TimedHook(sandbox, hookCommand) });
  });
}

/** The time of the hooks around a command that edits three files, and around the commit that follows its check. */
function round({ sandbox, hook }: Checkout, number: number): { write: number; commit: number } {
  const write = hook.around("make generate", () => {
    for (const index of [1, 200, 999]) put(sourceFile(sandbox, index), `export const round = ${number};\n`);
  });
  hook.around("make check");
  const commit = hook.around("git add -A && git commit -m fix", () => commitAll(sandbox));
  return { write, commit };
}

function timeRow(rounds: (readonly ReturnType<typeof round>[])[]): Row {
  const [small, large] = [0, 1].map((size) => {
    const times = rounds.flatMap((pair) => pair[size] ?? []);
    const median = (of: (time: (typeof times)[number]) => number) => summarise(times.map(of)).median;
    const parts = `${duration(median(({ write }) => write))} and ${duration(median(({ commit }) => commit))}`;
    return { total: median(({ write, commit }) => write + commit), parts };
  });
  const ratio = (large?.total ?? Number.NaN) / (small?.total ?? Number.NaN);
  return {
    measure: `The hooks around a command that writes and a gated commit, ${count(LARGE)} files`,
    ours: duration(large?.total ?? Number.NaN),
    ratio: `${ratio.toFixed(2)}× that on ${count(SMALL)}`,
    target: `≤ ${ALLOWED}×`,
    met: ratio <= ALLOWED,
    note: `the command's and the commit's take ${large?.parts}, against ${small?.parts}.`,
  };
}

function memoryRow(megabytes: number): Row {
  return {
    measure: `Daemon's resident memory, watching ${count(LARGE)} files in ${count(LARGE / FILES_PER_FOLDER)} folders`,
    ours: `${megabytes.toFixed(1)} MB`,
    target: `≤ ${LIMIT_MB} MB`,
    met: megabytes <= LIMIT_MB,
  };
}

/** Counts git's runs through a script that stands before it in the PATH. */
function statusRow({ sandbox, hook }: Checkout): Row {
  run(sandbox, constraints("daemon", "stop"));
  sandbox.env.CONSTRAINT_ENGINE_DAEMON = "off";
  const log = join(sandbox.root, "git.log");
  const realGit = run(sandbox, ["sh", "-c", "command -v git"]).trim();
  chmodSync(put(join(sandbox.root, "bin/git"), `#!/bin/sh\necho "$*" >>'${log}'\nexec '${realGit}' "$@"\n`), 0o755);
  const counts: number[] = [];
  hook.onReply = () => {
    counts.push((existsSync(log) && readFileSync(log, "utf8").match(/\bstatus --porcelain/g)?.length) || 0);
    rmSync(log, { force: true });
  };
  round({ sandbox, hook }, ROUNDS);
  const most = Math.max(...counts);
  return {
    measure: "Runs of `git status` in one hook call, no daemon",
    ours: `at most ${most}`,
    target: "≤ 1",
    met: most <= 1,
    note: `${counts.join(", ")}: before and after a command that writes, a required check and a gated commit.`,
  };
}
