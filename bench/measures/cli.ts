import { count, duration, type Row } from "../row.ts";
import { FORBIDDEN_COMMAND, projectRules } from "../rules/project.ts";
import { install } from "../setup/install.ts";
import { type Argv, attempt, constraints, inSandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const SUBJECTS = {
  node: [process.execPath, "-e", "0"] satisfies Argv,
  check: constraints("check", "git commit -m 'Fix the parser'"),
  status: constraints("status"),
  list: constraints("list"),
  violations: constraints("violations"),
  test: constraints("test"),
};

export async function cli(): Promise<Row[]> {
  return [...(await withRules(100)), ...(await withRules(1000))];
}

function withRules(rules: number): Promise<Row[]> {
  return inSandbox((sandbox) => {
    install(sandbox, projectRules(rules));
    // This also gives `status` and `violations` a store to read.
    const { status } = attempt(sandbox, constraints("check", FORBIDDEN_COMMAND));
    if (status !== 1) throw new Error(`check ended with ${status} on a forbidden command, not 1.`);
    const { node, ...commands } = timeInterleaved(sandbox, SUBJECTS, Array<string>(8).fill(""), 1);
    return Object.entries(commands).map(([name, { median }]) => ({
      measure: `\`constraints ${name}\`, ${count(rules)} rules`,
      ours: duration(median),
      ratio: `${(median / node.median).toFixed(1)}× \`node -e 0\` (${duration(node.median)})`,
    }));
  });
}
