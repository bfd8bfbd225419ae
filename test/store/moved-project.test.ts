import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { isExactCopy, isSameFolder } from "../../src/project/state/folder-identity.ts";
import { scratch } from "../support/scratch.ts";

const rules = { pip: { when: { run: "pip" } }, lint: { when: { run: "make" }, require: { passes: "true" } } };
const ALL = { violations: 1, trusted: true, entries: 1, team: true };
const NONE = { violations: 0, trusted: false, entries: 0, team: false };
const UNRELATED = "mkdir project; cp -R moved/output project; git init project";

/** A project with every kind of state. `stateAt` says how much of it a folder has. */
async function used(options = {}) {
  const { engine, top, env, check } = scratch({ rules, ...options });
  const collector = createServer((request, response) => request.resume().on("end", () => response.end("{}")));
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void collector.close());
  await check("pip install x", { record: true });
  await engine.trust(true);
  await engine.memory.save("project", "releases", "On Tuesdays");
  await engine.team.export(`http://127.0.0.1:${collector.address().port}`);
  const engineAt = (name) => {
    const other = createEngine({ cwd: join(top, name), env });
    onTestFinished(() => other.close());
    return other;
  };
  const stateAt = async (name) => {
    const other = engineAt(name);
    return {
      violations: (await other.status()).violations_30d,
      trusted: (await other.trust())[0].trusted,
      entries: (await other.memory.list("project")).length,
      team: (await other.team.status()).repository !== undefined,
    };
  };
  const sh = (line) => execFileSync("sh", ["-ec", line], { cwd: top, env, stdio: "pipe" });
  return { engineAt, stateAt, sh, records: join(env.HOME, ".local/state/constraint-engine/repositories") };
}

describe.each([
  ["this release", false],
  ["a release that stored by path", true],
])("state from %s", (_, byPath) => {
  test.each([
    ["follows a rename", "mv project moved", { moved: ALL }],
    ["follows a move to another file system", "cp -Rp project moved; rm -rf project", { moved: ALL }],
    ["skips a new repository at the old path", `mv project moved; ${UNRELATED}`, { project: NONE, moved: ALL }],
    ["skips it when opened second", `mv project moved; ${UNRELATED}`, { moved: ALL, project: NONE }],
    ["skips a clone at the old path", "mv project moved; git clone moved project", { project: NONE, moved: ALL }],
    ["skips a new repository in the same folder", "rm -rf project/.git; git init project", { project: NONE }],
    ["skips a clone", "git clone project other", { other: NONE, project: ALL }],
    ["skips a copy", "cp -R project other", { other: NONE, project: ALL }],
    ["skips a copy with the same times", "cp -Rp project other", { other: NONE, project: ALL }],
    ["skips a copy put in its place", "cp -R project x; rm -rf project; mv x project", { project: NONE }],
    ["returns with a backup", "tar cf t project; rm -rf project; tar xf t", { project: ALL }],
    ["reaches a worktree", "mv project moved; git -C moved worktree add ../tree", { tree: ALL, moved: ALL }],
    ["outlasts an edited description", "echo Shop > project/.git/description", { project: ALL }],
  ])("%s", async (_, line, expected) => {
    const { sh, stateAt, records, engineAt } = await used();
    if (byPath) {
      rmSync(records, { recursive: true });
      await engineAt("home").status();
    }
    sh(line);

    for (const [name, state] of Object.entries(expected)) expect(await stateAt(name), name).toEqual(state);
  });
});

test("a folder outside git keeps its state through a rename and git init", async () => {
  const { sh, stateAt } = await used({ git: false });
  sh("mv project moved; cp -Rp moved project");
  expect([await stateAt("project"), await stateAt("moved")]).toEqual([NONE, ALL]);
  sh("git init moved");
  expect(await stateAt("moved")).toEqual(ALL);
  sh("rm -rf moved/.git; git init moved");
  expect(await stateAt("moved")).toEqual(NONE);
});

test("two repositories that swap places keep their own state", async () => {
  const { sh, stateAt } = await used();
  sh("git clone project other");
  await stateAt("other");
  sh("mv project spare; mv other project; mv spare other");

  expect([await stateAt("project"), await stateAt("other")]).toEqual([NONE, ALL]);
});

test("a path that was missing at the upgrade goes back to its repository, not to a new one", async () => {
  const { sh, stateAt, records, engineAt } = await used();
  rmSync(records, { recursive: true });
  sh("mv project moved");
  await engineAt("home").status();
  sh(`sleep 0.05; ${UNRELATED}`);
  expect(await stateAt("project")).toEqual(NONE);
  sh("rm -rf project; mv moved project");
  expect(await stateAt("project")).toEqual(ALL);
});

test("damaged records are replaced, and a known repository adds none", async () => {
  const { stateAt, records } = await used();
  const names = readdirSync(records);
  for (const name of names) writeFileSync(join(records, name), "{");
  mkdirSync(join(records, "folder.json"));

  expect(await stateAt("project")).toEqual(ALL);
  expect(readdirSync(records).sort()).toEqual([...names, "folder.json"].sort());
});

test.each([
  ["renumbered inodes", {}, { inode: 2 }, true],
  ["a reused inode", {}, { birthTime: 6, initTime: 9001 }, false],
  ["no birth times", { birthTime: 0 }, { birthTime: 0 }, true],
  ["no birth times, and a rename", { birthTime: 0 }, { birthTime: 0, path: "/b" }, true],
  ["no birth times, and a reused inode", { birthTime: 0 }, { birthTime: 0, initTime: 9001 }, false],
  ["whole seconds at another path", { initTime: 7000 }, { path: "/b", inode: 2, birthTime: 6, initTime: 7000 }, false],
])("a repository is recognised, or not, with %s", (_, was, is, expected) => {
  const [before, now] = [was, is].map((each) => ({ path: "/a", inode: 1, birthTime: 5, initTime: 7001, ...each }));

  expect(isSameFolder(before, now) || isExactCopy(before, now)).toBe(expected);
});
