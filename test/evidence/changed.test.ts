import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { tested } from "./support.ts";

const files = { "src/a.ts": "a\n", "src/b.ts": "b\n", "docs/a.md": "a\n", "other.txt": "a\n" };

function commit(project, path, text = "new\n") {
  project.write({ [path]: text });
  project.git("commit", "-qam", path);
}

/** The branch `feature` is checked out, and `main` has since changed `src/a.ts`. */
function behindMain(when, require = { changed: "docs/" }) {
  const project = scratch({ files, rules: { docs: { when: { ...when, changed: "src/" }, require } } });
  project.git("switch", "-qc", "main");
  commit(project, "src/a.ts", "upstream\n");
  project.git("switch", "-q", "feature");
  return project;
}

describe("at a pull request", () => {
  test.each(["gh pr create --fill", "gh -R a/b pr ready", "glab mr create -f", "hub pull-request"])(
    "%s goes by the commits since the merge base",
    async (command) => {
      const project = behindMain({ run: ["gh pr", "glab mr", "hub pull-request"] });
      project.write({ "src/b.ts": "uncommitted\n" });
      expect(await project.violated(command)).toEqual([]);
      expect(await project.violated(`git commit -am x && ${command}`)).toEqual(["docs"]);
      project.git("commit", "-qam", "code");
      expect(await project.violated(command)).toEqual(["docs"]);
      commit(project, "docs/a.md");
      expect(await project.violated(command)).toEqual([]);
    },
  );

  test("a named base or head is used", async () => {
    const project = behindMain({ run: ["gh pr create", "glab mr create"] });
    commit(project, "src/b.ts");
    project.git("switch", "-qc", "stacked");
    commit(project, "other.txt");
    expect(await project.violated("gh pr create")).toEqual(["docs"]);
    expect(await project.violated("gh pr create -B feature")).toEqual([]);
    expect(await project.violated("glab mr create --target-branch feature")).toEqual([]);
    project.git("switch", "-q", "main");
    expect(await project.violated("gh pr create --head me:feature")).toEqual(["docs"]);
  });
});

test("a push after a rebase doesn't hold the main branch's changes", async () => {
  const project = behindMain({ run: "git push" });
  commit(project, "other.txt");
  project.git("init", "-q", "--bare", "../remote");
  project.git("remote", "add", "origin", "../remote");
  project.git("push", "-q", "origin", "main", "feature");
  project.git("rebase", "-q", "main");
  expect(await project.violated("git push --force-with-lease origin feature")).not.toContain("docs");
  commit(project, "src/b.ts");
  expect(await project.violated("git push --force-with-lease origin feature")).toContain("docs");
});

test.each([
  ["git rm -q src/a.ts && git commit -m x", ["docs"]],
  ["git rm -rq src && git commit -m x", ["docs"]],
  ["rm src/a.ts && git commit -am x", ["docs"]],
  ["rm src/a.ts && git commit -m x", []],
  ["git mv src/a.ts a.ts && git commit -m x", ["docs"]],
  ["cp -r docs src/copy && git add -A && git commit -m x", ["docs"]],
  ["echo x > src/new.ts && git commit -am x", []],
  ["echo x >> src/a.ts && git add --dry-run src && git commit -m x", []],
])("at a commit: %s", async (command, violated) => {
  expect(await behindMain({ run: "git commit" }).violated(command)).toEqual(violated);
});

test.each([
  ["git rebase -q main", "pass"],
  ["git switch -q main", "pass"],
  ["git pull -q . main", "pass"],
  ["echo x >> other.txt && git commit -qam x && git merge -q --no-edit main", "pass"],
  ["echo x >> other.txt && git commit -qam x && git merge -q --no-ff --no-commit main", "pass"],
  ["echo x >> other.txt && git commit -qam x && git rebase -q main", "pass"],
  ["git rebase -q main && echo x >> src/a.ts", "block"],
  ["echo x >> src/b.ts && git commit -qam x", "block"],
  ["echo x >> src/b.ts && GIT_COMMITTER_DATE=2001-01-01T00:00:00 git commit -qam x && git rebase -q main", "block"],
  ["git rm -q src/b.ts && git commit -qm x && git push -q . HEAD:copy && git switch -q copy", "block"],
  ["git update-index --assume-unchanged src/b.ts && echo x >> src/b.ts", "block"],
])("at a finish after %s", async (command, verdict) => {
  const agent = agentIn(behindMain({ finish: true }));
  await agent.start();
  await agent.run(command, { approve: true });
  expect((await agent.stop()).verdict).toBe(verdict);
});

describe("at a finish, with another session in the checkout", () => {
  const theirs = ({ other }) => other.write("src/b.ts", "theirs\n");
  const theirCommand = ({ other }) => other.run("echo x >> src/b.ts; echo y > src/new.ts");
  const theirCommit = ({ other }) => other.run("git commit -qam x");
  const own = ({ agent }) => agent.run("echo own >> src/b.ts");
  const ownOtherFile = ({ agent }) => agent.write("src/a.ts", "own\n");
  const unrecorded = ({ project }) => project.write({ "src/b.ts": "by a command in the background\n" });
  const subAgent = ({ project }) => agentIn(project).write("src/b.ts", "delegated\n");

  test.each([
    ["its edit", "pass", [theirs]],
    ["its edits and its commit", "pass", [theirs, theirCommand, theirCommit]],
    ["its edit and our own of another file", "block", [theirs, ownOtherFile]],
    ["its edit and then our own", "block", [theirs, own]],
    ["our own edit and then its", "block", [own, theirs]],
    ["an unrecorded change before its edit", "block", [unrecorded, theirs]],
    ["an unrecorded change after its edit", "block", [theirs, unrecorded]],
    ["an unrecorded change between its edits", "block", [theirs, unrecorded, theirCommand]],
    ["the edit of a session that never started", "block", [subAgent]],
  ])("after %s: %s", async (_, verdict, steps) => {
    const project = behindMain({ finish: true });
    const [agent, other] = [agentIn(project), agentIn(project)];
    await agent.start();
    await other.start();
    for (const step of steps) await step({ project, agent, other });
    expect((await agent.stop()).verdict).toBe(verdict);
  });
});

describe("a new file that the commit leaves out", () => {
  async function commitWith(user, line, path, text = "x\n", command = "git commit -am x") {
    const { project, agent } = tested({ files: { [user]: "\n" } });
    project.write({ [user]: `${line}\n`, [path]: text });
    await agent.run("npm test");
    return agent.attempt(command);
  }

  test.each([
    ["src/a.ts", "import './b';", "src/b.ts"],
    ["src/a.ts", 'export * from "../lib/b.js";', "lib/b.ts"],
    ["src/a.ts", 'const b = require("./b");', "src/b/index.js"],
    ["src/a.ts", 'import { b } from "@/lib/b";', "src/lib/b.tsx"],
    ["src/a.ts", 'readFileSync("./fixtures/cart.json");', "fixtures/cart.json"],
    ["shop/a.py", "from .tax import rate", "shop/tax.py"],
    ["tests/test_a.py", "import shop.tax", "shop/tax/__init__.py"],
    ["src/lib.rs", "pub mod tax;", "src/tax.rs"],
    ["shop/a.go", "var total = rate()", "shop/tax.go", "package shop\nfunc rate() int { return 1 }\n"],
    ["src/a.c", '#include "tax.h"', "include/tax.h"],
  ])("stops it when %s has %s", async (user, line, path, text) => {
    const { verdict, reason } = await commitWith(user, line, path, text);
    expect(verdict).toBe("deny");
    expect(reason).toContain(path);
  });

  test.each([
    ["src/a.ts", "const b = 1;", "src/b.ts"],
    ["src/a.ts", "import './b';", "scratch/b.ts"],
    ["src/a.ts", "import './b.ts';", "scratch/b.ts"],
    ["src/a.ts", "import debug from 'debug';", "src/debug.ts"],
    ["src/a.ts", "// See notes.md.", "notes.md"],
    ["guide.md", "Run scratch.sh", "scratch.sh"],
    ["shop/a.py", "import json", "scratch/json.py"],
    ["shop/a.go", "func main() {}", "shop/try.go", "package main\nfunc main() {}\n"],
  ])("doesn't stop it when %s has %s, and the file is %s", async (user, line, path, text) => {
    expect((await commitWith(user, line, path, text)).verdict).toBe("pass");
  });

  test("doesn't stop it once the same line adds the file", async () => {
    const command = "git add src/b.ts && git commit -am x";
    expect((await commitWith("src/a.ts", "import './b';", "src/b.ts", "x\n", command)).verdict).toBe("pass");
  });
});
