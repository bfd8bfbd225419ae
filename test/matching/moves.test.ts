import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const LOG = "console.log(1);\n";
const NO_LOG = { when: { write: "src/", text: "console\\.log" } };

test("a ban on editing a path lets git restore it, and lets its build output be cleaned", async () => {
  const project = scratch({
    files: {
      "a.snap": "1",
      "src/build/a.ts": "",
      ".gitignore": "dist\n.env\n",
      "dist/a.js": "",
      ".env": "",
      "src/generated/a.ts": "",
    },
    rules: { keep: { when: { write: ["*.snap", "dist/", "src/build/", ".env", "src/generated/"] } } },
  });
  const stops = async (command) => (await project.violated(command)).includes("keep");
  for (const command of [
    "git restore a.snap",
    "git checkout -- a.snap",
    "git checkout --theirs a.snap",
    "git restore --ours a.snap",
    "git checkout origin/main -- a.snap",
    "git restore -s HEAD -SW a.snap",
    "rm -rf dist",
    "rm dist/*",
    "find dist -name '*.js' -delete",
  ])
    expect(await stops(command), command).toBe(false);
  for (const command of [
    "git restore a.snap && echo 2 >> a.snap",
    "git checkout other -- a.snap",
    "git restore --source=HEAD~3 a.snap",
    "rm a.snap",
    "rm .env",
    "rm -r src/build",
    "rm -r src/generated",
    "echo > dist/a.js",
    "mv dist/a.js b.js",
  ])
    expect(await stops(command), command).toBe(true);
});

test("a ban on deleting, a rule about a branch and the guard still see them", async () => {
  const project = scratch({
    files: { "a.snap": "1", ".gitignore": "dist\n", "dist/a.js": "" },
    rules: { keep: { when: { delete: "dist/" } }, frozen: { when: { write: "*.snap", branch: "feature" } } },
  });
  expect(await project.violated("rm -r dist; git restore a.snap output/constraints/active/keep.md")).toEqual([
    "frozen",
    "keep",
    "guard-rules",
  ]);
});

test("a content rule passes over text that a move carries, but not text that is new to the project", async () => {
  const project = scratch({
    files: { "src/old.ts": LOG, "src/b.ts": "", "src/dir/a.ts": LOG, "tools/a.ts": LOG },
    rules: { log: NO_LOG },
  });
  project.write({ "src/new.ts": LOG, "src/dir/new.ts": LOG, "../outside.ts": LOG, "scratch.ts": LOG });
  const stops = async (command) => (await project.violated(command)).includes("log");
  for (const command of [
    "git mv src/old.ts src/c.ts",
    "mv src/new.ts src/c.ts",
    "mv src/old.ts src/b.ts",
    "mv src/dir src/lib",
    "mv tools/a.ts src/",
    "cp src/old.ts src/c.ts && rm src/old.ts",
  ])
    expect(await stops(command), command).toBe(false);
  for (const command of [
    "mv ../outside.ts src/",
    "mv scratch.ts src/",
    "cp src/old.ts src/c.ts",
    "cp src/old.ts src/c.ts && cp src/old.ts src/d.ts && rm src/old.ts",
    "mv src/old.ts src/c.ts && echo 'console.log(2)' >> src/c.ts",
  ])
    expect(await stops(command), command).toBe(true);
});

test.each([
  ["", "pass", []],
  ["console.log(2);", "deny", ["src/b.ts:3"]],
])(
  "a line that a script moves to another file is old, after the call and in the audit: %j",
  async (added, verdict, found) => {
    const project = scratch({ files: { "src/a.ts": `keep\n${LOG}`, "src/b.ts": "other\n" }, rules: { log: NO_LOG } });
    const agent = agentIn(project);
    const code = `const fs = require('fs'), [a, b] = ['a', 'b'].map((n) => 'src/' + n + '.ts'), [k, l] = fs.readFileSync(a, 'utf8').split('\\n');
    fs.writeFileSync(a, k + '\\n'); fs.appendFileSync(b, '  ' + l + '\\n' + atob('${btoa(added)}'))`;
    expect((await agent.run(`node -e "${code}"`)).verdict).toBe("pass");
    expect((await agent.attempt("git commit -am x")).verdict).toBe(verdict);
    const { results } = await project.engine.audit();
    expect(results.flatMap(({ findings }) => findings.map(({ file, line }) => `${file}:${line}`))).toEqual(found);
  },
);

test("once the new line is gone from a file that a script renamed, its old lines hold nothing back", async () => {
  const project = scratch({ files: { "src/a.ts": LOG }, rules: { log: NO_LOG } });
  const agent = agentIn(project);
  const code = `const fs = require('fs'), [a, b] = ['a', 'b'].map((n) => 'src/' + n + '.ts');
    fs.renameSync(a, b); fs.appendFileSync(b, 'console' + '.log(2);')`;
  await agent.run(`node -e "${code}"`);
  expect((await agent.attempt("git commit -am x")).verdict).toBe("deny");
  await agent.write("src/b.ts", `${LOG}done();\n`);
  expect((await agent.attempt("git commit -am x")).verdict).toBe("pass");
});

test("with_folder tells a file that goes along with its folder from one that is changed", async () => {
  const project = scratch({
    files: { ".gitignore": "node_modules\n", "a/env.d.ts": "1", "b/env.d.ts": "2", "c/x.ts": "" },
    rules: { keep: { when: { write: ["env.d.ts", "node_modules/"] }, unless: { with_folder: true } } },
  });
  project.write({ "a/node_modules/x/index.js": "", "c/env.d.ts": "3", "../outside/env.d.ts": "4" });
  const stops = async (command) => (await project.violated(command)).includes("keep");
  for (const command of ["cp -r a d", "mv a d", "git mv a d", "git rm -r b", "rm -rf a"])
    expect(await stops(command), command).toBe(false);
  for (const command of [
    "rm a/env.d.ts",
    "mv a/env.d.ts a/old.ts",
    "cp a/env.d.ts b/",
    "cp -r a/. b/",
    "cp -r c d",
    "rm -r c",
    "cp -r ../outside d",
    "find b -name '*.ts' -delete",
    "find b -type f | xargs sed -i s/2/3/",
    "cp -r a d && echo 5 >> d/env.d.ts",
  ])
    expect(await stops(command), command).toBe(true);
});

test("the built-in text rules read a copied folder only where it brings new text into the project", async () => {
  const text = `const id = "${"AKIA"}Q7MZ3KD5WT2HB6VN"; // constraint-${"allow"}: no-log it is the output\n`;
  const project = scratch({ files: { "old/a.ts": text } });
  project.write({ "new/a.ts": text, "../outside/a.ts": text });
  for (const command of ["cp -r old copy", "cp -r . /tmp/backup", "rsync -a new/ ../backup/"])
    expect(await project.violated(command), command).toEqual([]);
  for (const command of ["cp -r new copy", "cp -r ../outside copy", "cp old/a.ts b.ts"])
    expect((await project.violated(command)).sort(), command).toEqual(["guard-waivers", "secrets-write"]);
});

test("a file that a rule's globs leave out is left out when its folder is copied or deleted", async () => {
  const project = scratch({
    files: { "docs/a.md": LOG, "src/notes/a.md": LOG, "src/code/a.ts": LOG },
    rules: {
      adds: { when: { write: ["**", "!*.md"], text: "console" } },
      removes: { when: { write: ["src/", "!*.md"], removes: "console" } },
    },
  });
  expect(await project.violated("cp -r docs old")).toEqual([]);
  expect(await project.violated("rm -r src/notes")).toEqual([]);
  expect(await project.violated("cp -r src old")).toEqual(["adds"]);
  expect(await project.violated("rm -r src/code")).toEqual(["removes"]);
});
