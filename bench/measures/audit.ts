import { join } from "node:path";
import { duration, type Row } from "../row.ts";
import { commitAll, createCheckout, git, settleIndex } from "../setup/checkout.ts";
import { type Argv, attempt, constraints, inSandbox, put } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const FILES = 500;
const TARGET = 3;
const PATTERNS = ["console\\.log\\(", "\\bdebugger\\b", "\\.only\\(", "@ts-ignore", "\\beval\\("];

const SUBJECTS = {
  node: [process.execPath, "-e", "0"] satisfies Argv,
  diff: ["git", "diff", "base"] satisfies Argv,
  audit: constraints("audit", "--since", "base"),
};

/** Each shape gives a file's text before and after, 200 lines of diff apart. */
const SHAPES: Record<string, (file: number) => [string | undefined, string]> = {
  "new files": (file) => [undefined, source(file, 200, () => false)],
  "edits throughout": (file) => [source(file, 400, () => false), source(file, 400, (line) => line % 20 < 5)],
};

function source(file: number, lines: number, isChanged: (line: number) => boolean): string {
  const line = (_: unknown, at: number) =>
    `export const value${at} = ${isChanged(at) ? "revise" : "compute"}(${file}, "item ${at * file}");\n`;
  return Array.from({ length: lines }, line).join("");
}

export async function audit(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, shape] of Object.entries(SHAPES)) rows.push(await measure(name, shape));
  return rows;
}

function measure(name: string, shape: (typeof SHAPES)[string]): Promise<Row> {
  return inSandbox(async (sandbox) => {
    const write = (path: string, text?: string) => text && put(join(sandbox.project, path), text);
    createCheckout(sandbox);
    for (const [index, pattern] of PATTERNS.entries())
      write(`output/constraints/active/rule-${index}.md`, `---\nwhen: { text: '${pattern}' }\n---\n# Rule ${index}\n`);
    for (const version of [0, 1]) {
      for (let file = 0; file < FILES; file++) write(`src/file-${file}.ts`, shape(file)[version]);
      commitAll(sandbox);
      if (version === 0) git(sandbox, "tag", "base");
    }
    await settleIndex(sandbox);
    const times = timeInterleaved(sandbox, SUBJECTS, Array<string>(16).fill(""), 2);
    write("src/file-1.ts", "debugger;\n");
    if (attempt(sandbox, SUBJECTS.audit).status !== 1) throw new Error("audit passed a change that breaks a rule.");
    const ratio = times.audit.median / times.diff.median;
    return {
      measure: `\`audit --since\`, 100,000 lines: ${name}`,
      ours: duration(times.audit.median),
      ratio: `${ratio.toFixed(1)}× \`git diff\` (${duration(times.diff.median)})`,
      target: `≤ ${TARGET}×`,
      met: ratio <= TARGET,
      note: `Node alone takes ${duration(times.node.median)} to start.`,
    };
  });
}
