import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { DIALECTS, patchText } from "./support/dialects.ts";

test("a patch that comes in a field named command isn't read as shell", async () => {
  const project = scratch({ rules: { clean: { when: { run: "git clean" } } } });
  const { before, patch } = DIALECTS.codex;
  const text = patchText("*** Update File: help.md", "@@", " git clean -f", "+$(git clean -f); it's gone");
  const payload = before({ session: "one", id: "one", cwd: project.root }, patch(text));
  expect(await project.engine.hook("codex", JSON.stringify(payload))).toBe("");
});

test.each([
  ["claude", ".claude/settings.json"],
  ["codex", ".codex/hooks.json"],
  ["gemini", ".gemini/settings.json"],
  ["cursor", ".cursor/hooks.json"],
])("%s's hooks start no package runner, and their file has no byte-order mark", (host, file) => {
  const project = scratch();
  project.cli(["init", "--host", host]);
  const text = readFileSync(project.path(file), "utf8");
  expect(text).toMatch(/^\{.*constraints/s);
  expect(text).not.toMatch(/\b(npx|bunx|dlx|npm exec)\b/);
});
