import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { DAY, dateOf } from "../../src/core/time.ts";
import { agentIn } from "../support/agent.ts";
import { bytesIn, ENV, NOTES, withUnsavedWork } from "./support.ts";

const warningsOf = async (engine) => (await engine.doctor()).findings.map(({ message }) => message).join("\n");

test("a call that only reads leaves no trace in the store", async () => {
  const { agent, store } = withUnsavedWork();
  for (const command of [
    "git status && git diff | head",
    "grep -rn a src 2>/dev/null | wc -l",
    "cd src; ls",
    "sed -n 1,5p notes.md",
    "sed -n '/^def a/,/^def/p;40,+3p' notes.md",
    "gh pr view 12 --json title && gh api repos/a/b/pulls | jq length",
    "find . -name '*.js' | xargs cat",
    "bash -c 'git log -3'",
  ])
    await agent.pretend(command);
  await agent.call("Read", { file_path: "notes.md" });
  await agent.call("mcp__tracker__list_issues", {});
  expect(existsSync(store)).toBe(false);
});

test.each([
  "find . -name notes.md -delete",
  "sort -o notes.md src/a.js",
  "sed -n -i 1p notes.md",
  "sed -n '/a/w notes.md' src/a.js",
  "echo x > notes.md",
  "ls | grep notes | xargs rm",
  "git clean -fdq",
  "git diff --output=notes.md",
  "bash -c 'rm notes.md'",
])("%s is recorded", async (command) => {
  const { project, agent, changes } = withUnsavedWork();
  await agent.run(command, { approve: true });
  expect((await changes.undo()).files.map(({ path }) => path)).toEqual(["notes.md"]);
  expect(project.read("notes.md")).toBe(NOTES);
});

test("a file that a tool names is kept outside the project too", async () => {
  const { project, agent, changes } = withUnsavedWork();
  project.write({ "../home/.profile": "export A=1\n" });
  await agent.run("echo more >> ~/.profile", { approve: true });
  expect((await changes.undo()).files).toEqual([{ path: "~/.profile", change: "edited" }]);
  expect(project.read("../home/.profile")).toBe("export A=1\n");
});

test("the person's edits between calls, a commit and dependencies are no call's changes", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  await opaque(() => project.write({ "node_modules/a/index.js": "1" }));
  project.write({ "notes.md": "rewritten by hand\n" });
  await opaque(() => project.commit());
  await opaque(() => project.git("reset", "--soft", "HEAD~"));
  expect(await changes.list()).toEqual([]);
});

test("a file that git is told not to look at is kept", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  project.git("update-index", "--skip-worktree", "src/a.js");
  project.write({ "src/a.js": "my local settings\n" });
  await opaque(() => project.write({ "src/a.js": "" }));
  await changes.undo();
  expect(project.read("src/a.js")).toBe("my local settings\n");
});

test("unsaved files come back even if the call deleted the whole checkout", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  await opaque(() => [".git", "notes.md"].map((name) => rmSync(project.path(name), { recursive: true })));
  expect((await changes.undo()).files).toEqual([{ path: "notes.md", change: "created" }]);
});

describe("a loss is reported", () => {
  test.each([
    ["values blanked", ({ write }) => write({ ".env": "DB_PASSWORD=\nPORT=\n" }), true],
    ["uncommitted edits discarded", ({ git }) => git("checkout", "--", "."), true],
    ["staged, then discarded", ({ git }) => git("add", "src") + git("reset", "--hard"), true],
    ["appended to", ({ write }) => write({ "notes.md": `${NOTES}more\n` }), false],
    [
      "formatted",
      ({ write }) => write({ "src/a.js": "export const a = 1\nexport const total = sum(\n  'x',\n  'y'\n)\n" }),
      false,
    ],
    ["moved", ({ path }) => renameSync(path("notes.md"), path("plan.md")), false],
    [
      "moved and added to",
      ({ path, write }) => rmSync(path("notes.md")) ?? write({ "plan.md": `${NOTES}more` }),
      false,
    ],
    ["stashed", ({ git }) => git("stash", "-u"), false],
    ["committed, then left", ({ git, commit }) => commit() ?? git("checkout", "HEAD~"), false],
  ])("%s", async (_, perform, isReported) => {
    const { project, opaque } = withUnsavedWork();
    project.write({ "src/a.js": 'export const a = 1;\nexport const total = sum("x", "y");\n' });
    const { after } = await opaque(() => perform(project));
    expect(/destroyed your unsaved work/.test(after.notice)).toBe(isReported);
  });

  test("of text that is too large to compare, if it is gone; small files are compared all the same", async () => {
    const { project, opaque } = withUnsavedWork();
    const rows = (name) => Array.from({ length: 250_000 }, (_, at) => `${name},${at},pending\n`).join("");
    project.write({ "gone.csv": rows("a"), "kept.csv": rows("b"), "made.csv": `# @generated\n${rows("c")}` });
    const { after } = await opaque(() => {
      for (const name of ["gone.csv", "made.csv"]) rmSync(project.path(name));
      project.write({ "kept.csv": rows("b").replaceAll(",", ", "), "notes.md": "Something else\n" });
    });
    expect(after.notice).toContain("destroyed your unsaved work in gone.csv, notes.md.");
  });

  test("not for what an agent wrote, in an earlier session too", async () => {
    const { project, opaque } = withUnsavedWork();
    await agentIn(project).write("draft.md", "An agent's first draft\n");
    await opaque(() => project.write({ "src/a.js": "an agent's edit\n", "shot.png": "\0\u0001" }));
    const { after } = await opaque(
      () => project.git("checkout", "--", ".") + project.git("clean", "-f", "draft.md", "shot.png"),
    );
    expect(after).toEqual({ verdict: "pass" });
  });
});

test("the diff leaves out what a rule forbids reading, under a new name too", async () => {
  const { project, opaque, changes } = withUnsavedWork({ rules: { private: { when: { read: "hr/" } } } });
  await opaque(() => {
    renameSync(project.path(".env"), project.path("moved.txt"));
    project.write({ "hr/pay.csv": "Ida,4100\n", "src/a.js": "export const a = 2;\n" });
  });
  const [{ id }] = await changes.list();
  expect((await changes.diff(id)).files).toEqual([
    { path: ".env", change: "deleted", note: "not shown, because of the rule secrets-read" },
    { path: "hr/pay.csv", change: "created", note: "not shown, because of the rule private" },
    { path: "moved.txt", change: "created", note: "not shown, because of the rule secrets-read" },
    { path: "src/a.js", change: "edited", diff: "@@ -1 +1 @@\n-export const a = 1;\n+export const a = 2;" },
  ]);
  expect(project.cli(["changes", id]).stdout).toMatch(/edited src\/a.js\n@@.*\n-export/);
  expect(JSON.parse(project.cli(["changes", "--json"]).stdout)).toEqual(await changes.list());
});

test("a created and a deleted file have git's ranges, and a write is listed by its path in the project", async () => {
  const { project, agent, opaque, changes } = withUnsavedWork();
  await opaque(() => renameSync(project.path("notes.md"), project.path("plan.md")));
  const [{ id }] = await changes.list();
  expect(project.cli(["changes", id]).stdout.match(/^@@.*/gm)).toEqual(["@@ -1,3 +0,0 @@", "@@ -0,0 +1,3 @@"]);
  const call = { tool_name: "Write", tool_input: { file_path: project.path("src/b.js"), content: "b" } };
  await agent.send("PreToolUse", call);
  project.write({ "src/b.js": "b" });
  await agent.send("PostToolUse", { ...call, tool_response: {} });
  expect(project.cli(["changes"]).stdout).toContain("Z  write src/b.js\n");
  expect(project.cli(["undo", "--dry-run"]).stdout).toContain(": write src/b.js\n");
  expect((await changes.list())[0].action).toBe(`write ${project.path("src/b.js")}`);
});

describe("bad input", () => {
  test("a file too large to keep is named before a call that would destroy it, and only then", async () => {
    const { project, agent } = withUnsavedWork({
      files: { "held.bin": "x".repeat(3000) },
      config: "undo: { max_file_mb: 0.001 }",
    });
    project.write({ "data/big.csv": "x".repeat(2000) });
    for (const command of ["rm data/big.csv", "rm -r data", "git clean -fdx", ": > data/big.csv"])
      expect((await agent.attempt(command)).notice, command).toContain("can't be undone for data/big.csv");
    for (const command of ["./tool", "rm held.bin", "echo 1 >> data/big.csv", "mv data/big.csv data/b.csv"])
      expect((await agent.attempt(command)).notice, command).toBeUndefined();
  });

  test("a folder with too many files is left out and named once, and the rest is kept", async () => {
    const { project, opaque, changes } = withUnsavedWork();
    for (const folder of ["data", "dump"]) {
      mkdirSync(project.path(folder));
      for (let at = 0; at < 2100; at++) writeFileSync(project.path(`${folder}/${at}`), "x");
    }
    const { before } = await opaque(() => project.write({ ".env": "", "dump/1": "y" }));
    expect(before.notice).toContain("No copies are kept for undo in data, dump");
    expect((await opaque(() => {}, { by: agentIn(project) })).before.notice).toBeUndefined();
    expect((await changes.undo()).files).toEqual([{ path: ".env", change: "edited" }]);
    expect(await warningsOf(project.engine)).toContain("data, dump");
  });

  test("in the home folder, only the files that a call names are copied", async () => {
    const { project, store } = withUnsavedWork();
    project.write({ "../home/diary.txt": "private", "../home/todo.txt": NOTES });
    const engine = createEngine({ cwd: project.home, env: project.env });
    const agent = agentIn({ ...project, engine }, { cwd: project.home });
    expect((await agent.run("rm todo.txt", { approve: true })).notice).toContain("Only the files that a call names");
    expect(readdirSync(`${store}/${readdirSync(store)[0]}/objects`)).toHaveLength(1);
    await engine.changes.undo();
    expect(project.read("../home/todo.txt")).toBe(NOTES);
    expect((await engine.status()).undo_gaps).toEqual([expect.stringContaining("home folder")]);
    engine.close();
  });

  test("outside git, the project's folder is kept", async () => {
    const { project, opaque, changes } = withUnsavedWork({ git: false });
    execFileSync("mkfifo", [project.path("pipe")]);
    await opaque(() => rmSync(project.path("src"), { recursive: true }) ?? project.write({ ".env": "" }));
    await changes.undo();
    expect([project.read("src/a.js"), project.read(".env")]).toEqual(["export const a = 1;\n", ENV]);
  });

  test("a store that can't be written stops no call, and is said plainly", async () => {
    const { project, opaque, store } = withUnsavedWork();
    project.write({ [store]: "" });
    const { before } = await opaque(() => {});
    expect(before).toMatchObject({ verdict: "pass", notice: expect.stringContaining("aren't being kept for undo") });
    expect(await warningsOf(project.engine)).toContain("aren't being kept for undo");
  });

  test("with a full disk, earlier copies are still put back", async () => {
    const { project, opaque } = withUnsavedWork();
    await opaque(() => project.write({ "notes.md": "short" }));
    writeFileSync(
      `${project.top}/full.cjs`,
      `const fs = require("fs");
       for (const name of ["writeFileSync", "appendFileSync"]) {
         const write = fs[name];
         fs[name] = (file, ...rest) => { if (String(file).includes("/undo/")) throw new Error("ENOSPC: no space left on device"); return write(file, ...rest); };
       }`,
    );
    const env = { ...project.env, NODE_OPTIONS: `--require ${project.top}/full.cjs` };
    const input = JSON.stringify({
      session_id: "s",
      cwd: project.root,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: "./tool" },
    });
    expect(JSON.parse(project.cli(["hook", "claude"], { env, input }).stdout)).toEqual({
      systemMessage: expect.stringContaining("no space left"),
    });
    expect(project.cli(["undo"], { env }).status).toBe(0);
    expect(project.read("notes.md")).toBe(NOTES);
  });

  test("a call whose record can't be stored can still be undone", async () => {
    const { project, opaque, changes, store } = withUnsavedWork();
    const { after } = await opaque(() => {
      rmSync(project.path("notes.md"));
      mkdirSync(`${store}/${readdirSync(store)[0]}/calls/${dateOf(project.now())}.jsonl`);
    });
    expect(after.notice).toContain("aren't being kept for undo");
    await changes.undo();
    expect(project.read("notes.md")).toBe(NOTES);
  });

  test("a line of the log that was cut short spoils no other", async () => {
    const { project, opaque, changes, store } = withUnsavedWork();
    await opaque(() => project.write({ "a.txt": "1" }));
    const folder = `${store}/${readdirSync(store)[0]}/calls`;
    const log = `${folder}/${readdirSync(folder)[0]}`;
    writeFileSync(log, `${readFileSync(log)}\n{"id":"12`);
    await opaque(() => project.write({ "a.txt": "2" }));
    expect(await changes.list()).toHaveLength(2);
  });

  test("the store never passes its limit, and large copies go before small ones", async () => {
    const { project, opaque, changes, store } = withUnsavedWork({ config: "undo: { max_total_mb: 1 }" });
    await opaque(() => rmSync(project.path("notes.md")));
    for (let at = 0; at < 10; at++) {
      await opaque(() => project.write({ "dev.db": randomBytes(300_000) }));
      expect(bytesIn(store)).toBeLessThan(1_000_000);
    }
    expect((await changes.undo()).skipped).toEqual([]);
    await changes.undo(undefined, { files: ["notes.md"] });
    expect(project.read("notes.md")).toBe(NOTES);
    project.write({ "huge.db": randomBytes(2_000_000) });
    expect((await opaque(() => {})).before.notice).toContain("max_total_mb");
    expect(bytesIn(store)).toBeLessThan(1_000_000);
  });

  test("copies and records expire, and the next call copies again", async () => {
    const { project, agent, opaque, changes, store } = withUnsavedWork({ config: "undo: { days: 2 }" });
    await opaque(() => project.write({ "a.bin": randomBytes(100_000) }));
    rmSync(project.path("a.bin"));
    project.wait(3 * DAY);
    await agent.start();
    expect([await changes.list(), bytesIn(store) < 1_000]).toEqual([[], true]);
    await opaque(() => rmSync(project.path("notes.md")));
    await changes.undo();
    expect(project.read("notes.md")).toBe(NOTES);
  });
});

test("`undo: false` keeps nothing, and doctor and status say so", async () => {
  const { project, opaque, store } = withUnsavedWork({ config: "undo: false" });
  await opaque(() => rmSync(project.path("notes.md")));
  expect(existsSync(store)).toBe(false);
  expect(await warningsOf(project.engine)).toContain("`undo: false`");
  expect(project.cli(["status"]).stdout).toContain("No copies are kept for undo");
});

test("a mistake in the config names its key", async () => {
  const { project } = withUnsavedWork({ config: "undo:\n  dayz: 3\n" });
  expect((await project.engine.list()).problems).toMatchObject([{ line: 2, message: expect.stringContaining("dayz") }]);
});

test("uninstall offers to delete the copies, and keeps them unless told", async () => {
  const { project, opaque, store } = withUnsavedWork();
  await opaque(() => {});
  expect(project.cli(["uninstall"]).stdout).toContain("To delete them: constraints uninstall --delete-copies");
  expect(readdirSync(store)).toHaveLength(1);
  expect(project.cli(["uninstall", "--delete-copies"]).stdout).toContain("Deleted the copies");
  expect(readdirSync(store)).toEqual([]);
});
