import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { attempt } from "../../src/facts/disk.ts";
import { treeOf, withUnsavedWork } from "./support.ts";

const path = fc.constantFrom(
  "notes.md",
  ".env",
  "src",
  "src/a.js",
  "src/b c.js",
  "lib",
  "lib/a.js",
  "lib/x/é.js",
  "data",
  "data/rows",
);
const step = fc.record({
  kind: fc.constantFrom(
    "write",
    "write",
    "append",
    "delete",
    "rename",
    "link",
    "chmod",
    "add",
    "commit",
    "switch",
    "stash",
    "reset",
  ),
  path,
  other: path,
  text: fc.constantFrom("", "one\n", "two\n", "\0\xff"),
});

/** A step that doesn't fit the files as they are fails, which is part of the test. */
function perform(project, { kind, text, ...names }) {
  const [file, other] = [project.path(names.path), project.path(names.other)];
  const clear = (each) => {
    rmSync(each, { recursive: true, force: true });
    mkdirSync(dirname(each), { recursive: true });
    return each;
  };
  const steps = {
    write: () => writeFileSync(clear(file), text),
    append: () => appendFileSync(file, text),
    delete: () => rmSync(file, { recursive: true }),
    rename: () => renameSync(file, clear(other)),
    // Git itself lists nothing below a link that leads in a circle, so links lead out of the project.
    link: () => symlinkSync(text ? project.home : `${project.top}/missing`, clear(file)),
    chmod: () => lstatSync(file).isFile() && chmodSync(file, lstatSync(file).mode ^ 0o111),
    add: () => project.git("add", "--all"),
    commit: () => project.commit(),
    switch: () => project.git("checkout", "--force", "-"),
    stash: () => project.git("stash", "--include-untracked"),
    reset: () => project.git("reset", "--hard", "HEAD~"),
  };
  attempt(steps[kind]);
}

const differing = (one, other) =>
  [...new Set([...Object.keys(one), ...Object.keys(other)])].filter((name) => one[name] !== other[name]).sort();

test("every change is recorded, and undoing any sequence of calls in reverse restores each earlier state", {
  timeout: 240_000,
}, async () => {
  const calls = fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 6 });
  const property = fc.asyncProperty(calls, async (sequence) => {
    const { project, opaque, changes } = withUnsavedWork({ files: { "lib/a.js": "lib\n" } });
    project.git("checkout", "-b", "other");
    project.git("mv", "lib/a.js", "src/b c.js");
    project.git("commit", "--message=Move");
    const recorded = [];
    for (const steps of sequence) {
      const before = treeOf(project.root);
      await opaque(() => steps.map((each) => perform(project, each)));
      const listed = await changes.list();
      const call = listed.length > recorded.length ? listed[0] : undefined;
      expect(call?.files.map((file) => file.path).sort() ?? []).toEqual(differing(before, treeOf(project.root)));
      if (call) recorded.unshift({ id: call.id, before });
    }
    for (const { id, before } of recorded) {
      expect((await changes.undo(id)).skipped).toEqual([]);
      expect(treeOf(project.root)).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 20 });
});
