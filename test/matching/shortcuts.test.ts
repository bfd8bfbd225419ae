import { lstatSync, symlinkSync } from "node:fs";
import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dirname, join, resolvePath } from "../../src/core/paths.ts";
import { attempt, DiskFacts } from "../../src/facts/disk.ts";
import { scratch } from "../support/scratch.ts";

const textOf = (parts, maxLength, between = "") =>
  fc.array(fc.constantFrom(...parts), { maxLength }).map((each) => each.join(between));

test("paths are joined, resolved and cut as node:path does it", () => {
  const path = textOf(["/", "/", ".", "..", "a", "bc", " ", "\n", "\\"], 8);
  fc.assert(
    fc.property(fc.array(path, { maxLength: 4 }), path, path, (parts, folder, name) => {
      expect(join(...parts)).toBe(posix.join(...parts));
      expect(dirname(name)).toBe(posix.dirname(name));
      expect(resolvePath(`/${folder}`, name)).toBe(posix.resolve(`/${folder}`, name));
    }),
    { seed: 1, numRuns: 20_000 },
  );
});

test("what is known of a path doesn't depend on which paths were looked at before", () => {
  const project = scratch({ git: false, files: { "a/b/file": "x", file: "x" } });
  symlinkSync("a/b", project.path("link"));
  symlinkSync("missing", project.path("a/broken"));
  const path = textOf(["a", "b", "file", "link", "broken", "missing", "..", ".", ""], 3, "/");
  fc.assert(
    fc.property(fc.array(path, { maxLength: 30 }), (names) => {
      const disk = new DiskFacts();
      for (const each of names.map((name) => `${project.root}/${name}`)) {
        disk.stat(dirname(each));
        expect(disk.stat(each)?.ino).toBe(attempt(() => lstatSync(each).ino));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("the index of patterns leaves out none that matches", async () => {
  const programs = ["git", "npm", "sudo", "rm", "python", "python3", "docker", "Git", "git.exe", "git|npm", "tool"];
  const words = "push|commit push i install test run rm remove container -f --force * src Push pu* git".split(" ");
  const pattern = fc.tuple(fc.constantFrom(...programs), textOf(words, 3, " "));
  const starts = [...programs.slice(0, -2), "tool", "sudo git", "git -C src", "npx", "python3.12 -m", "/bin/rm"];
  const command = fc.tuple(fc.constantFrom(...starts), textOf([...words.slice(1, -3), "Push", "git"], 3, " "));
  const patterns = fc.sample(pattern, { seed: 1, numRuns: 150 });
  // A pattern whose program is in quotes means the same, but is tried on every command.
  const rules = patterns.flatMap(([program, rest], at) => [
    [`indexed-${at}`, { when: { run: `${program} ${rest}`.trim() } }],
    [`plain-${at}`, { when: { run: `${program.replace(/[^|]+/g, '"$&"')} ${rest}`.trim() } }],
  ]);
  const project = scratch({ rules: Object.fromEntries(rules), config: "packs: []\n" });
  let matches = 0;
  for (const typed of fc.sample(command, { seed: 2, numRuns: 300 })) {
    const ids = await project.violated(typed.join(" "));
    const numbers = (kind) => ids.flatMap((id) => (id.startsWith(kind) ? id.slice(kind.length) : [])).sort();
    expect(numbers("indexed"), typed.join(" ")).toEqual(numbers("plain"));
    matches += numbers("plain").length;
  }
  expect(matches).toBeGreaterThan(300);
});
