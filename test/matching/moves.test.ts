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
