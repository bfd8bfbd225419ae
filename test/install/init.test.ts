import { lstatSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { HOSTS, machine, snapshot } from "./machine.ts";

const SETTINGS = {
  claude: [".claude/settings.json", "PreToolUse"],
  codex: [".codex/hooks.json", "PreToolUse"],
  gemini: [".gemini/settings.json", "BeforeTool"],
  copilot: [".github/hooks/constraint-engine.json", "preToolUse"],
  cursor: [".cursor/hooks.json", "preToolUse"],
};

const THEIRS = '{"hooks": [{"type": "command", "command": "./lint.sh"}]}';
const LAYOUTS = {
  comments: `// Ours\n{\n  /* keep */ "model": "x", // why\n  "hooks": {\n    // none yet\n  } // end\n}\n`,
  "other people's hooks": `{\n  "hooks": {\n    "EVENT": [\n      ${THEIRS} // lint\n    ],\n    "Other": [${THEIRS}]\n  }\n}\n`,
  "one line": `{"b":1,"hooks":{"EVENT":[${THEIRS}]},"a":[1,2]}`,
  "tabs and trailing commas": `{\n\t"hooks" : {\n\t\t"EVENT" : [ ${THEIRS}, ],\n\t},\n}\n\n`,
  CRLF: '{\r\n  "model": "x"\r\n}\r\n',
  "a byte-order mark": '\ufeff{\n  "model": "x"\n}\n',
  "empty containers": '{ "hooks": { "EVENT": [] } }',
  "an empty hooks object": '{"hooks": {}}\n',
  "an empty object": "{}\n",
  "only a version": '{\n  "version": 1\n}\n',
  "no text": "",
};

describe.each(Object.keys(SETTINGS))("%s's settings", (host) => {
  const [file, event] = SETTINGS[host];
  const options = { hosts: [host] };

  test.each(Object.keys(LAYOUTS))("with %s survive init, twice, and uninstall", async (layout) => {
    const text = LAYOUTS[layout].replace("EVENT", event);
    const project = machine({ git: false, files: { [file]: text } });

    await project.engine.init(options);
    const installed = project.read(file);
    const errors = [];
    const { hooks } = parseJson(installed.replace("\ufeff", ""), errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    expect(JSON.stringify(hooks[event].at(-1))).toContain("constraints-hook");
    expect(hooks[event]).toHaveLength(text.includes("lint.sh") ? 2 : 1);
    expect(/(?<!\r)\n/.test(installed)).toBe(layout !== "CRLF");

    expect((await project.engine.init(options)).hosts).toMatchObject([{ changed: false }]);
    expect(project.read(file)).toBe(installed);

    await project.engine.uninstall();
    expect(project.read(file)).toBe(text);
  });

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', 3],
    ['{\n  "hooks": []\n}', 2],
  ])("that hold %j are left alone, with the line named", (text, line) => {
    const project = machine({ git: false, files: { [file]: text } });
    const before = snapshot(project);

    const { status, stderr } = project.cli(["init", "--host", HOSTS.join(",")]);

    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(`${file}:${line}:`) });
    expect(snapshot(project)).toEqual(before);
  });
});

test.each([false, true])("uninstall takes back all that init wrote for every host (user: %s)", async (user) => {
  const project = machine({ files: { ".github/workflows/ci.yml": "on: push\n" } });
  for (const folder of [".codex", "../home/.gemini"]) mkdirSync(project.path(folder));
  const before = snapshot(project);

  await project.engine.init({ hosts: HOSTS, user });
  const added = Object.keys(snapshot(project)).filter((name) => !(name in before));
  expect(added.filter((name) => !name.startsWith(user ? "home/" : "project/"))).toEqual([]);
  expect((await project.engine.uninstall({ user: !user })).filter(({ changed }) => changed)).toEqual([]);

  const removed = (await project.engine.uninstall({ user })).map(({ host, changed }) => [host, changed]);
  // VS Code's hook is Copilot CLI's.
  expect(removed).toEqual(HOSTS.filter((host) => host !== "vscode").map((host) => [host, true]));
  expect(snapshot(project)).toEqual(before);
});

test("one host's broken file doesn't keep the other hooks from being removed", async () => {
  const project = machine();
  await project.engine.init({ hosts: ["claude", "codex"] });
  project.write({ ".claude/settings.json": "{\n,}" });

  expect(project.cli(["uninstall"])).toMatchObject({ status: 2, stderr: expect.stringContaining("settings.json:2:") });
  expect([project.read(".claude/settings.json"), project.has(".codex")]).toEqual(["{\n,}", false]);
});

test("an old entry is replaced, and a hook that shares its group stays", async () => {
  const hooks = [{ command: "constraints-hook claude" }, { command: "./lint.sh" }];
  const project = machine({ files: { ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks }] } }) } });

  await project.engine.init();

  const { Stop } = JSON.parse(project.read(".claude/settings.json")).hooks;
  expect(Stop).toEqual([{ hooks: [hooks[1]] }, { hooks: [expect.objectContaining({ timeout: 30 })] }]);
});

test("a settings file that is a link stays one", async () => {
  const project = machine({ files: { "shared.json": "{}\n", ".claude/keep": "" } });
  symlinkSync("../shared.json", project.path(".claude/settings.json"));

  await project.engine.init();

  expect(lstatSync(project.path(".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(project.read("shared.json")).toContain("constraints-hook");
});

test.each([
  ["nothing", {}, ["claude"]],
  ["a program on the PATH", { "../bin/codex": "" }, ["codex"]],
  ["a user's folder", { "../home/.config/opencode/x": "", "../home/.copilot/x": "" }, ["copilot", "opencode"]],
  ["a project's files", { "CLAUDE.md": "", ".cursor/rules/x": "" }, ["claude", "cursor"]],
  ["our own config", { ".openclaw/constraint-engine.yaml": "", "GEMINI.md": "" }, ["gemini"]],
])("with %s in sight, init picks its hosts", async (_, files, expected) => {
  const project = machine();
  project.write(files);
  expect((await project.engine.init()).hosts.map(({ host }) => host)).toEqual(expected);
});

test("init names each trust step and takes none", () => {
  const project = machine();
  const { stdout } = project.cli(["init", "--host", "codex", "--host", "gemini", "--host", "copilot"]);

  expect(stdout).toMatch(
    /Codex: .*approve the hooks.*\n.*Gemini CLI: .*trust the folder.*\n.*Copilot CLI: .*trust the/,
  );
  expect(Object.keys(snapshot(project)).filter((name) => name.startsWith("home/"))).toEqual([]);
});

test("init says when the host won't load the file", () => {
  const project = machine({ files: { ".claude/settings.json": "// Ours\n{}" } });
  expect(project.cli(["init"]).stderr).toContain(
    "Claude Code won't load .claude/settings.json, because of its comments",
  );
});

test("an unknown host is refused with the nearest name", () => {
  expect(machine().cli(["init", "--host", "gemeni"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("gemini"),
  });
});

test("each host gets its own units and its own kind of skill", async () => {
  const project = machine();
  await project.engine.init({ hosts: HOSTS });
  const first = (host) => JSON.parse(project.read(SETTINGS[host][0])).hooks[SETTINGS[host][1]][0];

  expect(first("gemini").hooks[0].timeout).toBe(30_000);
  expect([first("codex").hooks[0].timeout, first("copilot").timeoutSec, first("cursor").timeout]).toEqual([30, 30, 30]);
  expect(parseToml(project.read(".gemini/commands/ce.toml")).prompt).toMatch(/^ce \{\{args\}\}\n/);
  expect(project.read(".opencode/commands/ce.md")).toMatch(/\n---\nce \$ARGUMENTS\n/);
  for (const folder of [".agents", ".github", ".cursor", ".openclaw/extensions/constraint-engine"])
    expect(project.read(`${folder}/skills/ce/SKILL.md`)).toMatch(/^---\nname: ce\n(?!.*\$ARGUMENTS)/s);
});

test("someone else's skill of the same name is left alone", async () => {
  const project = machine({ files: { ".claude/skills/ce/SKILL.md": "Mine" } });
  expect((await project.engine.init()).foreignSkills).toEqual([".claude/skills/ce/SKILL.md"]);
  await project.engine.uninstall();
  expect(project.read(".claude/skills/ce/SKILL.md")).toBe("Mine");
});

test.each([
  ["free", {}, "output/constraints"],
  ["git-ignored", { ".gitignore": "output/\n" }, ".constraints"],
  ["in use", { "output/report.pdf": "" }, ".constraints"],
])("when output/ is %s, rules go where they are loaded from", async (_, files, directory) => {
  const project = machine({ files });
  await project.engine.init();
  expect((await project.engine.init()).directory).toBe(directory);

  project.write({ [`${directory}/active/deploy.md`]: "---\nwhen: { run: make deploy }\n---\n# No deploys\n" });
  expect(await project.violated("make deploy")).toEqual(["deploy"]);
});

test("the Claude Code plugin has the package's version", () => {
  const versionIn = (file) => JSON.parse(readFileSync(new URL(`../../${file}`, import.meta.url), "utf8")).version;
  expect(versionIn(".claude-plugin/plugin.json")).toBe(versionIn("package.json"));
});
