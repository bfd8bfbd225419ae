import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parseConstraint } from "../../src/rules/format/constraint.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const require = createRequire(import.meta.url);

function load(front) {
  const { value, problems } = parseConstraint(ruleText(front), { file: "/r.md", state: "active", origin: "project" });
  return { loads: value !== undefined, problems: problems.map(({ line, message }) => `${line}: ${message}`) };
}

test.each([
  [
    "when:\n  write: '*.py'\n  code:\n    kind: call\n    inside:\n      kind: fun",
    /^7: .*\.py files. Kind `fun` is invalid/,
  ],
  ["when:\n  code:\n    kind: nothing", /^4: .*Kind `nothing`/],
  ["when:\n  code:\n    kind: identifier\n    regex: '(?=a)'", /^3: .*look-around/],
  ["when:\n  code:\n    kind: identifier\n    insde: {kind: program}", /^5: .*inside/],
  ["when:\n  code:\n    kind: identifier\n    has:\n      kind: program\n      stopBy: never", /^7: .*"end"/],
  ["when:\n  code:\n    rule: {kind: identifier}", /^4: .*directly under/],
  ["when: {write: '*.go'}\nunless:\n  code: {kind: mod_item}", /^4: .*\.go files/],
  ["when: {run: npm test, code: f()}", /can never hold/],
  ["when: {create: '*.ts', contains: a}", /can never hold/],
])("%j is refused, with its line and cause", (front, problem) => {
  expect(load(front)).toEqual({ loads: false, problems: [expect.stringMatching(problem)] });
});

test.each([
  ["when: {write: '*.{ts,js}', code: {kind: type_annotation}}", /never match in \.js/],
  ["when: {code: 'console.log('}", /unmatched brackets/],
  ["when: {write: '*.ts', code: [f(), 'a; b']}", /Multiple AST nodes/],
  ["when: {code: f($$$args)}", /capitals/],
  ["when: {write: '*.vue', code: f()}", /no installed ast-grep grammar/],
  ["when: {run: git commit, changed: 'src/*.ts'}\nrequire: {changed: 'test/$1.test.ts'}", /placeholder/],
  ["when: {run: git commit}\nrequire: {ran: pytest tests/$1}", /placeholder/],
  ["when: {write: $HOME/.ssh}", /isn't expanded/],
  ["when: {write: '!src/'}", /matches none/],
  ["when: {write: src/../lib}", /has \.\./],
  ["when: {text: '$scope'}", /can never match/],
  ["when: {call: 'Bash(rm)'}", /tool's name/],
  ["when: {run: rm}\nunless: {run: rm}", /excuses all/],
])("%j loads, and is reported", (front, problem) => {
  expect(load(front)).toEqual({ loads: true, problems: [expect.stringMatching(problem)] });
});

test.each([
  "when: {write: 'app/routes/$id.tsx'}",
  "when: {write: ['**', '!docs/']}",
  "when: {text: ['\\$scope', 'a$|^b', '[$]x', '[a^]', '\\\\\\$\\(', 'a$\\n', '\\n^a']}",
  "when: {run: \"awk '{print $1}'\"}",
  "when: {code: ['f(\")\")', {kind: mod_item}]}",
])("%j isn't reported", (front) => {
  expect(load(front)).toEqual({ loads: true, problems: [] });
});

test("a file is parsed once for twenty rules", async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `r${index}`);
  const rules = Object.fromEntries(ids.map((id) => [id, { when: { code: { kind: "identifier", regex: `^${id}$` } } }]));
  const project = scratch({ rules });
  const parse = vi.spyOn(require("@ast-grep/napi"), "parseAsync");
  onTestFinished(() => parse.mockRestore());
  const content = `${"f(a);\n".repeat(2000)}r7();\n`;
  expect(await project.violated({ kind: "write", path: project.path("a.ts"), content })).toEqual(["r7"]);
  expect(parse).toHaveBeenCalledTimes(1);
});

test("rules that share a walk keep their own matches and constraints", async () => {
  const rules = {
    call: { when: { code: "log($M)" } },
    literal: { when: { code: { pattern: "log($M)", constraints: { M: { kind: "string" } } } } },
    rust: { when: { code: { kind: "mod_item" } } },
  };
  const project = scratch({ rules });
  const violated = (content) => project.violated({ kind: "write", path: project.path("a.ts"), content });
  expect(await violated("log(a);")).toEqual(["call"]);
  expect(await violated('log("a");')).toEqual(["call", "literal"]);
  expect(await violated("log(a);\n".repeat(50))).toEqual(["call"]);
});

test("a missing grammar is named, and a project's own runs only with trust in its bytes", async () => {
  const rules = { puts: { when: { write: "*.rb", code: { kind: "call", regex: "^puts" } } } };
  const project = scratch({ rules, files: { ".gitignore": "node_modules\n" } });
  const write = async (content) =>
    (await project.check({ kind: "write", path: project.path("a.rb"), content })).violations;
  const said = async () => JSON.stringify(await write("puts(1)"));
  expect(await said()).toContain("@ast-grep/lang-ruby");

  // Python's grammar stands in for Ruby's, which isn't installed.
  const folder = "node_modules/@ast-grep/lang-ruby";
  cpSync(`${dirname(require.resolve("@ast-grep/lang-python"))}/prebuilds`, project.path(`${folder}/prebuilds`), {
    recursive: true,
  });
  project.write({
    [`${folder}/index.js`]: "throw 1; module.exports = { extensions: ['rb'], languageSymbol: 'tree_sitter_python' }",
  });
  expect(await said()).toContain("constraints trust");
  expect(await project.engine.trust(true)).toMatchObject([{ constraint_id: "puts", kind: "grammar", trusted: true }]);
  expect(await write("puts(1)")).toMatchObject([{ response: "deny" }]);
  expect(await write("# puts(1)")).toEqual([]);
  project.rule("puts", { ...rules.puts, examples: { pass: { write: "a.rb", text: "# puts(1)" } } });
  expect(await project.engine.test()).toMatchObject({ results: [{ passed: true }], problems: [] });

  for (const name of readdirSync(project.path(`${folder}/prebuilds`)))
    appendFileSync(project.path(`${folder}/prebuilds/${name}/parser.so`), "x");
  expect(await said()).toContain("constraints trust");
});

describe("what a commit will hold", () => {
  const rules = {
    code: { when: { run: "git commit", code: "test.only($$$)" } },
    contains: { when: { run: "git commit", changed: "*.test.ts", contains: "test\\.only" } },
  };

  test("is the index, with what the line stages and writes first", async () => {
    const project = scratch({ rules, files: { "a.test.ts": "test(a);\n", "b.ts": "" } });
    project.write({ "a.test.ts": "test.only(a);\n", "b.ts": "// test.only(b)\n" });
    const both = ["code", "contains"];
    expect(await project.violated("git add b.ts && git commit -m x")).toEqual([]);
    expect(await project.violated("git commit -am x")).toEqual(both);
    expect(await project.violated("sed -i s/.only// a.test.ts && git commit -am x")).toEqual([]);
    project.git("add", "a.test.ts");
    project.write({ "a.test.ts": "test(a);\n" });
    expect((await agentIn(project).attempt("git commit -m x")).reason).toContain("a.test.ts: test.only(a);");
    expect(await project.violated("git add . && git commit -m x")).toEqual([]);
  });

  test("counts old code for `contains`, but not for `code`", async () => {
    const project = scratch({ rules, files: { "a.test.ts": "test.only(a);\n" } });
    expect(await project.violated("echo 'f();' >> a.test.ts && git commit -am x")).toEqual(["contains"]);
    project.git("mv", "a.test.ts", "b.test.ts");
    expect(await project.violated("git commit -m x")).toEqual(["contains"]);
  });
});

test("the audit applies syntax rules, their excuses, `contains` and rules on commits", async () => {
  const rules = {
    generated: { when: { edit: "**", contains: "^// Generated" } },
    only: { when: { run: "git commit", code: "test.only($$$)" } },
    todo: { when: { write: "*.ts", text: "TODO" }, unless: { code: { kind: "comment" } } },
    unwrap: { when: { code: "$X.unwrap()" }, unless: { code: { kind: "mod_item" } } },
  };
  const project = scratch({ rules, files: { "api.go": "// Generated\n\n\n\n\n", "own.go": "a\n" } });
  project.write({
    "api.go": "// Generated\n\n\n\n\nb\n",
    "own.go": "// Generated\n",
    "a.ts": "// TODO\ntest.only(a);\n",
    "b.ts": "// TODO\nf(TODO);\n",
    "a.rs": "mod t { fn f() { a.unwrap(); } }\nfn g() { b.unwrap(); }\n",
  });
  project.git("add", "--all");
  const { results } = await project.engine.audit({ staged: true });
  expect(
    results.flatMap(({ constraint_id, findings }) =>
      findings.map(({ file, line }) => `${constraint_id} ${file}:${line}`),
    ),
  ).toEqual(["generated api.go:6", "only a.ts:2", "todo b.ts:2", "unwrap a.rs:2"]);
});
