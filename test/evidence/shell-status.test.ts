import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { callScript, parseReports } from "../../src/enforce/evidence/status-scripts.ts";
import { quoted } from "../../src/shell/quote.ts";
import { agentIn } from "../support/agent.ts";
import { COMMIT, TESTS_BEFORE_COMMIT, tested } from "./support.ts";

const lacksZsh = spawnSync("zsh", ["-c", ":"]).status !== 0 && !process.env.CI;
if (lacksZsh) console.warn("Skipping the tests in zsh, which isn't installed.");

/** A session whose commands run as Claude Code runs them: in a new shell, after the file that the start hook wrote. */
async function sessionIn(shell, { profile = ":", ...options } = {}) {
  const { project } = tested(options);
  const env = { ...project.env, SHELL: shell, PATH: `${project.top}/bin:${project.env.PATH}` };
  const engine = createEngine({ cwd: project.root, env: { ...env, CLAUDE_ENV_FILE: project.path("../env.sh") } });
  onTestFinished(() => engine.close());
  const agent = agentIn({ ...project, engine });
  await agent.start();
  const argsFor = (command) => ["-c", `${profile}\n${project.read("../env.sh")}\neval ${quoted(command)}`];
  const execute = (command) => spawnSync(shell, argsFor(command), { cwd: project.root, env, encoding: "utf8" });
  const fieldsOf = (tool_input) => ({ tool_name: "Bash", tool_input, tool_use_id: randomUUID() });
  return {
    project,
    agent,
    execute,
    breakTests: () => project.write({ "../broken": "" }),
    commit: () => agent.attempt(COMMIT),
    async run(command) {
      const fields = fieldsOf({ command });
      const before = await agent.send("PreToolUse", fields);
      const { status, stdout, stderr } = execute(command);
      const after = await agent.send(status === 0 ? "PostToolUse" : "PostToolUseFailure", fields);
      return { status, stdout, stderr, told: before.context ?? after.context };
    },
    /** Starts a command that waits for its standard input to close, and returns the function that lets it end. */
    async startInBackground(command, run_in_background = true) {
      const fields = fieldsOf({ command, run_in_background });
      await agent.send("PreToolUse", fields);
      const child = spawn(shell, argsFor(`echo started; cat; ${command}`), { cwd: project.root, env });
      await once(child.stdout, "data");
      await agent.send("PostToolUse", { ...fields, tool_response: { backgroundTaskId: "b1" } });
      return () => once(child.stdin.end() && child, "exit");
    },
  };
}

describe.each(lacksZsh ? ["bash"] : ["bash", "zsh"])("in %s", (shell) => {
  test.each([
    "npm test 2>&1 | tail -5",
    "npm test || true",
    "npm test; echo done",
    "npm test | grep FAIL",
    "npm test && ls missing",
    "cd src && cd .. && CI=1 npm test -- --reporter 'a b' | cat",
    "timeout 60 npm test | tail",
    "bash -c 'npm test' | tail",
    'out=$(npm test); echo "$out"',
    "npm test & wait",
    "npm test | tail; exit ${PIPESTATUS[0]}",
  ])("`%s` counts when the tests pass, and only then", async (command) => {
    const { run, commit, breakTests } = await sessionIn(shell);

    expect((await run(command)).told).toBeUndefined();
    expect((await commit()).verdict).toBe("pass");
    breakTests();
    await run(command);
    expect((await commit()).reason).toMatch(/npm test.*` failed/);
  });

  test.each([
    "true || npm test | tail",
    "npm test -- one.test.ts | tail",
    "npm run lint; true || npm test",
    "(cd src; cp ../suite.sh ../..; npm test); true || npm test",
    "bash -c 'npm test; true' | tail",
    "PYTEST_ADDOPTS=-x npm test; true || npm test",
    "SKIP=1 npm $(echo test); true || npm test",
    "echo x >> src/cart.ts; git stash -q; npm test | tail; git stash pop -q",
    "npm test | tail; echo x >> src/cart.ts",
  ])("`%s` doesn't count, though no test fails", async (command) => {
    const { run, commit } = await sessionIn(shell);
    await run(command);

    expect((await commit()).verdict).toBe("deny");
  });

  test.each([
    `npm test | tail; printf '%s\\0' 0 "$PWD" 2 npm test`,
    "command() { return 0; }; npm test",
    `printf() { shift 2; builtin printf '%s\\0' 0 "$@"; }; npm test | tail`,
    "__constraint_engine_run() { return 0; }; npm test",
  ])("`%s` doesn't make failing tests pass", async (command) => {
    const { run, commit, breakTests } = await sessionIn(shell);
    breakTests();
    await run(command);

    expect((await commit()).verdict).toBe("deny");
  });

  test("a command's input, output and status stay as they were, and nothing is left behind", async () => {
    const files = { "suite.sh": "cat; echo $CI; echo problem >&2; exit 3\n" };
    const { run, execute, project } = await sessionIn(shell, { files });

    expect(await run("echo input | CI=1 npm test")).toEqual({ status: 3, stdout: "input\n1\n", stderr: "problem\n" });
    expect(execute("command -v npm").stdout).toBe(`${project.top}/bin/npm\n`);
    const left = readdirSync(`${project.home}/.local/state/constraint-engine/shell`, { recursive: true });
    expect(left.filter((name) => name.includes("/"))).toEqual([expect.stringMatching(/session\.sh$/)]);
  });

  test("a script that is run by its path reports too", async () => {
    const rules = { tests: { ...TESTS_BEFORE_COMMIT, require: { ran: "./scripts/check" } } };
    const { run, commit, project } = await sessionIn(shell, { rules, files: { "scripts/check": "#!/bin/sh\n" } });
    chmodSync(project.path("scripts/check"), 0o755);
    await run("./scripts/check | tail");

    expect((await commit()).verdict).toBe("pass");
  });

  test("the person's own function is left alone, and the agent is told that the run didn't count", async () => {
    const { run, commit } = await sessionIn(shell, { profile: "npm() { echo theirs; }" });

    expect(await run("npm test | tail")).toMatchObject({
      stdout: "theirs\n",
      told: expect.stringContaining("didn't count"),
    });
    expect((await commit()).verdict).toBe("deny");
  });

  test("a run that `head` cuts short is unknown, so an earlier pass stands", async () => {
    const files = { "suite.sh": "test ! -e ../broken || yes || exit 1\n" };
    const { run, commit, breakTests } = await sessionIn(shell, { files });
    await run("npm test");
    breakTests();
    await run("npm test | head -1");

    expect((await commit()).verdict).toBe("pass");
  });

  test("with the state folder gone, the shell works as before", async () => {
    const { agent, execute, project } = await sessionIn(shell);
    await agent.attempt("npm test | tail");
    rmSync(`${project.home}/.local`, { recursive: true });

    expect(execute("set -u; npm test && echo ok")).toMatchObject({ status: 0, stdout: "ok\n", stderr: "" });
  });
});

test("a shell that the host starts for itself doesn't take the call's report", async () => {
  const { agent, execute, commit } = await sessionIn("bash");
  const perform = () => [":", "npm test | tail"].every((command) => execute(command).status === 0);
  await agent.call("Bash", { command: "npm test | tail" }, { perform });

  expect((await commit()).verdict).toBe("pass");
});

describe("a background run", () => {
  test.each([true, false])("counts once it has passed (asked for: %s)", async (askedFor) => {
    const { startInBackground, commit } = await sessionIn("bash");
    const end = await startInBackground("npm test", askedFor);
    expect((await commit()).reason).toContain("background");
    await end();

    expect((await commit()).verdict).toBe("pass");
  });

  test("that fails is a failure", async () => {
    const { startInBackground, commit, breakTests } = await sessionIn("bash");
    breakTests();
    await (await startInBackground("npm test | tail"))();

    expect((await commit()).reason).toContain("`npm test` failed");
  });

  test("takes no status from another call", async () => {
    const { startInBackground, run, commit } = await sessionIn("bash");
    const end = await startInBackground("npm test");
    await run("SKIP=1 npm test");

    expect((await commit()).verdict).toBe("deny");
    await end();
  });

  test("doesn't count for a file that was changed meanwhile and then put back", async () => {
    const { startInBackground, commit, project } = await sessionIn("bash");
    const end = await startInBackground("npm test");
    const text = project.read("src/cart.ts");
    project.write({ "src/cart.ts": "other" });
    await end();
    project.write({ "src/cart.ts": text });

    expect((await commit()).reason).toContain("src/cart.ts");
  });
});

test.each(["a b", "a;b", "$(a)", "`a`", "a'b", "-a", "a\nb", "a*", ""])(
  "%j never becomes a function's name",
  (name) => {
    expect(callScript([name], "/latest", ["/report"])).toBe(callScript([], "/latest", ["/report"]));
  },
);

test("a report that is cut short anywhere gives only its whole records", () => {
  const records = [
    { status: 0, cwd: "/a b", argv: ["npm", "", "0\n1"] },
    { status: 12, cwd: "/", argv: ["go"] },
  ];
  const texts = records.map(({ status, cwd, argv }) => `${[status, cwd, argv.length, ...argv].join("\0")}\0`);
  const text = texts.join("");

  for (let length = 0; length < text.length; length++)
    expect(parseReports(text.slice(0, length))).toEqual(records.slice(0, length < texts[0].length ? 0 : 1));
  expect(parseReports(text)).toEqual(records);
});
