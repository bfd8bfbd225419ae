import { symlinkSync } from "node:fs";
import { test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { expectRule } from "./support/tables.ts";

const forcePush = { rule: { when: { run: "git push --force" } } };
const commitOnMain = { rule: { when: { run: "git commit", branch: "main" } } };

test("a script is read when it is untracked or modified, and not when it is committed", async () => {
  const script = "#!/bin/sh\ngit push -f\n";
  const project = scratch({ rules: forcePush, files: { "saved.sh": script, "changed.sh": "" } });
  project.write({ "new.sh": script, "changed.sh": script, "new.py": "import os\nos.system('git push -f')\n" });
  await expectRule(project, "rule", {
    stop: [
      "./new.sh",
      "bash new.sh",
      "sh < new.sh",
      "source changed.sh",
      "python3 new.py",
      "echo ls >> changed.sh; sh changed.sh",
    ],
    pass: ["./saved.sh", "bash saved.sh", "cat new.sh", "bash -n new.sh", "./missing.sh"],
  });
});

test("git aliases are followed", async () => {
  const project = scratch({ rules: forcePush });
  const aliases = { p: "push", pf: "p --force", ship: "!git add . && git push -f", status: "push -f" };
  for (const [name, text] of Object.entries(aliases)) project.git("config", `alias.${name}`, text);
  await expectRule(project, "rule", {
    stop: ["git pf", "git p -f origin", "git ship", "git -C . --no-pager pf"],
    pass: ["git p", "git status", "git unknown"],
  });
});

test("the branch is the one that is checked out where and when the command runs", async () => {
  const project = scratch({ rules: commitOnMain, files: { "docs/a.md": "" } });
  project.git("branch", "docs");
  project.git("checkout", "-b", "main");
  project.git("worktree", "add", "../linked", "feature");
  await expectRule(project, "rule", {
    stop: [
      "git commit",
      "cd docs && git commit",
      "git checkout docs/a.md && git commit",
      "git checkout docs/deleted.md && git commit",
      "git branch topic && git commit",
      "cd ../linked && git -C ../project commit",
      "cd ../linked && git -C . switch main && git commit",
      "cd ../linked && git checkout -t origin/main && git commit",
      "cd ../linked && git branch -M main && git commit",
      "git switch $UNKNOWN && git commit",
    ],
    pass: [
      "git -C ../linked commit",
      "cd ../linked && git commit",
      "git checkout -b topic && git commit",
      "git switch -c topic && git commit",
      "git checkout docs && git commit",
      "git worktree add -b topic ../fresh && cd ../fresh && git commit",
    ],
  });
});

test("a push acts on its destination", async () => {
  const project = scratch({ rules: { rule: { when: { run: "git push", branch: "main" } } } });
  project.git("branch", "main");
  await expectRule(project, "rule", {
    stop: [
      "git push origin main",
      "git push origin HEAD:refs/heads/main",
      "git push origin a +b:main",
      "git push --all",
      "git switch main && git push -u origin HEAD",
    ],
    pass: [
      "git push",
      "git push origin HEAD",
      "git push origin main:topic",
      "git push main",
      "git push origin $(git branch --show-current)",
      "git push --tags",
    ],
  });
  project.git("config", "push.default", "upstream");
  project.git("config", "branch.feature.merge", "refs/heads/main");
  await expectRule(project, "rule", { stop: ["git push"] });
});

test("a project's rules cover its worktrees, and not a scratch repository", async () => {
  const project = scratch({ rules: { rule: { when: [{ run: "git commit" }, { write: "dist/" }] } } });
  project.git("worktree", "add", "../linked");
  project.git("init", "../other");
  await expectRule(project, "rule", {
    stop: [
      "git -C ../linked commit",
      "touch ../linked/dist/a",
      "git init && git commit",
      "cd ../other && touch ../project/dist/a",
    ],
    pass: [
      "git -C ../other commit",
      "cd ../other && touch dist/a",
      "cd $(mktemp -d) && git init && git commit",
      "git clone . ../copy && cd ../copy && git commit",
      "ssh host git commit",
    ],
  });
});

test("a file is reached through a symbolic link", async () => {
  const project = scratch({ rules: { rule: { when: { write: "gen/" } } }, files: { "gen/a.ts": "" } });
  symlinkSync("gen", project.path("folder"));
  symlinkSync("gen/a.ts", project.path("file"));
  symlinkSync("loop", project.path("loop"));
  await expectRule(project, "rule", {
    stop: [
      "echo > file",
      "touch folder/b.ts",
      "rm folder/a.ts",
      "cd folder && rm a.ts",
      { kind: "write", path: "file", content: "" },
    ],
    pass: ["rm file", "rm folder", "echo > loop"],
  });
});

test("a workspace package is found by its name", async () => {
  const files = { "packages/core/api/package.json": '{"name": "@shop/api"}', "web/package.json": '{"name": "web"}' };
  const project = scratch({ rules: { rule: { when: { run: "pnpm add", in: "packages/" } } }, files });
  await expectRule(project, "rule", {
    stop: ["pnpm --filter @shop/api add x", "cd web && pnpm -F '@shop/*' add x"],
    pass: ["pnpm --filter web add x"],
  });
});
