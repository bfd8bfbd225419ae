import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const PROGRAMS = ["grep -r", "grep -rE", "grep -rF", "git grep", "git grep -E", "git grep --untracked"];
const OPTIONS = ["", "", "-n", "-i", "-w", "-v", "-l", "-c", "-iw"];
const PATTERNS = [
  "alice",
  "ALICE",
  "ali",
  "bob",
  "tea",
  "^alice",
  "Oslo$",
  "a.ice",
  "zed|bob",
  "zed\\|bob",
  "l+i",
  "[[:upper:]]s",
];
const PATHS = [".", "data", "src", "data/customers", "src data"];

test("a search is stopped exactly when the real program prints a protected line", async () => {
  const project = scratch({
    files: { "data/customers/a.csv": "alice,no#1,Oslo\n", "data/prices.csv": "tea\n", "src/a.ts": "alice bob\n" },
    rules: { private: { when: { read: "data/customers/" } } },
  });
  project.write({ "data/customers/b.csv": "bob,no#2\n" });
  let seed = 7;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  for (let round = 0; round < 80; round++) {
    const command = `${pick(PROGRAMS)} ${pick(OPTIONS)} '${pick(PATTERNS)}' ${pick(PATHS)}`;
    const { stdout } = spawnSync("bash", ["-c", command], { cwd: project.root, env: project.env, encoding: "utf8" });
    const stopped = (await project.violated(command)).includes("private");
    expect({ command, stopped }).toEqual({ command, stopped: stdout.includes(",no#") });
  }
});
