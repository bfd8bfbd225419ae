import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { SessionFiles } from "../../src/facts/session-files.ts";
import { expectRule } from "../shell/support/tables.ts";
import { scratch } from "../support/scratch.ts";

const rules = {
  rule: {
    when: [
      { write: "/**", unsaved: true },
      { run: "git", unsaved: true },
    ],
  },
};
const files = {
  ".gitignore": "local.db\nnode_modules\n/server\n",
  "src/a.ts": "a\n",
  "src/b.ts": "b\n",
  "lib/c.ts": "c\n",
  "build/make.sh": "",
};

function withChanges(changes) {
  const project = scratch({ rules, files });
  project.write(changes);
  return project;
}

test("a clean checkout has only its history to lose", async () => {
  await expectRule(withChanges({}), "rule", {
    stop: ["rm -rf .git", "rm -rf .", "rm -rf ..", "rm -rf /tmp"],
    pass: [
      "git reset --hard HEAD~1",
      "git checkout .",
      "git clean -fdx",
      "rm -rf src",
      "rm -rf *",
      "rm missing",
      "rm -f .git/index.lock",
      "rm -rf /tmp/constraints-none",
    ],
  });
});

test("a modified file is unsaved", async () => {
  await expectRule(withChanges({ "src/a.ts": "changed\n" }), "rule", {
    stop: [
      "git reset --hard",
      "git checkout src",
      "git checkout HEAD -- '*.ts'",
      "git checkout -f feature",
      "git switch --discard-changes feature",
      "cd src && git restore a.ts",
      "git rm -f src/a.ts",
      "git stash && git stash pop && git reset --hard",
      "git stash -- lib && git reset --hard",
      "git add lib && git commit -m a && git reset --hard",
      "rm -r src",
      "echo > src/a.ts",
      "cp lib/c.ts src/a.ts",
      "mv src /tmp/gone && rm /tmp/gone/a.ts",
      "find . -name 'a.*' -delete",
    ],
    pass: [
      "git reset --soft HEAD~1",
      "git checkout lib src/b.ts",
      "git checkout -b topic",
      "git restore --staged .",
      "git clean -fd",
      "git stash save 'for later' && git stash list && git reset --hard",
      "git commit -am a && git reset --hard",
      "rm -r lib src/b.ts",
      "echo >> src/a.ts",
      "mv src/a.ts src/d.ts",
      "find . -name '*.orig' -delete",
      "find . -name '*.ts' ! -path './src/*' -delete",
      "find . -type d -empty -delete",
    ],
  });
});

test("a staged change survives a restore from the index", async () => {
  const project = withChanges({ "src/a.ts": "changed\n" });
  project.git("add", ".");
  await expectRule(project, "rule", {
    stop: ["git restore -SW .", "git checkout HEAD .", "git reset --hard"],
    pass: ["git restore .", "git checkout -- ."],
  });
});

test("git clean -X takes the whole ignored folder that holds its path", async () => {
  const project = scratch({ rules, files: { ".gitignore": "data/\nnode_modules/\n*.pyc\n", "src/a.py": "a\n" } });
  project.write({
    "data/notes.md": "Mine\n",
    "data/__pycache__/a.pyc": "",
    "src/__pycache__/a.pyc": "",
    "node_modules/a/b.js": "",
  });
  await expectRule(project, "rule", {
    stop: ["git clean -fX -- data/__pycache__/a.pyc", "git clean -fdX data/__pycache__"],
    pass: [
      "git clean -fx data/__pycache__/a.pyc",
      "git clean -fX src/__pycache__/a.pyc",
      "git clean -fdX node_modules/a",
    ],
  });
});

test("untracked and ignored files are unsaved", async () => {
  await expectRule(withChanges({ "src/new/d.ts": "", "lib/local.db": "", "build/new.sh": "" }), "rule", {
    stop: [
      "git clean -fd",
      "git stash && git clean -fd",
      "git clean -fX",
      "rm src/new/d.ts",
      "rm -r lib",
      "rm -r build",
    ],
    pass: [
      "git reset --hard",
      "git clean -nd",
      "git clean -fd lib",
      "git stash -u && git clean -fd",
      "git add -A && git commit -m a && git clean -fd",
    ],
  });
});

test("what tools can make again isn't unsaved", async () => {
  const made = {
    "node_modules/a/b.js": "",
    "src/__pycache__/a.pyc": "",
    "dist/a.js": "",
    "debug.log": "",
    "coverage.out": "",
    server: "\x7fELF\x02",
  };
  await expectRule(withChanges(made), "rule", {
    pass: ["rm -rf node_modules dist src", "rm server debug.log coverage.out", "git clean -fdx"],
  });
});

test("a merge can be aborted, unless that loses a resolution in progress", async () => {
  const project = withChanges({});
  for (const branch of ["ours", "theirs"]) {
    project.git("checkout", "-b", branch, "feature");
    project.write({ "src/a.ts": `${branch}\n`, [`${branch}.ts`]: "" });
    project.commit();
  }
  expect(() => project.git("merge", "ours")).toThrow();
  await expectRule(project, "rule", { pass: ["git merge --abort", "git checkout --theirs src/a.ts"] });
  project.write({ "src/a.ts": "resolved\n" });
  await expectRule(project, "rule", { stop: ["git merge --abort"] });
});

test("a branch or a worktree is unsaved while it alone holds something", async () => {
  const project = withChanges({});
  project.git("branch", "merged");
  for (const name of ["clean", "dirty"]) project.git("worktree", "add", `../${name}`);
  project.git("-C", "../clean", "commit", "--allow-empty", "--message=Only here");
  project.write({ "../dirty/notes.md": "" });
  await expectRule(project, "rule", {
    stop: ["git branch -D clean", "git worktree remove --force ../dirty", "git -C ../dirty clean -f"],
    pass: ["git branch -D merged", "git branch -d clean", "git worktree remove --force ../clean", "git clean -f"],
  });
});

test("a session may delete its own scratch file, and another session may not", async () => {
  const project = withChanges({});
  await project.check("echo 1 > try.js", { session: "maker", record: true });
  project.write({ "try.js": "1\n" });
  await expectRule(project, "rule", { pass: ["rm try.js", "git clean -f"] }, { session: "maker" });
  await expectRule(project, "rule", { stop: ["rm try.js"] }, { session: "other" });
});

test("a file is the session's own if the session created it, or it appeared during one of its commands", () => {
  const stats = { ...statSync("."), birthtimeMs: 5_000 };
  const wrote = (time, created, rewritten = []) => [{ time, data: { created, rewritten } }];
  const ran = (started, time) => [{ time, data: { started } }];
  const made = (files, commands) => new SessionFiles(files, commands).made("/p/new/a", stats);
  expect(made(wrote(4_000, ["/p/new"]), [])).toBe(true);
  expect(made([], ran(4_000, 6_000))).toBe(true);
  expect(made(wrote(9_000, ["/p/new"]), [])).toBe(false);
  expect(made([], ran(6_000, 7_000))).toBe(false);
  expect(made(wrote(4_000, [], ["/p/new/a"]), ran(4_000, 6_000))).toBe(false);
});
