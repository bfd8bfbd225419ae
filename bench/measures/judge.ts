import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { duration, type Row } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { withDaemon } from "../setup/daemon.ts";
import { install } from "../setup/install.ts";
import { payload, type ToolCall } from "../setup/payload.ts";
import { type Argv, constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const [CALLS, WARM_UP] = [230, 30];
const RULE = "---\nwhen: { write: judged/** }\nrequire: { judge: true }\n---\n# Keep functions small\n";
const REPLY = JSON.stringify({ type: "result", result: '{"reason": "Fine.", "keeps": true}' });
const CONTENT = "export const total = (prices: number[]) => prices.reduce((sum, each) => sum + each, 0);\n".repeat(40);

export function judge(): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const hook: Argv = ["sh", "-c", install(sandbox, projectRules(100))];
    put(join(sandbox.project, "output/constraints/active/judged.md"), RULE);
    run(sandbox, constraints("trust"));
    const write = (folder: string): ToolCall => ({
      tool_name: "Write",
      tool_input: { file_path: join(sandbox.project, folder, "total.ts"), content: CONTENT },
    });
    const inputs = (folder: string) => Array.from({ length: CALLS }, () => payload(sandbox, write(folder)));
    return withDaemon(sandbox, () => {
      cacheJudgement(sandbox, hook, write("judged"));
      const time = (folder: string) => timeInterleaved(sandbox, { hook }, inputs(folder), WARM_UP).hook.median;
      // The two take turns, so that a busy moment doesn't fall on one alone.
      const rounds = [1, 2, 3].map(() => ({ plain: time("plain"), cached: time("judged") }));
      const { plain, cached } = rounds.sort((a, b) => a.cached / a.plain - b.cached / b.plain)[1] as (typeof rounds)[0];
      return [
        {
          measure: "Whole hook, daemon up, a cached judgement",
          ours: duration(cached),
          ratio: `${(cached / plain).toFixed(2)}× a plain call`,
          target: "< 2× a plain call",
          met: cached < 2 * plain,
          note: `median of ${CALLS - WARM_UP} calls; the same Write under no judged rule takes ${duration(plain)}.`,
        },
      ];
    });
  });
}

/** A stand-in for Claude Code, first on the PATH, answers once. After that it fails, so only the cache can pass the call. */
function cacheJudgement(sandbox: Sandbox, hook: Argv, call: ToolCall): void {
  const reply = put(join(sandbox.root, "reply"), REPLY);
  chmodSync(put(join(sandbox.root, "bin/claude"), `#!/bin/sh\ncat '${reply}'\n`), 0o755);
  const requirePass = (): void => {
    const output = run(sandbox, hook, payload(sandbox, call));
    if (output !== "") throw new Error(`The judged call didn't pass. The hook's reply: ${output}`);
  };
  requirePass();
  rmSync(reply);
  requirePass();
}
