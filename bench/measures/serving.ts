import { readFileSync } from "node:fs";
import { join } from "node:path";
import { quoted } from "../../src/shell/quote.ts";
import { duration, FEW, growthRow, MANY, type Row } from "../row.ts";
import { FORBIDDEN_COMMAND, projectRules } from "../rules/project.ts";
import { withDaemon } from "../setup/daemon.ts";
import { seedHistory } from "../setup/history.ts";
import { install } from "../setup/install.ts";
import { type TimeTool, withMcp } from "../setup/mcp.ts";
import { bash, payload } from "../setup/payload.ts";
import { type Argv, constraints, inSandbox, run, type Sandbox } from "../setup/sandbox.ts";
import { summarise, timeInterleaved } from "../setup/timing.ts";

const RULES = 100;
const ROUNDS = 20;
const WARM_UP = 5;
const SOURCE = "export const total = items.reduce((sum, item) => sum + item.price, 0);\n";

const CALLS: Record<string, (round: number) => [tool: string, input: Record<string, unknown>]> = {
  "`check_constraints`, a forbidden command": () => [
    "check_constraints",
    { content: FORBIDDEN_COMMAND, type: "action" },
  ],
  "`check_constraints`, 1 MB of code": () => [
    "check_constraints",
    { content: SOURCE.repeat(14_000), filePath: "src/big.ts" },
  ],
  "`get_constraint_status`": () => ["get_constraint_status", {}],
  "`get_violation_history`": () => ["get_violation_history", {}],
  "`update_constraints`": (round) => [
    "update_constraints",
    { constraints: [{ id: `no-call-${round}`, pattern: `call${round}\\(`, message: "Use its successor" }] },
  ],
};

export function serving(): Promise<Row[]> {
  return withHistory(FEW, (few) =>
    withHistory(MANY, async (many) => [...statusLine(few, many), ...(await mcp(few, many))]),
  );
}

interface Project extends Sandbox {
  hookCommand: string;
}

function withHistory<Result>(events: number, work: (project: Project) => Promise<Result>): Promise<Result> {
  return inSandbox(async (sandbox) => {
    const hookCommand = install(sandbox, projectRules(RULES));
    run(sandbox, constraints("statusline", "install"));
    await seedHistory(sandbox, events);
    return withDaemon(sandbox, () => work({ ...sandbox, hookCommand }));
  });
}

function lineCommand(sandbox: Sandbox): string {
  const settings = JSON.parse(readFileSync(join(sandbox.project, ".claude/settings.local.json"), "utf8"));
  const shown = run(sandbox, ["sh", "-c", settings.statusLine.command]);
  if (!/\d%/.test(shown)) throw new Error(`The status line shows no score: ${shown}`);
  return settings.statusLine.command;
}

function statusLine(few: Project, many: Project): Row[] {
  const measure = (name: string, commandIn: (project: Project) => string, inputIn: (project: Project) => string) => {
    const shell = (each: Project): Argv => {
      const variables = [`HOME=${each.env.HOME}`, `CLAUDE_PROJECT_DIR=${each.project}`];
      return ["env", ...variables, "sh", "-c", commandIn(each)];
    };
    const inputs = (each: Project) => Array.from({ length: ROUNDS }, () => inputIn(each));
    const times = timeInterleaved(many, { few: shell(few), many: shell(many) }, inputs(many), WARM_UP, {
      few: inputs(few),
    });
    return growthRow(name, times.few.median, times.many.median, `p95 ${duration(times.many.p95)}.`);
  };
  const session = ({ project }: Project) => JSON.stringify({ workspace: { project_dir: project } });
  return [
    measure("Status line through the fast client", lineCommand, session),
    // The daemon keeps the line's figures until a violation changes them.
    measure(
      "A stop by the hook, then the status line",
      (each) => `(${each.hookCommand}); printf %s ${quoted(session(each))} | (${lineCommand(each)})`,
      (each) => payload(each, bash(FORBIDDEN_COMMAND)),
    ),
  ];
}

async function toolRows(small: TimeTool, large: TimeTool): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, call] of Object.entries(CALLS)) {
    const times: [number, number][] = [];
    for (let round = 0; round < ROUNDS; round++) times.push([await small(...call(round)), await large(...call(round))]);
    const median = (side: 0 | 1) => summarise(times.slice(WARM_UP).map((pair) => pair[side])).median;
    rows.push(growthRow(`MCP ${name}`, median(0), median(1), `The first call takes ${duration(times[0]?.[1] ?? 0)}.`));
  }
  return rows;
}

async function mcp(few: Sandbox, many: Sandbox): Promise<Row[]> {
  const rows = await withMcp(few, (small) => withMcp(many, (large) => toolRows(small, large)));
  const { node, server } = timeInterleaved(
    few,
    { node: [process.execPath, "-e", "0"], server: constraints("mcp") },
    Array<string>(8).fill(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`),
    1,
  );
  const ratio = `${(server.median / node.median).toFixed(1)}× \`node -e 0\` (${duration(node.median)})`;
  return [
    ...rows,
    { measure: "MCP server, from its start to its list of tools", ours: duration(server.median), ratio },
  ];
}
