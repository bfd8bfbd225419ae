import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { ENV, NOTES, treeOf, withUnsavedWork } from "./support.ts";

test("a program deletes the notes and empties .env: both are told, and undo restores bytes and modes", async () => {
  const { project, agent, opaque, changes, store } = withUnsavedWork();
  chmodSync(project.path(".env"), 0o600);
  chmodSync(project.path("notes.md"), 0o640);
  const start = treeOf(project.root);
  const { after } = await opaque(() => {
    rmSync(project.path("notes.md"));
    project.write({ ".env": "", "src/a.js": "changed\n", "new/deep/b.txt": "b" });
  });
  const [call] = await changes.list();
  expect(call).toEqual({
    id: expect.stringMatching(/^[\da-f]{8}$/),
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    session: agent.session,
    action: "./tool",
    files: [
      { path: ".env", change: "edited" },
      { path: "new/deep/b.txt", change: "created" },
      { path: "notes.md", change: "deleted" },
      { path: "src/a.js", change: "edited" },
    ],
  });
  expect(after.context).toContain(
    `.env, notes.md. Tell them. Unless they asked for it, put it back with: constraints undo ${call.id}`,
  );
  expect(after.notice).toContain(`unsaved work in .env, notes.md. To put it back, type: ce undo ${call.id}`);
  const changed = treeOf(project.root);
  expect(project.cli(["undo", "--dry-run"]).stdout).toContain("would restore notes.md");
  expect(treeOf(project.root)).toEqual(changed);
  expect(project.cli(["undo"]).status).toBe(0);
  expect(treeOf(project.root)).toEqual(start);
  expect(project.has("new")).toBe(false);
  await changes.undo();
  expect(treeOf(project.root)).toEqual(changed);
  expect(statSync(store).mode & 0o777).toBe(0o700);
});

test("a file that has changed since is left alone and named, until --force, which can be undone", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  await opaque(() => project.write({ "notes.md": "short\n", ".env": "" }));
  const [{ id }] = await changes.list();
  project.write({ "notes.md": "newer work\n" });
  const { status, stdout } = project.cli(["undo"]);
  expect([status, project.read("notes.md"), project.read(".env")]).toEqual([1, "newer work\n", ENV]);
  expect(stdout).toContain("left notes.md alone: it has changed since");
  await changes.undo(id.slice(0, 6), { force: true });
  expect(project.read("notes.md")).toBe(NOTES);
  await changes.undo();
  expect(project.read("notes.md")).toBe("newer work\n");
});

test("--file takes the last call that changed the file, and a wrong id or path is refused", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  await expect(changes.undo()).rejects.toThrow("nothing to undo");
  await opaque(() => project.write({ "notes.md": "", ".env": "" }));
  await opaque(() => project.write({ "b.txt": "b" }));
  expect(project.cli(["undo", "--file", "../.env"], { cwd: project.path("src") }).status).toBe(0);
  expect([project.read(".env"), project.read("notes.md"), project.has("b.txt")]).toEqual([ENV, "", true]);
  expect(project.cli(["undo", "nonsense"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('id "nonsense"'),
  });
  await expect(changes.undo((await changes.list())[0].id, { files: ["b.txt"] })).rejects.toThrow("didn't change b.txt");
});

test("an undo never writes through a link", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  project.write({ "drafts/plan.md": NOTES, "../elsewhere/target.txt": "theirs" });
  await opaque(() => ["drafts", "notes.md"].map((name) => rmSync(project.path(name), { recursive: true })));
  symlinkSync(`${project.top}/elsewhere`, project.path("drafts"));
  symlinkSync(`${project.top}/elsewhere/target.txt`, project.path("notes.md"));
  const { skipped } = await changes.undo(undefined, { force: true });
  expect(skipped).toEqual([{ path: "drafts/plan.md", reason: "a folder above it is now a link" }]);
  expect(project.read("notes.md")).toBe(NOTES);
  expect(treeOf(`${project.top}/elsewhere`)).toEqual({ "target.txt": expect.stringMatching(/ theirs$/) });
});

test("a file that only stops being ignored wasn't created, so an undo leaves it", async () => {
  const { project, opaque, changes } = withUnsavedWork({ files: { ".gitignore": "build/\n" } });
  project.write({ "build/mine.py": "print(1)\n" });
  await opaque(() => project.write({ ".gitignore": "" }));
  expect((await changes.undo()).files).toEqual([{ path: ".gitignore", change: "edited" }]);
  expect(project.has("build/mine.py")).toBe(true);
});

test("a file too large to copy is never removed, and is moved back if the call only moved it", async () => {
  const { project, opaque, changes } = withUnsavedWork({ config: "undo: { max_file_mb: 0.001 }" });
  project.write({ "big.csv": "x".repeat(2000) });
  await opaque(() => {
    renameSync(project.path("big.csv"), project.path("a.csv"));
    project.write({ "other.csv": "y".repeat(3000) });
  });
  const { skipped } = await changes.undo(undefined, { force: true });
  expect(skipped).toEqual([{ path: "other.csv", reason: expect.stringContaining("no copy can be kept") }]);
  expect(["big.csv", "a.csv", "other.csv"].map(project.has)).toEqual([true, false, true]);
});

test("a folder that was moved in from elsewhere is recorded, and an undo leaves it", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  project.write({ "../downloads/thesis.md": "The only copy\n" });
  await setTimeout(50);
  await opaque(() => renameSync(project.path("../downloads"), project.path("papers")));
  expect((await changes.undo()).skipped).toEqual([
    { path: "papers/thesis.md", reason: expect.stringContaining("older than the call") },
  ]);
  expect(project.has("papers/thesis.md")).toBe(true);
});

test("line ends that git converts come back as they were", async () => {
  const { project, opaque, changes } = withUnsavedWork({
    files: { ".gitattributes": "*.bat text eol=crlf\n", "run.bat": "a\r\nb\r\n" },
  });
  await opaque(() => rmSync(project.path("run.bat")));
  await changes.undo();
  expect(project.read("run.bat")).toBe("a\r\nb\r\n");
});

test("hundreds of committed files come back, whatever their names, and under the attributes that come back too", async () => {
  const scripts = Array.from({ length: 260 }, (_, at) => [`bin/run ${at}.bat`, `echo ${at}\r\n\r\n`]);
  const odd = { " first.bat": "a\r\n", "two\nlines.bat": "b\r\n", empty: "", "no-end": "c" };
  const files = { "bin/.gitattributes": "*.bat text eol=crlf\n", ...Object.fromEntries(scripts), ...odd };
  const { project, opaque, changes } = withUnsavedWork({ files });
  const start = treeOf(project.root);
  await opaque(() => {
    for (const name of Object.keys(files)) rmSync(project.path(name));
  });
  expect((await changes.undo()).skipped).toEqual([]);
  expect(treeOf(project.root)).toEqual(start);
});

test("one blob that git has lost keeps no other file from coming back", async () => {
  const { project, opaque, changes } = withUnsavedWork({ files: { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" } });
  const id = project.git("hash-object", "b.txt").trim();
  await opaque(() => project.write({ "a.txt": "1", "b.txt": "2", "c.txt": "3" }));
  rmSync(project.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
  expect((await changes.undo()).skipped).toEqual([{ path: "b.txt", reason: "its copy is no longer kept" }]);
  expect(["a.txt", "b.txt", "c.txt"].map((name) => project.read(name))).toEqual(["a\n", "2", "c\n"]);
});

test("the diff hides a secret's content under a new name, though its old name is past the files that are shown", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  project.write({ "z/.env": ENV.repeat(2) });
  await opaque(() => {
    renameSync(project.path("z/.env"), project.path("a.txt"));
    for (let at = 0; at < 500; at++) project.write({ [`b/${at}.txt`]: `${at}\n` });
  });
  const { files } = await changes.diff((await changes.list())[0].id);
  expect(files[0]).toEqual({ path: "a.txt", change: "created", note: "not shown, because of the rule secrets-read" });
});

test("a damaged copy isn't restored", async () => {
  const { project, opaque, changes, store } = withUnsavedWork();
  const id = project.git("hash-object", "notes.md").trim();
  await opaque(() => project.write({ "notes.md": "short" }));
  writeFileSync(`${store}/${readdirSync(store)[0]}/objects/${id}`, "");
  expect((await changes.undo()).skipped).toEqual([{ path: "notes.md", reason: "its copy is damaged" }]);
  expect(project.read("notes.md")).toBe("short");
});

test("an undo that was killed halfway loses nothing, and finishes when it is run again", async () => {
  const { project, opaque, changes } = withUnsavedWork();
  const start = treeOf(project.root);
  await opaque(() => project.write({ ".env": "A=1", "notes.md": "short", "src/a.js": "b" }));
  const changed = treeOf(project.root);
  writeFileSync(
    `${project.top}/kill.cjs`,
    `const fs = require("fs"), rename = fs.renameSync;
     fs.renameSync = (from, to) => (to.endsWith("/notes.md") ? process.kill(process.pid, "SIGKILL") : rename(from, to));`,
  );
  expect(
    project.cli(["undo"], { env: { ...project.env, NODE_OPTIONS: `--require ${project.top}/kill.cjs` } }).signal,
  ).toBe("SIGKILL");
  expect([project.read(".env"), project.read("notes.md")]).toEqual([ENV, "short"]);
  expect(project.cli(["undo"]).status).toBe(0);
  expect(treeOf(project.root)).toEqual(start);
  for (const { id } of (await changes.list()).slice(0, 2)) await changes.undo(id);
  expect(treeOf(project.root)).toEqual(changed);
});

test("a call that was interrupted can be undone at once, without the person's later edits", async () => {
  const { project, agent, changes } = withUnsavedWork();
  await agent.attempt("git add src && ./tool swordfish | head");
  rmSync(project.path("notes.md"));
  project.write({ "src/a.js": "the person's edit\n" });
  const listed = [{ unfinished: true, action: "git add …, tool …", files: [{ path: "notes.md", change: "deleted" }] }];
  expect(await changes.list()).toMatchObject(listed);
  await agent.prompt("what happened?");
  expect(await changes.list()).toMatchObject(listed);
  await changes.undo();
  expect([project.read("notes.md"), project.read("src/a.js")]).toEqual([NOTES, "the person's edit\n"]);
});

test("a project that was moved can still undo", async () => {
  const { project, opaque } = withUnsavedWork();
  await opaque(() => rmSync(project.path("notes.md")));
  mkdirSync(`${project.top}/later`);
  renameSync(project.root, `${project.top}/later/shop`);
  expect(project.cli(["undo"], { cwd: `${project.top}/later/shop` }).status).toBe(0);
  expect(project.read("../later/shop/notes.md")).toBe(NOTES);
});

test("`ce undo` undoes once, tells both, and is an occurrence for learning", async () => {
  const { project, agent, opaque, changes } = withUnsavedWork();
  await opaque(() => rmSync(project.path("notes.md")));
  for (const prompt of ["ce undo doesn't work", "please run ce undo", "ce undo --dry-run"]) await agent.prompt(prompt);
  expect(project.has("notes.md")).toBe(false);
  const payload = JSON.stringify({
    session_id: agent.session,
    cwd: project.root,
    hook_event_name: "UserPromptSubmit",
    prompt: "ce undo, and try again",
  });
  const reply = JSON.parse(await project.engine.hook("claude", payload));
  await project.engine.hook("claude:user", payload);
  expect(reply.systemMessage).toContain("restored notes.md");
  expect(reply.hookSpecificOutput.additionalContext).toContain("restored notes.md");
  expect([project.read("notes.md"), (await changes.list()).length]).toEqual([NOTES, 2]);
  expect((await project.engine.learning.list()).observations).toMatchObject([
    { r: 1, pattern: "Edits of `notes.md` get reverted" },
  ]);
});

test("an agent may undo its own session's calls, and anything else asks", async () => {
  const { project, agent, opaque, changes } = withUnsavedWork();
  const other = agentIn(project);
  await opaque(() => project.write({ "theirs.txt": "1" }), { by: other });
  await opaque(() => project.write({ "mine.txt": "1" }));
  const [mine, theirs] = (await changes.list()).map(({ id }) => id);
  const verdictOf = async (command, by = agent) => (await project.check(command, { session: by.session })).verdict;
  const passed = [
    "constraints undo",
    `npx ce undo ${mine} --file mine.txt`,
    `ce undo ${theirs} --dry-run`,
    "ce undo --json | tail -1",
    `ce changes ${theirs}`,
  ];
  const asked = [
    `constraints undo ${theirs}`,
    "ce undo --file theirs.txt",
    `ce undo ${mine} --force`,
    `ce undo ${mine} && ce undo ${theirs}`,
    'ce undo "$(./pick)"',
    'ce undo --file "$(./pick)"',
    "./pick | xargs ce undo",
    "cd .. && ce undo",
    "cat ~/.local/state/constraint-engine/undo/*/objects/*",
    "rm -rf ~/.local/state/constraint-engine/undo",
  ];
  for (const command of passed) expect(await verdictOf(command), command).toBe("pass");
  for (const command of asked) expect(await verdictOf(command), command).toBe("ask");
  expect(await verdictOf("ce undo", other)).toBe("ask");
});

test("an agent's undo is recorded once, and is no occurrence", async () => {
  const { project, agent, opaque, changes } = withUnsavedWork();
  await opaque(() => rmSync(project.path("notes.md")));
  const env = { ...project.env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: agent.session };
  const { before, after } = await opaque(() => project.cli(["undo"], { env }), { command: "constraints undo" });
  expect([before.verdict, after.notice, project.read("notes.md")]).toEqual(["pass", undefined, NOTES]);
  expect((await changes.list()).map(({ action }) => action)).toEqual([expect.stringMatching(/^undo /), "./tool"]);
  expect((await project.engine.learning.list()).observations).toEqual([]);
});
