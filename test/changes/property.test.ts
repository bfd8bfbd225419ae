import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { attempt } from "../../src/facts/disk.ts";
import { watchCheckouts } from "../../src/facts/watch/current-status.ts";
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
    link: () => symlinkSync(text === "one\n" ? project.home : text ? other : file, clear(file)),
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

/** More events than the kernel's queue holds. Alternating between two files keeps it from merging them. */
function overflow({ root }) {
  for (let count = 0; count < 17_000; count++) utimesSync(count % 2 ? root : `${root}/.gitignore`, count, count);
}

test.each([
  ["by git alone", false, 19],
  ["with file events that overflow or end with the daemon", true, 23],
])(
  "%s, every change is recorded, and undoing calls in reverse restores each earlier state",
  { timeout: 240_000 },
  async (_, isWatched, seed) => {
    let stop = () => {};
    onTestFinished(() => stop());
    const call = fc.record({
      steps: fc.array(step, { minLength: 1, maxLength: 4 }),
      mishap: fc.constantFrom("none", "none", "overflow", "killed"),
    });
    const property = fc.asyncProperty(fc.array(call, { minLength: 2, maxLength: 6 }), async (sequence) => {
      const { project, opaque, changes } = withUnsavedWork({ files: { "lib/a.js": "lib\n" } });
      const startDaemon = async () => {
        stop();
        if (isWatched) stop = await watchCheckouts(`${project.top}/excerpts`, () => {});
      };
      project.git("checkout", "-b", "other");
      project.git("mv", "lib/a.js", "src/b c.js");
      project.git("commit", "--message=Move");
      await startDaemon();
      const recorded = [];
      for (const { steps, mishap } of sequence) {
        const before = treeOf(project.root);
        await opaque(async () => {
          if (isWatched && mishap === "overflow") overflow(project);
          for (const each of steps) perform(project, each);
          if (mishap === "killed") await startDaemon();
        });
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
    const looped = { steps: [{ kind: "link", path: "src", other: "src", text: "" }], mishap: "none" };
    const reset = { steps: [{ kind: "switch", path: "src", other: "src", text: "" }], mishap: "overflow" };
    await fc.assert(property, { examples: [[[looped, reset]]], seed, numRuns: 12 });
  },
);
