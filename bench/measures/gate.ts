import { join } from "node:path";
import { count, duration, type Row } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { commitAll, git, settleIndex } from "../setup/checkout.ts";
import { withDaemon } from "../setup/daemon.ts";
import { install } from "../setup/install.ts";
import { bash, payload, requireDenial } from "../setup/payload.ts";
import { type Argv, constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const RULE = "---\nwhen: { run: git commit }\nrequire: { ran: git fsck }\n---\n# Check before commit\n";
const ALLOWED = 1.5;

export async function gate(): Promise<Row[]> {
  return [await gatedCommit(1000, 105), await gatedCommit(100_000, 25)];
}

function fill(sandbox: Sandbox, files: number): void {
  const name = (index: number) => join(sandbox.project, `src/${Math.floor(index / 100)}/${index}.ts`);
  for (let index = 0; index < files; index++) put(name(index), `export const value = ${index % 100};\n`);
  put(join(sandbox.project, "output/constraints/active/gate.md"), RULE);
  commitAll(sandbox);
  for (const index of [1, 200, 999]) put(name(index), "export const changed = true;\n");
}

function gatedCommit(files: number, rounds: number): Promise<Row> {
  return inSandbox((sandbox) => {
    const hookCommand = install(sandbox, projectRules(100));
    fill(sandbox, files);
    const hookOn = (name: string, command: string): Argv => {
      const file = put(join(sandbox.root, name), payload(sandbox, bash(command)).replace(/,"tool_use_id":"[^"]*"/, ""));
      return ["sh", "-c", `exec <"$0"; ${hookCommand}`, file];
    };
    const subjects = {
      status: ["sh", "-c", "git status"] as Argv,
      plain: hookOn("plain", "git log"),
      gated: hookOn("gated", "git commit -m fix"),
    };
    return withDaemon(sandbox, async () => {
      requireDenial("The gate", run(sandbox, subjects.gated));
      run(sandbox, constraints("run", "--", "git", "fsck"));
      git(sandbox, "add", "--all");
      await settleIndex(sandbox);
      if (run(sandbox, subjects.gated) !== "") throw new Error("The gate stopped a checked commit.");
      const { status, plain, gated } = timeInterleaved(sandbox, subjects, Array(rounds).fill(""), 5);
      const ratio = (gated.median - plain.median) / status.median;
      return {
        measure: `A gated commit, ${count(files)} files: its cost beyond a plain hook call`,
        ours: duration(gated.median - plain.median),
        ratio: `${ratio.toFixed(2)}× \`git status\``,
        target: `≤ ${ALLOWED}×`,
        met: ratio <= ALLOWED,
        note: `gated ${duration(gated.median)}, plain ${duration(plain.median)}, \`git status\` ${duration(status.median)}.`,
      };
    });
  });
}
