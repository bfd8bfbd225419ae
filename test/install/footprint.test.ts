import { readdirSync, rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HOSTS, machine } from "./machine.ts";

const HARNESS = { "HARNESS.md": "# Harness\n" };
const HARNESS_SKILLS = ["harness-audit", "harness-constrain", "harness-status"];

const skillsIn = (project) => (project.has(".claude/skills") ? readdirSync(project.path(".claude/skills")).sort() : []);
const remove = (project, path) => rmSync(project.path(path), { recursive: true });

test.each(HOSTS)("for %s, init adds at most 3 files and 8 kB", async (host) => {
  const project = machine();
  await project.engine.init({ hosts: [host] });

  const files = project.git("ls-files", "--others").trim().split("\n");
  expect(files.length).toBeLessThanOrEqual(3);
  expect(files.reduce((sum, file) => sum + statSync(project.path(file)).size, 0)).toBeLessThanOrEqual(8000);
});

test.each([
  [{}, ["ce"]],
  [HARNESS, ["ce", ...HARNESS_SKILLS]],
  [{ ".learnings/ERRORS.md": "" }, ["ce", "fm"]],
  [
    { ".constraint-monitor.yaml": "constraints: [{ id: no-var, pattern: var, message: No var }]\n" },
    ["ce", "constraints"],
  ],
])("a project with %j gets the skills %j", async (files, expected) => {
  const project = machine({ files });
  await project.engine.init();
  expect(skillsIn(project)).toEqual(expected);
});

test("a skill comes once the project has its files", async () => {
  const project = machine();
  await project.engine.init();
  project.write(HARNESS);
  await project.engine.init();
  expect(skillsIn(project)).toEqual(["ce", ...HARNESS_SKILLS]);
});

describe("a deleted skill", () => {
  async function trimmed() {
    const project = machine({ files: HARNESS });
    await project.engine.init();
    for (const name of ["ce", "harness-audit"]) remove(project, `.claude/skills/${name}`);
    return project;
  }

  test.each([
    ["here", () => {}],
    ["on a teammate's machine", (project) => remove(project, "../home/.local")],
  ])("stays deleted %s", async (_, prepare) => {
    const project = await trimmed();
    prepare(project);
    await project.engine.init();
    await project.engine.init();
    expect(skillsIn(project)).toEqual(["harness-constrain", "harness-status"]);
  });

  test("comes back with --skills, like every other", async () => {
    const project = await trimmed();
    project.cli(["init", "--skills"]);
    expect(skillsIn(project)).toEqual(["ce", "ce-draft", "ce-remember", "constraints", "fm", ...HARNESS_SKILLS]);
  });
});

test("a skill that is there is updated and uninstalled, though init wouldn't add it", async () => {
  const file = ".claude/skills/fm/SKILL.md";
  const project = machine({ files: { [file]: "<!-- Written by `constraints init` -->\n" } });
  await project.engine.init();
  expect(project.read(file)).toContain("name: fm");
  await project.engine.uninstall();
  expect(project.has(".claude")).toBe(false);
});

test("our skill is added once someone else's of that name is gone", async () => {
  const project = machine({ files: { ".claude/skills/ce/SKILL.md": "Mine" } });
  await project.engine.init();
  remove(project, ".claude/skills/ce");
  await project.engine.init();
  expect(skillsIn(project)).toEqual(["ce"]);
});

test("each command that the one skill names for more instructions prints them", async () => {
  const project = machine();
  await project.engine.init();
  const named = project.read(".claude/skills/ce/SKILL.md").match(/(?<=`constraints )(skill [\w-]+|import --guide)/g);

  expect(named.map((command) => project.cli(command.split(" ")).stdout)).toEqual([
    expect.stringContaining("constraints add"),
    expect.stringContaining("constraints save"),
    expect.stringContaining("constraints observ"),
  ]);
  expect(project.cli(["skill", "nope"])).toMatchObject({ status: 2, stderr: expect.stringContaining("ce-remember") });
});

test.each(["init", "uninstall"])("%s removes the files of OpenClaw's plugin from 0.2.0", async (command) => {
  const folder = ".openclaw/extensions/constraint-engine";
  const old = [`${folder}/index.js`, `${folder}/package.json`];
  const project = machine({ files: Object.fromEntries(old.map((file) => [file, "Written by `constraints init`"])) });
  await project.engine[command]({ hosts: ["openclaw"] });
  expect([...old, `${folder}/index.mjs`].map(project.has)).toEqual([false, false, command === "init"]);
});

test("uninstall names what it leaves", async () => {
  const project = machine({ rules: { deploy: { when: { run: "make deploy" } } }, config: "disable: []\n" });
  await project.engine.init({ hosts: ["claude", "codex"] });
  await project.check("make deploy", { record: true });

  const [, left] = project.cli(["uninstall", "--host", "claude"]).stdout.split("Left in place:\n");
  expect(left.match(/(?<=^ {2})[^:]+/gm)).toEqual([
    ".codex/hooks.json",
    "output/constraints",
    expect.stringMatching(/constraint-engine\.yaml$/),
    "output/hooks",
    "~/.local/state/constraint-engine",
  ]);
});
