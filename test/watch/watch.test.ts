import * as fs from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { runGit } from "../../src/facts/git/git.ts";
import { currentStatus } from "../../src/facts/watch/current-status.ts";
import { NEEDS_LINUX, watched } from "./support.ts";

vi.mock(import("../../src/facts/git/git.ts"), { spy: true });
vi.mock(import("node:fs"), async (original) => {
  const real = await original();
  return { ...real, watch: vi.fn(real.watch), statfsSync: vi.fn(real.statfsSync) };
});
afterEach(() => vi.resetAllMocks());

const files = { "src/a.ts": "a\n", "src/b.ts": "b\n", ".gitignore": "node_modules/\n.env\n" };
const checkoutAt = (root) => ({ root, gitDir: `${root}/.git`, repository: `${root}/.git` });

/** For each `git status` that the work ran, the paths that it asked about. */
async function askedBy(work) {
  vi.mocked(runGit).mockClear();
  await work();
  const calls = vi.mocked(runGit).mock.calls.map(([, args]) => args);
  return calls.filter((args) => args.includes("status")).map((args) => args.slice(args.indexOf("--") + 1));
}

describe.skipIf(NEEDS_LINUX)("a watched checkout (needs Linux)", () => {
  it("asks git about nothing but what was touched, also after a commit", async () => {
    const project = await watched({ files });
    await project.settle();
    expect(await askedBy(project.status)).toEqual([]);
    project.write({ "src/a.ts": "edited\n", ".env": "KEY=1\n" });
    expect(await askedBy(project.status)).toEqual([["src/a.ts", ".env"]]);
    expect(await project.lines()).toEqual([" M src/a.ts", "!! .env"]);
    project.commit();
    expect(await askedBy(project.status)).toEqual([["src/a.ts"]]);
    expect(await project.lines()).toEqual(["!! .env"]);
  });

  it("sees each edit on the very next call", async () => {
    const project = await watched({ files });
    await project.settle();
    for (let round = 0; round < 40; round++) {
      project.write({ "src/a.ts": round % 2 ? "a\n" : "z\n" });
      expect(await project.lines()).toEqual(round % 2 ? [] : [" M src/a.ts"]);
    }
  });

  it("writes nothing into the repository, and doesn't watch an ignored folder", async () => {
    const project = await watched({ files });
    project.write({ "node_modules/x/y.js": "", "src/a.ts": "edited\n" });
    await project.settle();
    project.write({ "src/b.ts": "edited\n" });
    const times = () =>
      fs.readdirSync(project.root, { recursive: true }).map((name) => [name, fs.statSync(project.path(name)).ctimeMs]);
    const before = times();
    await project.status();
    expect(times()).toEqual(before);
    expect(vi.mocked(fs.watch).mock.calls.map(([folder]) => folder)).toEqual([
      `${project.root}/`,
      `${project.root}/src/`,
    ]);
  });

  it("misses nothing that the kernel's queue dropped", async () => {
    const project = await watched({ files });
    await project.settle();
    for (let count = 0; count < 17_000; count++) fs.utimesSync(project.path(`src/${"ab"[count % 2]}.ts`), count, count);
    project.write({ "src/late/c.ts": "" });
    expect(await project.lines()).toEqual(["?? src/late/c.ts"]);
    project.write({ "src/late/d.ts": "" });
    expect(await project.lines()).toEqual(["?? src/late/c.ts", "?? src/late/d.ts"]);
  });

  it.each([
    [
      "watches are exhausted",
      () =>
        vi.mocked(fs.watch).mockImplementation(() => {
          throw Object.assign(new Error("ENOSPC: no more watches"), { code: "ENOSPC" });
        }),
      /ENOSPC/,
    ],
    ["it lies on a network disk", () => vi.mocked(fs.statfsSync).mockReturnValue({ type: 0x6969 }), /local disk/],
    ["git ignores the case of names", (project) => project.git("config", "core.ignoreCase", "true"), /case/],
  ])("asks git about everything when %s", async (_, prepare, cause) => {
    const project = await watched({ files });
    prepare(project);
    await project.settle();
    project.write({ "src/a.ts": "edited\n" });
    expect(await askedBy(project.status)).toEqual([[]]);
    expect(await project.lines()).toEqual([" M src/a.ts"]);
    expect(project.unwatched).toEqual([expect.stringMatching(cause)]);
  });

  it("lists an untracked folder as a whole while it holds too many files", async () => {
    const project = await watched({ files });
    project.write({ "data/0": "" });
    const many = Array.from({ length: 200_001 }, (_, at) => `? data/${at}\0`).join("");
    const listsEach = (args) => args.includes("--untracked-files=all") && project.has("data");
    vi.mocked(runGit).mockImplementation(async (_, args) => (listsEach(args) ? many : project.git(...args)));
    expect(await project.status()).toMatchObject({ abridged: true, entries: [{ path: "data", folder: true }] });
    expect(await askedBy(project.status)).toHaveLength(1);
    expect(project.unwatched).toEqual([expect.stringMatching(/too many/)]);
    fs.renameSync(project.path("data"), project.path("few"));
    expect(await project.status()).toMatchObject({ abridged: false, entries: [{ path: "few/0" }] });
  });

  it("doesn't watch a checkout of the home folder", async () => {
    const project = await watched({ files });
    for (const _ of [1, 2]) await currentStatus(checkoutAt(project.root), project.root);
    expect(fs.watch).not.toHaveBeenCalled();
  });

  it("still answers when its scratch folder can't be written", async () => {
    const project = await watched({ files });
    await project.settle();
    project.write({ "../excerpts": "a file in the way", "src/a.ts": "edited\n" });
    expect(await project.lines()).toEqual([" M src/a.ts"]);
  });

  it("applies git's filters, and settings that hold only for this checkout", async () => {
    const project = await watched({ files: { ...files, ".gitattributes": "*.ts filter=lower\n" } });
    project.git("config", "filter.lower.clean", "tr A-Z a-z");
    await project.settle();
    project.write({ "src/a.ts": "A\n" });
    expect(await project.lines()).toEqual([]);
    project.write({
      "../home/.gitconfig": `[includeIf "gitdir:${project.root}/"]\npath = work\n`,
      "../home/work": "[core]\nexcludesFile = ~/ignored\n",
      "../home/ignored": "*.bak\n",
    });
    await project.settle();
    project.write({ "src/a.bak": "" });
    expect(await project.lines()).toEqual(["!! src/a.bak"]);
  });

  it("sees changes in a submodule, in a linked worktree and in a replaced checkout", async () => {
    const project = await watched({ files });
    project.git("clone", ".", "../library");
    project.git("-c", "protocol.file.allow=always", "submodule", "add", project.path("../library"), "lib");
    project.commit();
    await project.settle();
    project.write({ "lib/src/a.ts": "edited\n" });
    expect(await project.lines()).toEqual([" M lib"]);

    project.git("worktree", "add", "../linked");
    const linked = {
      root: project.path("../linked"),
      gitDir: project.path(".git/worktrees/linked"),
      repository: project.path(".git"),
    };
    for (const _ of [1, 2]) await currentStatus(linked, project.home);
    project.write({ "../linked/src/b.ts": "edited\n" });
    project.git("-C", "../linked", "add", "--all");
    expect(await currentStatus(linked, project.home)).toMatchObject({ entries: [{ path: "src/b.ts", code: "M " }] });

    fs.renameSync(project.root, `${project.root}.old`);
    fs.cpSync(`${project.root}.old`, project.root, { recursive: true });
    await project.settle();
    project.write({ "src/new.ts": "" });
    expect(await project.lines()).toEqual([" M lib", "?? src/new.ts"]);
  });

  it("keeps a bounded number of checkouts, and answers rightly for one that it let go", async () => {
    const project = await watched({ files });
    await project.settle();
    for (let count = 0; count < 16; count++) {
      project.git("init", `../other-${count}`);
      await currentStatus(checkoutAt(project.path(`../other-${count}`)), project.home);
    }
    project.write({ "src/a.ts": "edited\n" });
    expect((await askedBy(project.status))[0]).toEqual([]);
    expect(await project.lines()).toEqual([" M src/a.ts"]);
  });

  it("finds a write that gave no event when it next compares everything", async () => {
    const project = await watched({ files });
    fs.linkSync(project.path("src/a.ts"), project.path("../link"));
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    await project.settle();
    project.write({ "../link": "edited\n" });
    vi.advanceTimersByTime(60_000);
    vi.useRealTimers();
    expect(await project.lines()).toEqual([" M src/a.ts"]);
  });
});
