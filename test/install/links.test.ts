import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

function linked(link, target) {
  const project = scratch();
  mkdirSync(project.path(`${link}/..`), { recursive: true });
  symlinkSync(target, project.path(link));
  return project;
}

test.each([
  [".claude/skills", "../.agents/skills", ".agents/skills"],
  [".claude", "config/claude", "config/claude/skills"],
  [".claude/settings.json", "../shared/settings.json", "shared/settings.json"],
])("init makes the missing target of %s, which is in the project", async (link, target, made) => {
  const project = linked(link, target);
  expect((await project.engine.init({ hosts: ["claude"] })).skillObstacles).toEqual([]);
  expect(project.has(made)).toBe(true);
  expect(project.read(".claude/settings.json")).toContain("PreToolUse");
});

test.each([
  ["a link that leads out of the project", () => linked(".claude/skills", "../../elsewhere")],
  ["a link to itself", () => linked(".claude/skills", "skills")],
  ["a file", () => scratch({ files: { ".claude/skills": "../.agents/skills" } })],
])("init installs the hook, and names a skills folder that is %s", async (_, make) => {
  const project = make();
  const { stderr } = project.cli(["init", "--host", "claude"]);
  expect(stderr).toContain(".claude/skills is a broken link, or isn't a folder");
  expect(stderr).not.toContain("someone else's");
  expect(project.read(".claude/settings.json")).toContain("PreToolUse");
  expect(project.has("../elsewhere")).toBe(false);
});

test("init says which link keeps it from writing the hook", async () => {
  const project = linked(".claude", "../elsewhere");
  await expect(project.engine.init({ hosts: ["claude"] })).rejects.toThrow(/\.claude is a broken link/);
});
