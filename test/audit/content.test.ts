import { expect, test } from "vitest";
import { secluded } from "../judge/support/project.ts";

const LOG = { when: { write: "src/**", text: "console\\.log" }, unless: { text: "allow-log" } };

/** Stages `files` (null deletes one), and lists what the audit finds. */
async function found(project, files, options = { staged: true }) {
  for (const [name, text] of Object.entries(files))
    text === null ? project.git("rm", name) : project.write({ [name]: text });
  project.git("add", "--all");
  const { results } = await project.engine.audit(options);
  return results.flatMap(({ constraint_id, status, findings }) =>
    findings.map(({ file, line }) => `${status} ${constraint_id} ${file}${line ? `:${line}` : ""}`),
  );
}

test("every added match is found with its line; old, excused and out-of-scope ones aren't", async () => {
  const project = secluded({ rules: { log: LOG }, files: { "src/a.ts": "console.log(0)\nkeep\nkeep too\nend" } });
  const files = {
    "src/a.ts": "console.log(0)\nnew\nconsole.log(1)\nkeep\nconsole.log(2) // allow-log\nkeep too\nend\nconsole.log(3)",
    "src/b.ts": "++ b/other\r\n@@ -1 +9 @@\r\ndiff --git a b\r\nconsole.log(4)\r\n",
    "docs/c.md": "console.log(5)\n",
  };
  expect(await found(project, files)).toEqual(["fail log src/a.ts:3", "fail log src/a.ts:8", "fail log src/b.ts:4"]);
});

test("moving a line, re-indenting it or renaming its file adds nothing", async () => {
  const long = `console.log(1)\n${"other\n".repeat(20)}`;
  const project = secluded({
    rules: { log: LOG },
    files: { "src/a.ts": "console.log(0)\nb\nc\n", "src/old.ts": long },
  });
  expect(
    await found(project, { "src/a.ts": "b\nc\n  console.log(0)\n", "src/old.ts": null, "src/new.ts": long }),
  ).toEqual([]);
});

test("odd file names and the person's diff settings change nothing", async () => {
  const project = secluded({ rules: { log: LOG } });
  const settings = {
    "color.ui": "always",
    "diff.mnemonicPrefix": "true",
    "diff.external": "false",
    "diff.interHunkContext": "9",
  };
  for (const pair of Object.entries(settings)) project.git("config", ...pair);
  const names = ['src/"q".ts', "src/a b.ts", "src/t\tb.ts", "src/é.ts"];
  const files = {
    ...Object.fromEntries(names.map((name) => [name, "console.log(1)\n"])),
    "src/x.bin": "\0console.log",
  };
  expect(await found(project, files)).toEqual(names.map((name) => `fail log ${name}:1`));
});

test("--staged reads the index, and --since leaves out what the base did later", async () => {
  const project = secluded({ rules: { log: LOG }, files: { "src/base.ts": "console.log(0)\n" } });
  project.git("switch", "--create", "main");
  project.write({ "src/base.ts": "" });
  project.commit();
  project.git("switch", "feature");
  project.write({ "src/a.ts": "console.log(1)\n" });
  project.commit();
  expect(await found(project, {}, { since: "main" })).toEqual(["fail log src/a.ts:1"]);
  project.write({ "src/a.ts": "console.log(1)\nconsole.log(2)\n" });
  expect((await project.engine.audit({ staged: true })).passed).toBe(true);
  expect((await project.engine.audit()).passed).toBe(false);
});

test("removed lines, code patterns, Monitor's patterns and the secrets pack all apply", async () => {
  const project = secluded({
    rules: { tests: { when: { removes: "^test\\(" } }, eval: { when: { code: "eval($A)" }, unless: { text: "safe" } } },
    files: {
      "a.js": "eval(old);\n/*\n*/\n",
      "t.js": "one\ntest(1)\n",
      ".constraint-monitor.yaml": "constraints:\n  - { id: any, pattern: ': any', message: No any, severity: error }\n",
    },
  });
  const files = {
    "a.js": "eval(old);\n/*\neval(comment)\n*/\neval(one);\neval(two); // safe\n",
    "t.js": "one\n",
    "b.ts": `let a;\nlet b: any;\nconst id = "${["AKIA", "Q7MZ3KD5WT2HB6VN"].join("")}";\n`,
  };
  expect(await found(project, files)).toEqual([
    "fail eval a.js:5",
    "fail tests t.js:2",
    "fail any b.ts:2",
    "fail secrets-write b.ts:3",
  ]);
  expect(project.cli(["audit", "--staged", "--json"]).stdout).not.toContain("Q7MZ3");
});

test("rules about paths: a bare ban on writing warns, others fail, and those about a session don't apply", async () => {
  const rules = {
    born: { when: { create: "*.js" } },
    commit: { when: { run: "git commit", changed: "*.js" } },
    docs: { when: { write: "*.js" }, require: { changed: "docs/**" } },
    gone: { when: { delete: "migrations/**" } },
    lock: { when: { write: "lock.json" } },
    met: { when: { write: "*.js" }, require: { changed: "lock.json" } },
    read: { when: { write: "*.js" }, require: { did: { read: "README.md" } } },
  };
  const project = secluded({ rules, files: { "lock.json": "1\n", "migrations/1.sql": "create\n" } });
  const files = {
    "a.js": "a\n",
    "lock.json": "2\n",
    "migrations/1.sql": null,
    "output/constraints/active/new.md": "# New",
  };
  expect(await found(project, files)).toEqual([
    "fail born a.js:1",
    "fail commit a.js:1",
    "fail docs a.js:1",
    "fail gone migrations/1.sql",
    "warn lock lock.json:1",
  ]);
});

test("a rule's own file may quote what it forbids", async () => {
  const project = secluded();
  project.rule("todo", { when: { text: "TODO" } });
  expect(await found(project, { "a.ts": "TODO\n" })).toEqual(["fail todo a.ts:1"]);
});

test("a regex that runs away on one line still finds the others", { timeout: 20_000 }, async () => {
  const project = secluded({ rules: { slow: { when: { text: "^(a+)+$" } } } });
  expect(await found(project, { "a.txt": `${"a".repeat(60)}!\naaa\n` })).toEqual(["fail slow a.txt:2"]);
});
