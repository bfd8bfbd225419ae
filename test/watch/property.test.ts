import * as fs from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { attempt } from "../../src/facts/disk.ts";
import { statusFromGit } from "../../src/facts/git/status.ts";
import { NEEDS_LINUX, watched } from "./support.ts";

const FOLDERS = ["a", "a/b", "a/b/c", "a.b", "build", "a/build", "d e", "ü"];
const NAMES = ["x", "y.txt", "z.log", ".env", "a", "b", "*", "-n"];
const IGNORES = ["", "build/\n", "*.log\n.env\n", "b\n", "*\n!*/\n!*.txt\n", "build/*\n!build/x\n"];
const SEEDS = Number(process.env.SEEDS ?? 6);

function randomFrom(seed) {
  let state = seed;
  return (list) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return list[(state >>> 12) % list.length];
  };
}

/** Each may fail, as when a folder is in a file's way, and that is then a step like any other. */
function stepsFor(project, pick) {
  const { path, git, write } = project;
  const folder = () => pick(FOLDERS);
  const file = () => `${pick([".", ...FOLDERS])}/${pick(NAMES)}`;
  const existing = () => pick(git("ls-files", "-z", "-co").split("\0").filter(Boolean));
  const text = () => pick(["one\n", "two\n", "one\r\n", ""]);
  const remove = (name) => fs.rmSync(path(name), { recursive: true, force: true });
  return {
    create: () => write({ [file()]: text() }),
    createTwo: () => write({ [file()]: text(), [file()]: text() }),
    edit: () => write({ [existing()]: text() }),
    append: () => fs.appendFileSync(path(existing()), "more\n"),
    chmod: () => fs.chmodSync(path(existing()), pick([0o755, 0o644])),
    remove: () => remove(existing()),
    rename: () => fs.renameSync(path(existing()), path(file())),
    emptyFolder: () => fs.mkdirSync(path(folder()), { recursive: true }),
    removeFolder: () => remove(folder()),
    renameFolder: () => fs.renameSync(path(folder()), path(folder())),
    replaceFolder() {
      const name = folder();
      const away = fs.mkdtempSync(`${project.top}/away-`);
      fs.renameSync(path(name), `${away}/old`);
      fs.cpSync(`${away}/old`, path(name), { recursive: true, verbatimSymlinks: true });
    },
    link() {
      const name = pick([folder, file])();
      remove(name);
      fs.mkdirSync(dirname(path(name)), { recursive: true });
      fs.symlinkSync(path(pick([folder, file])()), path(name));
    },
    ignore: () =>
      write({
        [pick([".gitignore", "a/.gitignore", ".git/info/exclude", "../home/.config/git/ignore"])]: pick(IGNORES),
      }),
    nestedCheckout: () => git("init", folder()),
    removeNestedCheckout: () => remove(`${folder()}/.git`),
    add: () => git("add", "--force", "--", existing()),
    addAll: () => git("add", "--all"),
    intendToAdd: () => git("add", "--intent-to-add", "--", existing()),
    untrack: () => git("rm", "-r", "--cached", "--force", "--", pick([folder, existing])()),
    hide: () =>
      git("update-index", pick(["--assume-unchanged", "--no-assume-unchanged", "--skip-worktree"]), "--", existing()),
    indexFormat: () => git("update-index", "--index-version", pick(["2", "2", "2", "4"])),
    commit: () => git("commit", "--message=Step"),
    commitAll: () => project.commit(),
    reset: () => git("reset", pick(["--soft", "--mixed", "--hard"]), pick(["HEAD", "HEAD~"])),
    switchBranch: () => git("checkout", "--force", pick(["feature", "other", "--detach"])),
    merge: () => git("merge", pick(["feature", "other"])),
    packRefs: () => git("pack-refs", "--all"),
    refreshIndex: () => git("status"),
    overflow() {
      // Alternating between two files keeps the kernel from merging the events.
      write({ p: "", q: "" });
      for (let count = 0; count < 17_000; count++) fs.utimesSync(path(count % 2 ? "p" : "q"), count, count);
      write({ [file()]: text() });
    },
  };
}

const withoutVersions = ({ entries, ...rest }) => ({
  ...rest,
  entries: entries.map(({ version, ...entry }) => JSON.stringify(entry)).sort(),
});

describe.skipIf(NEEDS_LINUX)("a watched checkout (needs Linux)", () => {
  it.each(Array.from({ length: SEEDS }, (_, at) => at + 1))(
    "agrees with git after every step, with seed %i",
    { timeout: 120_000 },
    async (seed) => {
      const files = Object.fromEntries(["x", "a/x", "a/b/y.txt", "a.b/x", "d e/x"].map((name) => [name, "one\n"]));
      const project = await watched({ files: { ...files, ".gitignore": "build/\n.env\n" } });
      project.git("branch", "other");
      const gitDir = project.path(".git");
      const pick = randomFrom(seed);
      const steps = stepsFor(project, pick);
      const [taken, contents] = [[], new Map()];
      for (let round = 0; round < 50; round++) {
        if (pick([...Array(25).keys()]) === 0) await project.restart();
        for (let count = pick([1, 1, 2, 4]); count > 0; count--) {
          taken.push(pick(Object.keys(steps)));
          attempt(steps[taken.at(-1)]);
        }
        const story = taken.slice(-8).join(", ");
        const status = await project.status();
        expect(await project.lines(), story).toEqual(project.gitLines());
        const fresh = await statusFromGit({ root: project.root, gitDir, repository: gitDir }, project.home);
        expect(withoutVersions(status), story).toEqual(withoutVersions(fresh));
        for (const { path, version } of status.entries) {
          // A path that leads through a link is some other path's file.
          const content = attempt(() =>
            fs.realpathSync(project.path(path)) === project.path(path) ? project.read(path) : undefined,
          );
          if (contents.has(`${version} ${path}`)) expect(content, story).toBe(contents.get(`${version} ${path}`));
          contents.set(`${version} ${path}`, content);
        }
      }
      expect(project.unwatched).toEqual([]);
    },
  );
});
