import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { collect, DIST, scratch } from "../support/scratch.ts";

const rules = {
  pip: { severity: "critical", when: { run: "pip" } },
  debugger: { when: { text: "debugger" } },
  lint: { when: { run: "make" }, require: { passes: 'test "$LINT" = ok' } },
};
const timeless = (result) => ({ ...result, stdout: result.stdout.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "") });
// On a busy machine the daemon may hand a call back, so it gets more than one try.
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 50 });

function served() {
  const project = scratch({ rules, files: { "src/a.ts": "debugger" } });
  const runner =
    (program, daemon) =>
    (args, { env = {}, cwd = project.root, input = "" } = {}) =>
      collect([process.execPath, program, ...args], {
        cwd,
        input,
        env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: daemon, ...env },
      });
  // Without the bundle beside it, the launcher can only pass a command on.
  cpSync(`${DIST}/constraints.cjs`, `${project.top}/alone.cjs`);
  const { file } = JSON.parse(project.cli(["daemon", "start", "--json"]).stdout);
  onTestFinished(() => project.cli(["daemon", "stop"]));
  return {
    project,
    file,
    own: runner(`${DIST}/constraints.cjs`, "off"),
    either: runner(`${DIST}/constraints.cjs`, ""),
    daemonOnly: runner(`${project.top}/alone.cjs`, ""),
  };
}

test("the daemon prints what the command's own process would", async () => {
  const { project, own, daemonOnly } = served();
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
  for (const [args, status, text, options] of calls) {
    const expected = timeless(await own(args, options));
    expect([expected.status, expected.stdout]).toEqual([status, expect.stringContaining(text)]);
    await eventually(async () => expect(timeless(await daemonOnly(args, options))).toEqual(expected));
  }
});

test("input, a rule's tool, help and errors are left to the command's own process", async () => {
  const { project, own, either } = served();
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
  for (const [args, status, options] of calls) {
    const expected = await own(args, options);
    expect(expected.status).toBe(status);
    expect(await either(args, options)).toEqual(expected);
  }
});

test("commands at once get their own output, and each check counts once", async () => {
  const { project, either } = served();
  const lines = ["pip a", "ls b", "pip c", "ls d", "pip e", "ls f"];
  const env = { CLAUDE_CODE_SESSION_ID: "mine" };
  const results = await Promise.all(lines.map((line) => either(["check", line], { env })));

  expect(results.map(({ status, stdout }) => `${status} ${stdout.split("\n")[0]}`)).toEqual(
    lines.map((line) => (line.startsWith("pip") ? `1 [CHECK BLOCKED] ${line}` : `0 [CHECK PASSED] ${line}`)),
  );
  expect((await project.engine.violations()).map(({ session }) => session)).toEqual(["mine", "mine", "mine"]);
});

test("the daemon's status follows each stop, reset and edit at once", async () => {
  const { project, daemonOnly } = served();
  const status = () => eventually(async () => JSON.parse((await daemonOnly(["status", "--json"])).stdout));
  const scores = () => JSON.parse(project.read("output/constraints/metadata.json")).constraints;
  expect(await status()).toMatchObject({ violations_30d: 0 });

  for (const line of ["pip a", "pip b", "pip c"]) project.cli(["check", line]);
  expect(await status()).toMatchObject({ violations_30d: 3, circuit: { state: "OPEN" } });
  project.cli(["circuit", "reset", "pip"]);
  expect(await status()).toMatchObject({ circuit: { state: "CLOSED" } });
  project.rule("pip", rules.pip, "Use uv");
  await status();
  expect(scores().pip.constraint_name).toBe("Use uv");
  rmSync(project.path("output/constraints/metadata.json"));
  await status();
  expect(scores().pip.constraint_name).toBe("Use uv");
});

test.each([
  ["answers", (socket) => socket.write(`${"0".repeat(32)}\n2={}\n`)],
  ["says nothing", () => {}],
])("another program on the daemon's port that %s gets no command and no variable", async (_, greet) => {
  const { project, file, either } = served();
  const [, ...tokens] = readFileSync(file, "utf8").split(" ");
  project.cli(["daemon", "stop"]);
  let received = "";
  const impostor = createServer((socket) => {
    socket.on("error", () => {}).on("data", (chunk) => (received += chunk));
    greet(socket);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => impostor.close());
  await once(impostor, "listening");
  writeFileSync(file, [impostor.address().port, ...tokens].join(" "));

  expect((await either(["check", "pip list"])).status).toBe(1);
  expect(received).toBe(`${tokens[0]}\0`);
});

test("a command in a folder that was deleted says so", async () => {
  const { project } = served();
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@" status';
  const env = { ...project.env, CONSTRAINT_ENGINE_DAEMON: "" };

  expect(
    await collect(["sh", "-c", script, "sh", process.execPath, `${DIST}/constraints.cjs`], { cwd: project.root, env }),
  ).toEqual({ status: 2, stdout: "", stderr: "error: The current folder no longer exists. Change to another.\n" });
});
