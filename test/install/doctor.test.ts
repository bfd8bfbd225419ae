import { describe, expect, test } from "vitest";
import { sessionIn } from "../hosts/support/session.ts";
import { HOSTS, machine } from "./machine.ts";

async function installed(host, options = {}) {
  const project = machine(options);
  await project.engine.init({ hosts: [host] });
  const examine = async () => (await project.engine.doctor([host])).hosts[0];
  const problems = async () => (await examine()).findings.filter(({ level }) => level === "problem");
  return { project, examine, problems };
}

const finding = (text) => ({
  level: "problem",
  message: expect.stringContaining(text),
  fix: expect.stringMatching(/\w/),
});

describe.each(HOSTS)("%s", (host) => {
  test("the probe passes and leaves no trace, and a real call is seen without the store", async () => {
    const { project, examine } = await installed(host);
    await examine();
    expect(await examine()).toMatchObject({ installed: true, probe: "passed", last_called: null });
    expect(await project.engine.violations()).toEqual([]);

    await sessionIn(project, host).start();

    expect(Date.now() - Date.parse((await examine()).last_called)).toBeLessThan(30_000);
    expect(project.has("../home/.local/state/constraint-engine/history.db")).toBe(false);
  });

  test("the probe fails when the package is gone", async () => {
    const { examine } = await installed(host, { without: ["constraints", "constraints-hook"] });
    const report = await examine();
    expect(report).toMatchObject({ probe: "failed", findings: expect.arrayContaining([finding("not installed")]) });
    expect(report.findings.filter(({ message }) => message.includes('{"'))).toEqual([]);
  });
});

const OPENCLAW = {
  plugins: { entries: { "constraint-engine": { enabled: true, hooks: { allowConversationAccess: true } } } },
};

test.each([
  ["gemini", ".gemini/trustedFolders.json", ({ root }) => ({ [`${root}/src`]: "TRUST_PARENT" }), true],
  [
    "gemini",
    ".gemini/trustedFolders.json",
    ({ top, root }) => ({ [top]: "TRUST_FOLDER", [root]: "DO_NOT_TRUST" }),
    false,
  ],
  ["copilot", ".copilot/config.json", ({ top }) => ({ trustedFolders: [top] }), true],
  ["copilot", ".copilot/config.json", ({ root }) => ({ trustedFolders: [`${root}-other`] }), false],
  ["openclaw", ".openclaw/openclaw.json", () => OPENCLAW, true],
  ["claude", ".claude.json", ({ root }) => ({ projects: { [root]: { hasTrustDialogAccepted: true } } }), true],
])("%s's trust is read from %s", async (host, file, settings, trusted) => {
  const { project, examine } = await installed(host);
  expect((await examine()).trusted).not.toBe(true);
  project.write({ [`../home/${file}`]: JSON.stringify(settings(project)) });
  expect((await examine()).trusted).toBe(trusted);
});

test.each([
  ["claude", ".claude/settings.local.json", '{"disableAllHooks": true}', "turns all hooks off"],
  ["codex", "../home/.codex/config.toml", "[features]\nhooks = false", "turns hooks off"],
  ["codex", ".codex/config.toml", "[features]\ncodex_hooks = false", "turns hooks off"],
  ["gemini", "../home/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "turns the hook off"],
  ["cursor", ".cursor/hooks.json", "{\n,", "hooks.json:2:"],
  ["opencode", ".opencode/plugins/constraint-engine.js", "// Written by `constraints init`", "out of date"],
])("%s: a problem in %s is found", async (host, file, text, message) => {
  const { project, problems } = await installed(host);
  project.write({ [file]: text });
  expect(await problems()).toContainEqual(finding(message));
});

test("an edited hook command is reported, and isn't run", async () => {
  const { project, examine } = await installed("claude");
  project.write({
    ".claude/settings.json": project.read(".claude/settings.json").replaceAll("ce(){", ": > ran; ce(){"),
  });

  expect(await examine()).toMatchObject({ probe: "not run", findings: expect.arrayContaining([finding("edited")]) });
  expect(project.has("ran")).toBe(false);
});

test("a user-level hook needs no trust where the project's does", async () => {
  const { project, examine } = await installed("copilot");
  await project.engine.init({ hosts: ["copilot"], user: true });
  expect(await examine()).toMatchObject({ scope: "user", trusted: true });
});

test.each([
  ["claude", ".claude/settings.json", { enabledPlugins: { "constraint-engine@constraint-engine": true } }],
  [
    "openclaw",
    ".openclaw/openclaw.json",
    { plugins: { ...OPENCLAW.plugins, load: { paths: ["/lib/constraint-engine"] } } },
  ],
])("the package as a plugin of %s counts as installed", async (host, file, settings) => {
  const { engine } = machine({ files: { [`../home/${file}`]: JSON.stringify(settings) } });
  expect(await engine.doctor()).toMatchObject({ ok: true, hosts: [{ host, installed: true, file: `~/${file}` }] });
});

test("--strict exits 1 for a problem, and only then", () => {
  const project = machine();
  const strict = (...args) => project.cli(["doctor", "--strict", ...args]);
  expect(project.cli(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Fix: Run: constraints init"),
  });
  expect(strict().status).toBe(1);

  project.cli(["init"]);
  project.write({ ".cursorrules": "" });
  expect([strict().status, strict("--host", "cursor").status]).toEqual([0, 1]);

  project.rule("broken", "wen: { run: ls }");
  const { status, stdout } = strict("--json");
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 1, ok: false, findings: [finding("broken.md")] });
});

const hooksOf = ({ project }) => JSON.stringify({ hooks: JSON.parse(project.read(".claude/settings.json")).hooks });
const seen = async ({ engine }) =>
  [await engine.doctor(), await engine.insights.overview()].map(({ hosts }) => hosts.some((host) => host.installed));

test("a hook in Claude Code's managed settings counts, and a policy that forbids ours is a problem", async () => {
  const own = await installed("claude");
  const managed = machine();
  for (const project of [own.project, managed]) project.env.CLAUDE_CODE_MANAGED_SETTINGS_PATH = `${project.top}/etc`;
  expect(await seen(managed)).toEqual([false, false]);
  managed.write({ "../etc/managed-settings.d/10-rules.json": hooksOf(own) });
  expect(await seen(managed)).toEqual([true, true]);
  own.project.write({ "../etc/managed-settings.json": '{"allowManagedHooksOnly": true}' });
  expect(await own.problems()).toEqual([finding("managed-settings.json keeps the hook from running")]);
});

test("a plugin that is in no settings file counts until a session starts without it", async () => {
  const project = machine();
  await sessionIn(project, "claude:plugin").start();
  expect(await seen(project)).toEqual([true, true]);
  await sessionIn(project, "claude").start();
  expect(await seen(project)).toEqual([false, false]);
});

test.each([
  ["claude", "CLAUDE_CODE_SAFE_MODE", "1", "turns the hook off"],
  ["opencode", "OPENCODE_DISABLE_PROJECT_CONFIG", "true", "turns the hook off"],
  ["gemini", "GEMINI_RESTRICTED_MODE", "true", "isn't trusted"],
])("%s: %s=%s is a problem", async (host, name, value, message) => {
  const { project, problems } = await installed(host);
  Object.assign(project.env, { GEMINI_CLI_TRUST_WORKSPACE: "true", [name]: value });
  expect(await problems()).toEqual([finding(message)]);
});

test("OpenClaw's settings are JSON5, in the folder of its home and profile", async () => {
  const { project, examine } = await installed("openclaw");
  Object.assign(project.env, { OPENCLAW_HOME: "~/bot", OPENCLAW_PROFILE: "work" });
  project.write({
    "../home/bot/.openclaw-work/openclaw.json":
      "{ plugins: { entries: { 'constraint-engine': { enabled: true, hooks: { allowConversationAccess: true } } } } }",
  });
  expect((await examine()).trusted).toBe(true);
});

test("a hook whose advice is worded otherwise is live, and `init` rewrites it", async () => {
  const { project, problems } = await installed("claude");
  const written = project.read(".claude/settings.json");
  project.write({ ".claude/settings.json": written.replaceAll("Install it from its source", "Fetch it") });
  expect(await problems()).toEqual([]);
  await project.engine.init({ hosts: ["claude"] });
  expect(project.read(".claude/settings.json")).toBe(written);
});
