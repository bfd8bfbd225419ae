import { renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const rules = { todo: { when: { text: "TODO" } } };

async function found(project, options = {}) {
  const { results } = await project.engine.audit(options);
  return results.flatMap(({ findings }) => findings.map(({ file, line }) => `${file}:${line}`));
}

test("untracked files are audited, except with --staged, and the repository is left as it was", async () => {
  const project = scratch({ rules, files: { ".gitignore": "dist\n" } });
  project.write({
    "new/é b.ts": "\r\nTODO\r\n",
    "dist/a.js": "TODO\n",
    empty: "",
    "a.bin": "\0TODO",
    "../secret": "TODO",
  });
  symlinkSync("../secret", project.path("link"));
  project.git("init", "nested");
  const state = () => [project.git("status", "--short"), project.git("count-objects")];
  const before = state();

  expect(await found(project)).toEqual(["new/é b.ts:2"]);
  expect(await found(project, { since: "HEAD" })).toEqual(["new/é b.ts:2"]);
  expect(await found(project, { staged: true })).toEqual([]);
  expect(state()).toEqual(before);
});

test("a file that was only moved, and our own log, add no finding", async () => {
  const project = scratch({ rules, files: { "a.ts": "TODO old\n" } });
  renameSync(project.path("a.ts"), project.path("b.ts"));
  await project.check({ kind: "write", path: "c.ts", content: "TODO" }, { record: true });

  expect(await found(project)).toEqual([]);
});

test("untracked files are audited before the first commit", async () => {
  const project = scratch({ rules, git: false, files: { "a.ts": "TODO\n" } });
  project.git("init");

  expect(await found(project)).toEqual(["a.ts:1"]);
});

test("text that .gitattributes hides from diffs is audited, and a binary file isn't", async () => {
  const kept = "one\ntwo\nthree\nfour\nTODO old\n";
  const files = { ".gitattributes": "*.js -diff\n*.dat binary\n", "edited.js": kept, "old.js": `// old\n${kept}` };
  const project = scratch({ rules, files });
  const many = Array.from({ length: 150 }, (_, index) => `gen/[${index}].dat`);
  renameSync(project.path("old.js"), project.path("moved.js"));
  project.write({
    "edited.js": `${kept}TODO\n`,
    "moved.js": `// old\n${kept}TODO\n`,
    "image.dat": "\0TODO\n",
    ...Object.fromEntries(many.map((file) => [file, "TODO\n"])),
  });
  const expected = ["edited.js:6", "moved.js:7", ...many.map((file) => `${file}:1`)].sort();

  expect((await found(project)).sort()).toEqual(expected);
  expect((await found(project, { since: "HEAD" })).sort()).toEqual(expected);
  project.git("add", "--all");
  expect((await found(project, { staged: true })).sort()).toEqual(expected);
});
