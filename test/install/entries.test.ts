import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { DIALECTS } from "../hosts/support/dialects.ts";
import { collect, DIST } from "../support/scratch.ts";
import { machine } from "./machine.ts";

const RULES = { deploy: { when: { run: "make deploy" } } };
const PACKAGE = ["constraints", "constraints-hook"];
const EVENTS = {
  claude: { prompt: "UserPromptSubmit", before: "PreToolUse", start: "SessionStart" },
  codex: { prompt: "UserPromptSubmit", before: "PreToolUse", start: "SessionStart" },
  gemini: { prompt: "BeforeAgent", before: "BeforeTool", start: "SessionStart" },
  copilot: { prompt: "userPromptSubmitted", before: "preToolUse", start: "sessionStart" },
  cursor: { prompt: "beforeSubmitPrompt", before: "preToolUse", start: "sessionStart" },
};

const pathOf = (program) => spawnSync("which", [program], { encoding: "utf8" }).stdout.trim();
const plain = (program) => (command, input) => ({ argv: [program, "-c", command], input });
const powershell = (command, input) => ({
  argv: ["pwsh", "-NoProfile", "-NonInteractive", "-Command", command],
  input,
});
const hereDocument = (program) => (command, input) => plain(program)(`${command} <<'EOF'\n${input}\nEOF`);

/** How hosts hand a command and its payload to a shell. */
const WAYS = {
  sh: plain("sh"),
  bash: plain("bash"),
  zsh: plain("zsh"),
  PowerShell: powershell,
  "sh with a here-document": hereDocument("sh"),
  "zsh with a here-document": hereDocument("zsh"),
  "PowerShell with a status check": (command, input) =>
    powershell(`${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`, input),
  "PowerShell with a pipe": (command, input) => powershell(`'${input}' | & { $input | ${command} }`),
  "PowerShell with a here-string": (command, input) => powershell(`@'\n${input}\n'@ | & ${command}`),
};

/** Gemini CLI puts the environment's values, or a given default, into the text of its settings. */
const filledIn = (text, env) =>
  text.replace(
    /\$(\w+)|\$\{([^}]+?)(?::-([^}]*))?\}/g,
    (all, bare, name, fallback) => env[bare ?? name] ?? fallback ?? all,
  );

function needs(way, skip) {
  const [program] = WAYS[way]("", "").argv;
  if (pathOf(program)) return;
  if (process.env.CI) throw new Error(`${program} is not installed.`);
  skip(`${program} is not installed.`);
}

async function hooked(host, way, without = []) {
  const project = machine({ rules: RULES, without });
  const [{ file }] = (await project.engine.init({ hosts: [host] })).hosts;
  const dialect = DIALECTS[host];
  async function call(moment, { session = "s", cwd = project.root, env = {}, action = "make deploy" } = {}) {
    const [entry] = JSON.parse(project.read(file)).hooks[EVENTS[host][moment]];
    const command = entry.hooks?.[0].command ?? entry.command ?? entry[way === "PowerShell" ? "powershell" : "bash"];
    const environment = { ...project.env, _: "/bin/gemini", POWERSHELL_TELEMETRY_OPTOUT: "1", ...env };
    if (host === "gemini") expect(filledIn(command, environment)).toBe(command);
    const payload = JSON.stringify(
      dialect[moment]({ session, cwd, time: 1 }, moment === "prompt" ? "Go on" : dialect.shell(action)),
    );
    const { argv, input } = WAYS[way](command, payload);
    const options = { cwd, input, env: environment };
    const { status, stdout, stderr } = await collect([pathOf(argv[0]), ...argv.slice(1)], options);
    const reply = JSON.parse(host === "cursor" ? stdout : stdout || "{}");
    expect(dialect.keys).toEqual(expect.arrayContaining(Object.keys(reply)));
    const { verdict, notice, text } = dialect.read(reply);
    return { status, verdict, said: (notice ?? text ?? "") + stderr };
  }
  return { project, file, call };
}

const DENIED = { status: 0, verdict: "deny" };
const SILENT = { status: 0, verdict: "pass", said: "" };
const told = (words) => ({ status: 0, verdict: "pass", said: expect.stringMatching(words) });

function install(project, folder) {
  mkdirSync(project.path(folder), { recursive: true });
  symlinkSync(`${DIST}/constraints.cjs`, project.path(`${folder}/constraints`));
  symlinkSync(`${DIST}/constraints-hook`, project.path(`${folder}/constraints-hook`));
}

function wrapper(project, text) {
  project.write({ "../bin/constraints-hook": `#!/bin/sh\n${text}\n` });
  chmodSync(project.path("../bin/constraints-hook"), 0o755);
}

describe.each([
  ...["sh", "bash", "zsh", "PowerShell", "PowerShell with a pipe"].map((way) => ["claude", way]),
  ...["bash", "zsh", "PowerShell"].map((way) => ["codex", way]),
  ...["bash", "PowerShell with a status check"].map((way) => ["gemini", way]),
  ...["bash", "PowerShell"].map((way) => ["copilot", way]),
  ...Object.keys(WAYS).flatMap((way) => (/here-|pipe/.test(way) ? [["cursor", way]] : [])),
])("%s's entry under %s", (host, way) => {
  test("enforces the rules", async ({ skip }) => {
    needs(way, skip);
    const { call } = await hooked(host, way);
    expect(await call("before")).toMatchObject(DENIED);
    expect(await call("before", { action: "ls" })).toMatchObject({ status: 0, verdict: "pass", said: "" });
  });

  test("without the package, says so at the start only, and blocks nothing", async ({ skip }) => {
    needs(way, skip);
    const { call } = await hooked(host, way, PACKAGE);
    expect(await call("start")).toEqual(told(/is not installed.*Get its source from/));
    expect(await call("before")).toEqual(SILENT);
  });
});

describe.each([
  ["claude", "sh"],
  ["claude", "PowerShell"],
  ["codex", "zsh"],
  ["gemini", "bash"],
])("%s's entry under %s", (host, way) => {
  test("says at the next prompt that the package was removed", async ({ skip }) => {
    needs(way, skip);
    const { project, call } = await hooked(host, way);
    expect(await call("prompt")).toEqual(SILENT);
    for (const name of PACKAGE) rmSync(project.path(`../bin/${name}`));
    expect(await call("prompt")).toEqual(told(/is gone/));
  });
});

test("someone who never had the package isn't told at each prompt", async () => {
  expect(await (await hooked("claude", "sh", PACKAGE)).call("prompt")).toEqual(SILENT);
});

describe.each(["sh", "bash", "zsh", "PowerShell"])("under %s", (way) => {
  test("the project's own install is found from a sub-folder", async ({ skip }) => {
    needs(way, skip);
    const { project, call } = await hooked("claude", way, PACKAGE);
    install(project, "node_modules/.bin");
    project.write({ "src/a b/c.js": "" });
    const env = { CLAUDE_PROJECT_DIR: project.root };
    expect(await call("before", { cwd: project.path("src/a b"), env })).toMatchObject(DENIED);
    expect(await call("before")).toMatchObject(DENIED);
  });

  test("without Node, the start says so and nothing is blocked", async ({ skip }) => {
    needs(way, skip);
    const { call } = await hooked("claude", way, ["node"]);
    expect(await call("start")).toEqual(told(/could not run|cannot start/));
    expect(await call("before")).toMatchObject({ status: 0, verdict: "pass" });
  });
});

describe.each(["sh", "zsh"])("under %s", (way) => {
  test("without bash, Node enforces the rules", async ({ skip }) => {
    needs(way, skip);
    expect(await (await hooked("claude", way, ["bash"])).call("before")).toMatchObject(DENIED);
  });

  test("without bash and Node, only the start says so", async ({ skip }) => {
    needs(way, skip);
    const { call } = await hooked("claude", way, ["bash", "node"]);
    expect([await call("start"), await call("before")]).toEqual([told("cannot start"), SILENT]);
  });

  test.for([".nvm/versions/node/v22.1.0", ".local/share/fnm/node-versions/v22.1.0/installation"])(
    "an install in %s is named as another Node version's",
    async (folder, { skip }) => {
      needs(way, skip);
      const { project, call } = await hooked("claude", way, PACKAGE);
      install(project, `../home/${folder}/bin`);
      expect(await call("start")).toEqual(told("installed only under another Node version"));
    },
  );
});

test.each(Object.keys(EVENTS))("without Node, each session of %s is told once", async (host) => {
  const { call } = await hooked(host, "bash", ["node"]);
  expect([await call("start"), await call("before")]).toEqual([told("could not run"), SILENT]);
  expect(await call("start", { session: "next" })).toEqual(told("could not run"));
});

test("a package manager's wrapper is run, not sourced", async () => {
  const { project, call } = await hooked("gemini", "bash", PACKAGE);
  install(project, "../store");
  wrapper(project, 'exec "$(cd "${0%/*}" && pwd)/../store/constraints-hook" "$@"');
  expect(await call("before")).toMatchObject(DENIED);
});

test("a version manager's wrapper that fails blocks nothing", async () => {
  const { project, call } = await hooked("gemini", "bash", PACKAGE);
  wrapper(project, "echo 'No version is set' >&2; exit 126");
  expect([await call("start"), await call("before")]).toEqual([told("cannot start"), SILENT]);
});

test("a worktree uses the main checkout's install", async () => {
  const { project, call } = await hooked("codex", "bash", PACKAGE);
  install(project, "node_modules/.bin");
  project.git("worktree", "add", "../tree");
  expect(await call("before", { cwd: project.path("../tree") })).toMatchObject(DENIED);
});

test("doctor probes through the shell that Codex would use", async ({ skip }) => {
  needs("PowerShell", skip);
  const { project } = await hooked("codex", "PowerShell", ["constraints-hook"]);
  symlinkSync(pathOf("pwsh"), project.path("../bin/pwsh"));
  const probe = (SHELL) =>
    JSON.parse(project.cli(["doctor", "--host", "codex", "--json"], { env: { ...project.env, SHELL } }).stdout).hosts[0]
      .probe;
  expect([probe("/usr/bin/pwsh"), probe("/bin/bash")]).toEqual(["passed", "failed"]);
});

describe.each(Object.keys(EVENTS))("%s's entries from 0.2.0", (host) => {
  async function released() {
    const hook = await hooked(host, "sh");
    const current = hook.project.read(hook.file);
    hook.project.write({ [hook.file]: readFileSync(new URL(`released/${host}.json`, import.meta.url), "utf8") });
    const examine = async () => (await hook.project.engine.doctor([host])).hosts[0];
    return { ...hook, current, examine };
  }

  test("still enforce, and init replaces them", async () => {
    const { project, file, call, current, examine } = await released();
    expect(await call("before")).toMatchObject(DENIED);
    const warning = { level: "warning", message: expect.stringContaining("earlier version"), fix: expect.any(String) };
    expect(await examine()).toMatchObject({ probe: "passed", findings: expect.arrayContaining([warning]) });

    await project.engine.init({ hosts: [host] });
    expect(JSON.parse(project.read(file))).toEqual(JSON.parse(current));
  });

  test("are reported once edited, and uninstall removes them", async () => {
    const { project, file, examine } = await released();
    project.write({ [file]: project.read(file).replaceAll("ce_run() {", "ce_run() { exit;") });
    expect(await examine()).toMatchObject({ probe: "not run" });

    await project.engine.uninstall();
    expect(project.has(file)).toBe(false);
  });
});
