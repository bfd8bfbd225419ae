import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const RULES = {
  "use-pnpm": "---\nwhen: { run: npm install }\n---\n# Use pnpm\n\nRun `pnpm add` instead.\n",
  generated:
    "---\nwhen: { write: src/generated/ }\n---\n# Leave generated code to the generator\n\nEdit the schema, then run `pnpm generate`.\n",
  "tests-first": "---\nwhen: { run: git commit }\nrequire: { ran: pnpm test }\n---\n# Always run tests before commit\n",
};

/** They are only judged: none is run. */
const COMMANDS = [
  "cd src && sudo npm i zod",
  'echo "npm install zod" >> docs/install.md',
  "sed -i s/v1/v2/ src/generated/client.ts",
  "pnpm test | tail -3 && git commit -m fix",
  "pnpm test && git commit -m fix",
  "rm -rf node_modules",
  "rm -rf notes",
  "git push origin +main",
];

const top = realpathSync(mkdtempSync(join(tmpdir(), "constraints-demo-")));
const cwd = join(top, "project");
const env = { PATH: process.env.PATH, HOME: join(top, "home"), CONSTRAINT_ENGINE_DAEMON: "off" };

function put(name: string, text: string): void {
  mkdirSync(join(cwd, name, ".."), { recursive: true });
  writeFileSync(join(cwd, name), text);
}

function decide(command: string): string {
  const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });
  const { stdout } = spawnSync(resolve("dist/constraints-hook"), ["claude"], { cwd, env, input, encoding: "utf8" });
  const { hookSpecificOutput: answer, systemMessage } = JSON.parse(stdout || "{}");
  if (!answer?.permissionDecision) return systemMessage ?? "PASS";
  const [rule, ...details] = answer.permissionDecisionReason.split("\n\n")[0].split("\n");
  return [`${answer.permissionDecision.toUpperCase()}  ${rule}`, ...details].join("\n        ");
}

try {
  for (const [id, text] of Object.entries(RULES)) put(`output/constraints/active/${id}.md`, text);
  for (const name of ["src/generated/client.ts", "node_modules/zod/index.js", "notes/plan.md"]) put(name, "v1\n");
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  console.log(
    `A scratch project with the built-in packs and three rules of its own (${Object.keys(RULES).join(", ")}).`,
  );
  console.log("Each command goes to the hook as Claude Code would send it.");
  for (const command of COMMANDS) console.log(`\n$ ${command}\n  ${decide(command)}`);
} finally {
  rmSync(top, { recursive: true, force: true });
}
