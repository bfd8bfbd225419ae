import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const CONFIG = ".claude/constraint-engine.yaml";

test.each([
  ["", "disable: [git-force-push]\n"],
  ["# Ours\npacks: [git] # few\n", "# Ours\npacks: [git] # few\ndisable: [git-force-push]\n"],
  ["disable: files-shred # one\n", "disable: [files-shred, git-force-push] # one\n"],
  ["disable:\n  - files-shred\npacks: [git]\n", "disable:\n  - files-shred\n  - git-force-push\npacks: [git]\n"],
  [
    "Disable: # why\n- files-shred # slow\npacks: [git]\n",
    "Disable: # why\n- files-shred # slow\n- git-force-push\npacks: [git]\n",
  ],
  ["\ufeffpacks: [git]\r\ndisable:\r\n", "\ufeffpacks: [git]\r\ndisable: [git-force-push]\r\n"],
])("switching a rule off keeps the rest of %j", async (before, after) => {
  const { engine, read, violated } = scratch({ config: before });
  await engine.insights.toggle("git-force-push", false);
  expect(read(CONFIG)).toBe(after);
  expect(await violated("git push --force")).toEqual([]);
  await engine.insights.toggle("git-force-push", true);
  expect(await violated("git push --force")).toEqual(["git-force-push"]);
});

test.each([
  ["disable:\r\n  - git-force-push # ours\r\n  - files-shred # slow\r\n", "disable:\r\n  - files-shred # slow\r\n"],
  ["disable:\n- git-force-push\npacks: [git]", "disable:\n  []\npacks: [git]"],
])("switching a rule on takes only its line from %j", async (before, after) => {
  const { engine, read } = scratch({ config: before });
  expect((await engine.insights.toggle("git-force-push", true)).enabled).toBe(true);
  expect(read(CONFIG)).toBe(after);
});

test.each([
  [{}, ".constraint-monitor.yaml"],
  [
    { "config/enforcement.json": '{"enforcement": {"blocking_levels": ["critical"]}, "ours": 1}' },
    "config/enforcement.json",
  ],
  [{ "config/enforcement.json": '\ufeff{\r\n\t"blocking_levels": []\r\n}' }, "config/enforcement.json"],
])("a level is changed in the file that decides it", async (files, changed) => {
  const rules = "constraints:\n  - { id: no-var, pattern: 'var ', severity: warning }\n";
  const { engine, check, git } = scratch({ files: { ".constraint-monitor.yaml": rules, ...files } });
  expect((await engine.insights.configure({ levels: { warning: "deny" } })).levels.warning).toBe("deny");
  expect((await check({ kind: "write", path: "a.js", content: "var a" })).verdict).toBe("deny");
  expect(git("diff", "--name-only").trim()).toBe(changed);
});

test("a built-in or Constraint Monitor rule can be copied to the playground", async () => {
  const rules = "constraints:\n  - { id: m, pattern: 'var ', semantic_validation: true, exceptions: ['*.md'] }\n";
  const { insights } = scratch({ files: { ".constraint-monitor.yaml": rules } }).engine;
  const { text } = await insights.rule("m");
  expect(text).toContain('narrows it: {"except":["*.md"]}');
  expect((await insights.tryRule(text)).statement).toBe("m");
  expect((await insights.tryRule((await insights.rule("git-force-push")).text)).faults).toEqual([]);
});
