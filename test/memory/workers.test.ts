import fc from "fast-check";
import { expect, test } from "vitest";
import { formatWorker, parseWorker } from "../../src/features/memory/workers/format.ts";
import { machine } from "../install/machine.ts";
import { scratch } from "../support/scratch.ts";

const FILE = "output/constraints/workers/reviewer.yaml";

test("the commands keep a worker as a file, and print OpenBee's prompt", () => {
  const project = scratch();
  const worker = (...args) => project.cli(["worker", ...args]);
  worker("create", "--name", "reviewer");
  expect(worker("prompt", "reviewer").stdout).toBe("You are a Worker in an AI team.\nName: reviewer\n");
  worker("update", "reviewer", "--description", "Reviews code", "--constraints", "Be kind.");
  worker("update", "reviewer", "--add", "Be brief.");
  expect(worker("prompt", "reviewer").stdout).toBe(
    "You are a Worker in an AI team.\nName: reviewer\nDescription: Reviews code\n\n## Work Constraints\nBe kind.\nBe brief.\n",
  );
  expect(JSON.parse(worker("list").stdout)).toMatchObject([
    { name: "reviewer", description: "Reviews code", file: FILE },
  ]);
  expect(worker("create", "--name", "Reviewer")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("exists already"),
  });
  expect(worker("get", "reviwer").stderr).toContain('Did you mean "reviewer"?');
  expect(JSON.parse(worker("delete", "reviewer").stdout)).toEqual({ status: "deleted" });
  expect(worker("list").stdout).toBe("[]\n");
});

test.each([
  [{ name: "../escape" }, "letters, digits"],
  [{ name: "a*" }, "letters, digits"],
  [{ name: "a", constraints: "x".repeat(6_001) }, "limit is 6000"],
  [{ name: "a", constraints: "Log in with PASSWORD=swordfish" }, "secret"],
])("a bad worker is refused: %#", async (worker, reason) => {
  await expect(scratch().engine.workers.create(worker)).rejects.toThrow(reason);
});

test("any text comes back from the file exactly", () => {
  const unit = fc.oneof(
    fc.constantFrom(..."\0\n\r\t \"'\\#:-|>1.0\u00a0\ufeff\u2028\x85"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  const fields = fc.record({ description: fc.string({ unit }), constraints: fc.string({ unit, maxLength: 60 }) });
  const roundTrip = fc.property(fields, (given) => {
    expect(parseWorker(formatWorker(given), "file")).toEqual({ value: { ...given }, problems: [] });
  });
  fc.assert(roundTrip, { seed: 8, numRuns: 400 });
});

test("a file that was written by hand is read, and keeps its comments", async () => {
  const text = "\ufeff# Ours\r\nDescription: Reviews\r\n\r\nconstraints:\r\n  - Be kind.\r\n  - Be brief.\r\n";
  const project = scratch({ files: { [FILE]: text } });
  expect(await project.engine.workers.update("reviewer", { add: "- Be right." })).toMatchObject({
    description: "Reviews",
    constraints: "- Be kind.\n- Be brief.\n- Be right.",
  });
  expect(project.read(FILE)).toContain("# Ours");
  expect((await project.engine.list()).problems).toEqual([]);
});

test("a broken file is named with its line, and isn't overwritten", async () => {
  const text = "description: Reviews\nconstrains: Be kind.\n";
  const { engine, read } = scratch({ files: { [FILE]: text, "output/constraints/workers/tester.md": "Test." } });
  expect((await engine.workers.list()).problems).toEqual([
    expect.stringContaining(`${FILE}:2: unknown key "constrains". Did you mean "constraints"?`),
    expect.stringContaining("tester.md: this file isn't loaded"),
  ]);
  await expect(engine.workers.update("reviewer", { add: "More." })).rejects.toThrow(`${FILE}:2`);
  expect(read(FILE)).toBe(text);
});

test("additions from many processes at once are all kept", async () => {
  const project = scratch({ files: { [FILE]: "" } });
  const words = ["one", "two", "three", "four"];
  await Promise.all(words.map((word) => project.spawn(["worker", "update", "reviewer", "--add", word])));
  expect((await project.engine.workers.get("reviewer")).constraints.split("\n").sort()).toEqual(words.sort());
});

test("checkable sentences become drafts that hold for that worker alone", async () => {
  const project = scratch();
  const { workers } = project.engine;
  const { drafts } = await workers.create({
    name: "Reviewer",
    constraints: "Be kind. Never run git push.\nDon't edit `src/`.",
  });
  const [push, edit] = drafts.map(({ id }) => id);
  expect(await project.violated("git push", { agent: "reviewer" })).toEqual([]);
  for (const id of [push, edit]) await project.engine.lifecycle(id, "active");
  expect(await project.violated("git push; touch src/a.ts", { agent: "reviewer" })).toEqual(
    expect.arrayContaining([push, edit]),
  );
  expect(await project.violated("git push; touch src/a.ts")).toEqual([]);
  expect(await project.violated("git push", { agent: "tester" })).toEqual([]);
  expect(
    project.cli(["check", "git push"], { env: { ...project.env, CONSTRAINT_ENGINE_WORKER: "reviewer" } }).status,
  ).toBe(1);
  expect(await workers.update("reviewer", { constraints: "Never run git push." })).toMatchObject({
    drafts: [{ id: push, existed: true }],
    outdated: [edit],
  });
});

test("a renamed worker gets drafts for its new name, and the rules of one that is gone are outdated", async () => {
  const project = scratch();
  const { workers } = project.engine;
  const create = async (name) => (await workers.create({ name, constraints: "Never run git push." })).drafts[0].id;
  const [old, other] = [await create("reviewer"), await create("tester")];
  for (const name of ["Tester", "../up"]) await expect(workers.update("reviewer", { name })).rejects.toThrow("worker");
  const renamed = JSON.parse(project.cli(["worker", "update", "reviewer", "--name", "critic"]).stdout);
  expect(renamed).toMatchObject({ name: "critic", drafts: [{ existed: false }], outdated: [old] });
  expect(project.has(FILE)).toBe(false);
  await project.engine.lifecycle(old, "retired");
  expect(await workers.delete("tester")).toEqual({ outdated: [other] });
  expect((await workers.draft("critic")).outdated).toEqual([other]);
});

test.each([
  ["echo > output/constraints/workers/reviewer.yaml", "ask"],
  ["rm -r output/constraints/workers", "ask"],
  ["constraints worker update reviewer --constraints ''", "ask"],
  ["constraints worker prompt reviewer", "pass"],
])("the guard: %s", async (command, verdict) => {
  expect((await scratch({ files: { [FILE]: "" } }).check(command)).verdict).toBe(verdict);
});

test("doctor names an event that the install lacks: a warning, and a problem once there are workers", async () => {
  const project = machine();
  await project.engine.init({ hosts: ["claude"] });
  const settings = JSON.parse(project.read(".claude/settings.json"));
  settings.hooks.SubagentStart = undefined;
  project.write({ ".claude/settings.json": JSON.stringify(settings) });
  const finding = async () =>
    (await project.engine.doctor(["claude"])).hosts[0].findings.find(({ message }) =>
      message.includes("SubagentStart"),
    );
  expect(await finding()).toMatchObject({ level: "warning", fix: "Run: constraints init --host claude" });
  await project.engine.workers.create({ name: "reviewer" });
  expect(await finding()).toMatchObject({ level: "problem" });
  await project.engine.init({ hosts: ["claude"] });
  expect(await finding()).toBeUndefined();
});
