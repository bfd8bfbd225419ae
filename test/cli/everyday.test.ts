import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { collect, DIST, scratch } from "../support/scratch.ts";

const rules = {
  pip: { severity: "critical", when: { run: "pip" } },
  debugger: { when: { text: "debugger" } },
  lint: { when: { run: "make" }, require: { passes: 'test "$LINT" = ok' } },
};

function setUp() {
  const project = scratch({ rules, files: { "src/a.ts": "debugger" } });
  const run = (args, { env = {}, cwd = project.root, input = "" } = {}) =>
    collect([process.execPath, `${DIST}/constraints.cjs`, ...args], { cwd, input, env: { ...project.env, ...env } });
  return { project, run };
}

test("check, list, status and get follow the caller's folder and variables", async () => {
  const { project, run } = setUp();
  project.cli(["save", "--scope", "project", "--key", "style", "--value", "naïve ☃"]);
  project.cli(["init", "--host", "codex", "--user"], { env: { ...project.env, CODEX_HOME: `${project.top}/codex` } });
  project.write({ "output/constraints/active/broken.md": "---\nwen: {}\n---\n# Broken\n" });
  const calls = [
    [["check", "ls"], 0, "[CHECK PASSED]"],
    [["check", "--dry-run", "--json", "pip install 'é\n'"], 1, '"deny"'],
    [["check", "--dry-run", "echo debugger > b.ts"], 1, "src/b.ts", { cwd: project.path("src") }],
    [["check", "--dry-run", "--content", "debugger"], 1, "debugger"],
    [["list", "pip"], 0, "- pip:"],
    [["status"], 0, "Claude Code hook: not installed"],
    [["status", "--json"], 0, '"host": "codex"', { env: { CODEX_HOME: `${project.top}/codex` } }],
    [["get", "--scope", "project", "--key", "style"], 0, "naïve ☃"],
  ];
  for (const [args, status, text, options] of calls)
    expect(await run(args, options)).toMatchObject({ status, stdout: expect.stringContaining(text) });
});

test("the exit status follows the input, a rule's tool, help and wrong usage", async () => {
  const { project, run } = setUp();
  project.cli(["trust"]);
  const calls = [
    [["check", "--dry-run"], 1, { input: "debugger" }],
    [["check", "--dry-run", "--file", "src/a.ts"], 1],
    [["check", "--dry-run", "make"], 0, { env: { LINT: "ok" } }],
    [["check", "--dry-run", "make"], 1],
    [["list", "--help"], 0],
    [["list", "--no-such-option"], 2],
    [["get"], 2],
  ];
  for (const [args, status, options] of calls) expect((await run(args, options)).status).toBe(status);
});

test("checks that run at once each count once, for the agent's session", async () => {
  const { project, run } = setUp();
  const lines = ["pip a", "ls b", "pip c", "ls d", "pip e", "ls f"];
  const env = { CLAUDE_CODE_SESSION_ID: "mine" };
  const results = await Promise.all(lines.map((line) => run(["check", line], { env })));

  expect(results.map(({ status, stdout }) => `${status} ${stdout.split("\n")[0]}`)).toEqual(
    lines.map((line) => (line.startsWith("pip") ? `1 [CHECK BLOCKED] ${line}` : `0 [CHECK PASSED] ${line}`)),
  );
  expect((await project.engine.violations()).map(({ session }) => session)).toEqual(["mine", "mine", "mine"]);
});

test("status follows each stop, reset and edit at once", () => {
  const { project } = setUp();
  const status = () => JSON.parse(project.cli(["status", "--json"]).stdout);
  const scores = () => JSON.parse(project.read("output/constraints/metadata.json")).constraints;
  expect(status()).toMatchObject({ violations_30d: 0 });

  for (const line of ["pip a", "pip b", "pip c"]) project.cli(["check", line]);
  expect(status()).toMatchObject({ violations_30d: 3, circuit: { state: "OPEN" } });
  project.cli(["circuit", "reset", "pip"]);
  expect(status()).toMatchObject({ circuit: { state: "CLOSED" } });
  project.rule("pip", rules.pip, "Use uv");
  status();
  expect(scores().pip.constraint_name).toBe("Use uv");
  rmSync(project.path("output/constraints/metadata.json"));
  status();
  expect(scores().pip.constraint_name).toBe("Use uv");
});

test("a command in a folder that was deleted says so", async () => {
  const { root, env } = scratch();
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@" status';

  expect(
    await collect(["sh", "-c", script, "sh", process.execPath, `${DIST}/constraints.cjs`], { cwd: root, env }),
  ).toEqual({
    status: 2,
    stdout: "",
    stderr: "error: The current folder no longer exists. Change to another.\n",
  });
});
