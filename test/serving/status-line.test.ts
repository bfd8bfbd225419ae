import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { keptIn, statusLineCommand } from "../../src/hosts/claude/status-line.ts";
import { agentIn } from "../support/agent.ts";
import { DIST, scratch } from "../support/scratch.ts";

const LOCAL = ".claude/settings.local.json";
const USER = "../home/.claude/settings.json";
const THEIRS = `read -r line; echo "it's mine: \${#line}" # a comment`;
const settings = (command) =>
  `{\r\n\t"statusLine": {"command": ${JSON.stringify(command)}, "type": "command", "padding": 2}\r\n}`;

async function hooked(files = {}) {
  const project = scratch({ rules: { pip: { severity: "critical", when: { run: "pip" } } }, files });
  await project.engine.init({ hosts: ["claude"] });
  mkdirSync(project.path("node_modules/.bin"), { recursive: true });
  symlinkSync(`${DIST}/constraints-hook`, project.path("node_modules/.bin/constraints-hook"));
  symlinkSync(`${DIST}/constraints.cjs`, project.path("node_modules/.bin/constraints"));
  const payload = (fields) => JSON.stringify({ workspace: { project_dir: project.root }, ...fields });
  const line = (fields) => project.engine.serving.statusLine(payload(fields));
  /** Runs the installed command as Claude Code does. */
  const shown = (file = LOCAL, env = {}) =>
    spawnSync("/bin/sh", ["-c", JSON.parse(project.read(file)).statusLine.command], {
      cwd: project.root,
      env: { ...project.env, ...env },
      input: payload(),
      encoding: "utf8",
    }).stdout;
  return { project, line, shown, size: payload().length };
}

test("it shows the score, the last hour's stops and open circuits", async () => {
  const { project, line } = await hooked();
  expect(await line()).toMatchObject({ text: "🛡️ 100%", color: "green" });
  await agentIn(project).attempt("pip install x && git push --force");
  expect(await line()).toMatchObject({ text: "🛡️ 60% · 1 stop in the last hour", color: "yellow" });
  project.wait(2 * 3_600_000);
  for (const name of "abc") await project.check(`pip install ${name}`, { record: true });
  expect(await line()).toMatchObject({ text: "🛡️ 54% · circuit open: pip", color: "red" });
});

test.each([
  ["the hook isn't installed", { ".claude/settings.json": "{}" }],
  ["disableAllHooks is set", { [LOCAL]: '{"disableAllHooks": true}' }],
  ["Claude Code's settings can't be read", { ".claude/settings.json": "{,}" }],
  [
    "the hook is incomplete or out of date",
    { ".claude/settings.json": '{"hooks": {"Stop": [{"command": "constraints-hook"}]}}' },
  ],
])("it says at once that rules are off when %s", async (reason, files) => {
  const { project, line } = await hooked();
  await new Promise((done) => setTimeout(done, 30));
  expect((await line()).enforcing).toBe(true);
  project.write(files);
  expect(await line()).toMatchObject({ text: `⚠️ Rules OFF: ${reason}. Run: constraints doctor`, enforcing: false });
});

test("a session in a sub-folder is off, until the hook is installed for the user", async () => {
  const { project, line } = await hooked({ "src/a.ts": "" });
  const session = { workspace: { project_dir: project.path("src") } };
  expect((await line(session)).text).toContain("outside the project's root");
  await project.engine.init({ hosts: ["claude"], user: true });
  expect((await line(session)).enforcing).toBe(true);
  const env = { ...project.env, CLAUDE_CONFIG_DIR: `${project.top}/other-config` };
  expect(project.cli(["statusline"], { env, input: JSON.stringify(session) }).stdout).toContain("Rules OFF");
});

test("the plugin counts as the hook, by the first settings file that names it", async () => {
  const { project, line } = await hooked();
  const plugin = (on) => JSON.stringify({ enabledPlugins: { "constraint-engine@market": on } });
  project.write({ ".claude/settings.json": plugin(false), [USER]: plugin(true) });
  expect((await line()).enforcing).toBe(false);
  project.write({ [LOCAL]: plugin(true) });
  expect((await line()).enforcing).toBe(true);
});

test("a hook from somewhere that we can't read counts for the session that calls it", async () => {
  const { project, line } = await hooked();
  const agent = agentIn(project);
  const enforces = async (session_id = agent.session) => (await line({ session_id })).enforcing;
  await agent.start();
  await pause(20);
  rmSync(project.path(".claude/settings.json"));
  expect(await enforces()).toBe(false);
  project.wait(60_000);
  await agent.prompt("Hello");
  expect([await enforces(), await enforces("another session")]).toEqual([true, false]);
});

test("a session that reached the model without calling the hook is off", async () => {
  const { project, line } = await hooked();
  const cost = { total_duration_ms: 5000, total_api_duration_ms: 100 };
  expect((await line({ cost })).text).toContain("hasn't called the hook");
  await agentIn(project).prompt("Hello");
  expect((await line({ cost })).enforcing).toBe(true);
});

test("broken rules, rules that are switched off and an unreadable history all show", async () => {
  const { project, line } = await hooked({ ".claude/constraint-engine.yaml": "disable: [pip]" });
  project.rule("broken", "whne: x");
  expect((await line()).text).toBe("🛡️ 100% · project rules OFF · 1 rule problem");
  mkdirSync(`${project.home}/.local/state/constraint-engine/history.db`);
  expect((await line()).text).toContain("Rules on · history unavailable");
});

test("the daemon and Node print the same line, and a missing package or Node is plain", async () => {
  const { project, shown } = await hooked();
  await project.engine.serving.installStatusLine();
  await agentIn(project).attempt("pip list");
  const noNode = { NODE_OPTIONS: "--no-such-option" };
  expect(shown()).toBe("\x1b[33m🛡️ 60% · 1 stop in the last hour\x1b[0m");
  expect(shown(LOCAL, noNode)).toMatch(/^Rules OFF: Constraint Engine cannot start/);
  expect(shown(LOCAL, { CLAUDE_PROJECT_DIR: project.home, PATH: project.home })).toMatch(
    /^Rules OFF: Constraint Engine is not installed/,
  );
  onTestFinished(() => project.cli(["daemon", "stop"]));
  project.cli(["daemon", "start"]);
  expect(shown(LOCAL, { ...noNode, CONSTRAINT_ENGINE_DAEMON: "" })).toBe(shown());
});

test.each([
  [LOCAL, []],
  [USER, ["--user"]],
])("the person's line in %s is kept, and comes back byte for byte", async (file, flags) => {
  const { project, shown, size } = await hooked({ [file]: settings(THEIRS) });
  const run = (verb) => JSON.parse(project.cli(["statusline", verb, "--json", ...flags]).stdout);
  expect([run("install"), run("install")]).toMatchObject([{ changed: true, kept: true }, { changed: false }]);
  expect(shown(file)).toBe(`it's mine: ${size}\n\x1b[32m🛡️ 100%\x1b[0m`);
  expect([run("uninstall"), run("uninstall")]).toMatchObject([{ changed: true }, { changed: false }]);
  expect(project.read(file)).toBe(settings(THEIRS));
});

test("a user-level line is shown once, stays out of git, and leaves no copy behind", async () => {
  const { project, shown } = await hooked({ [USER]: settings("echo mine; exit 1") });
  await project.engine.serving.installStatusLine({ user: true });
  await project.engine.serving.installStatusLine();
  expect(shown()).toBe("mine\n\x1b[32m🛡️ 100%\x1b[0m");
  expect(JSON.parse(project.read(LOCAL)).statusLine.padding).toBe(2);
  expect(project.git("status", "--short", "--untracked-files")).not.toContain(LOCAL);
  expect(project.cli(["uninstall"]).stdout).toContain("status line removed");
  expect(project.has(LOCAL)).toBe(false);
});

test("a project's command is never copied into the user's settings", async () => {
  const { project } = await hooked({ ".claude/settings.json": settings("echo cloned") });
  expect(await project.engine.serving.installStatusLine({ user: true })).toMatchObject({
    kept: false,
    hidden_by: ".claude/settings.json",
  });
  expect(project.read(USER)).not.toContain("cloned");
});

test("a broken settings file is named, and left as it is", async () => {
  const { project } = await hooked({ [LOCAL]: '{\n"a": }' });
  expect(project.cli(["statusline", "install"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${LOCAL}:2`),
  });
  expect(project.read(LOCAL)).toBe('{\n"a": }');
});

test("any command can be taken out of ours again", () => {
  const command = fc.string({ unit: fc.constantFrom(..."'\\\"; \n$&a") });
  fc.assert(
    fc.property(command, (text) => keptIn(statusLineCommand({ command: text, from: "here" }))?.command === text),
    { seed: 1 },
  );
});
