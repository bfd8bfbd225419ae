import { expect, test } from "vitest";
import { portOf } from "../../src/apps/http/ports.ts";
import { parseInstructions } from "../../src/features/drafting/import/instructions.ts";
import { parseLearnings } from "../../src/features/learning/learnings-format.ts";
import { parseConstraint } from "../../src/rules/format/constraint.ts";
import { parseHarness } from "../../src/rules/harness/read.ts";
import { parseMonitor } from "../../src/rules/monitor/read.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const rule = (front) => parseConstraint(ruleText(front), { file: "rule.md", state: "active", origin: "project" });

test("curly quotes around a value are quotes, unless they are quoted themselves or are all there is", () => {
  expect(rule("when: { run: “git push”, branch: ‘main’ }")).toEqual(rule("when: { run: git push, branch: main }"));
  const monitor = (pattern) => parseMonitor(`constraints:\n- id: a\n  pattern: ${pattern}\n`, "file").value;
  expect(monitor("‘eval\\(’")).toEqual(monitor("'eval\\('"));
  expect(rule("when:\n  text: ['“a”', “|”]").value.when[0].text).toEqual(["“a”", "“|”"]);
});

test.each(["git push —force", "rm –rf", "git push -f|—force"])("the long dash in %s is named", (run) => {
  expect(rule(`when:\n  run: ${run}`).problems).toMatchObject([
    { line: 3, message: expect.stringContaining("long dash") },
  ]);
});

test.each([
  "---\n\nglobs: src/*.ts\n---",
  "---\n# Where it applies\nglobs: src/*.ts # not tests\n---",
  "  ---\n  globs: src/*.ts\n  ---",
  "---\npaths:\n\n  # Source\n  - src/*.ts\n---",
])("an instruction file is limited to its globs by %j", (front) => {
  const { passages, globs } = parseInstructions(`${front}\nNever use any.\n`);
  expect([globs, passages.map(({ text }) => text)]).toEqual([["src/*.ts"], ["Never use any."]]);
});

test("instructions between two rulers aren't front matter", () => {
  expect(parseInstructions("---\n\n# Rules\n\nNote: never use any.\n\n---\n").passages).toHaveLength(1);
});

test.each([
  "## [ERR-20260102-001] Build fails\n**R/C/D**: R=3 C=2 D=0",
  "## \\[ERR-20260102-001\\] Build fails\n__R/C/D__: R=3 C=2 D=0",
  "## ERR-20260102-001: Build fails\nR/C/D: R=3 C=2 D=0",
  "  ## [ERR-20260102-001] Build fails ##\n  **R/C/D:** R=3 C=2 D=0",
])("a .learnings entry keeps its counts as %j", (text) => {
  const [{ occurrences, votes }] = parseLearnings(text, "ERRORS.md", String);
  expect([occurrences.map(({ subject }) => subject), votes.length]).toEqual([Array(3).fill("Build fails"), 2]);
});

test.each([
  ["front matter", ruleText(`when: ${"[".repeat(20_000)}${"]".repeat(20_000)}`)],
  ["body", `# Rule\n\n${">".repeat(20_000)} a\n`],
])("a rule whose %s is nested without end is refused in plain words", (_, text) => {
  const project = scratch({ files: { "output/constraints/active/deep.md": text } });
  expect(project.cli(["test"]).stdout).toContain("nested too deeply");
});

test.each([
  ["run: '`yarn add`'", "run: yarn add"],
  ["run: $ yarn add ...", "run: yarn add"],
  ["run: Bash(yarn add:*)", "run: yarn add"],
  ["run: yarn add <package>\u200b", "run: yarn add *"],
  ["run: |\n    npm install\n    yarn add", "run: [npm install, yarn add]"],
  ["run: |\n    git push \\\n      --force", "run: git push --force"],
  ["write: .\\src\\gen\\", "write: ./src/gen/"],
  ["write: 'src//*.{js, ts} '", "write: 'src/*.{js,ts}'"],
  ["write: src/**.ts", "write: src/**/*.ts"],
  ["write: '**.{js,ts}'", "write: '**/*.{js,ts}'"],
  ["write: dist/|build/", "write: [dist/, build/]"],
  ["run: git push\n  branch: refs/heads/main|master", "run: git push\n  branch: [main, master]"],
  ["text: >\n    debugger", "text: debugger"],
])("%j is read as %j", (typed, plain) => {
  expect(rule(`when:\n  ${typed}`)).toEqual({ ...rule(`when:\n  ${plain}`), problems: [] });
});

test.each([
  ["run:\n    npm install\n    yarn add", "read as one line"],
  ["run:\n    -yarn add", "put a space after it"],
  ["run: npm install or yarn add", "use a list"],
  ["run: ^yarn\\s+add", "looks like a regex"],
  ["write: 'db/{1..9..2}.sql'", "its two ends"],
  ["write: ^src/", "looks like a regex"],
  ["write: dist/ build/", "use a list"],
  ["write: '*.js,*.ts'", "use a list"],
  ["code: console.log(...)", "three dots"],
  ["code: puts($$$)\n  write: '*.rb'", "@ast-grep/lang-ruby"],
  ["branch: origin/main", "names a remote"],
  ["text: /todo/i", "its slashes"],
  ["text: /TODO/", "its slashes"],
  ["text: /todo|fixme/", "its slashes"],
  ["text: /as any/", "its slashes"],
  ["text: '[[:digit:]]+\\Z'", "regexes lack"],
  ["text: '\\\\btodo\\\\b'", "doubled backslashes"],
  ["text: color #fff", "takes #fff for a comment"],
])("%j stays in force, and is reported", (typed, message) => {
  expect(rule(`when:\n  ${typed}`)).toMatchObject({
    value: {},
    problems: [{ line: 3, message: expect.stringContaining(message) }],
  });
});

test.each([
  "run: go test ./... # all of them",
  "run: npm run test:*",
  "write: My Documents/",
  "write: 'app/\\[id\\]/'",
  "run: .\\scripts\\build.ps1",
  "text: /api/",
  "text: /(api|v1)/",
  "text: /tmp/|/var/",
  "text: /Users/",
  "text: /github.com/",
  "text: '/\\.git/'",
  "text: 'C:\\\\Apps'",
])("%j is meant as it stands", (typed) => expect(rule(`when:\n  ${typed}`).problems).toEqual([]));

test.each([
  ["# Rule\n\n```yaml\nwhen:\n  run: ls\n```\n", 4],
  ["+++\nwhen = { run = 'ls' }\n+++\n# Rule\n", 2],
  [`${ruleText("when: { run: pwd }")}\n${ruleText("when: { run: ls }")}`, 9],
])("the condition that %j leaves unread is named", (text, line) => {
  expect(parseConstraint(text, { file: "rule.md", state: "active" }).problems).toMatchObject([{ line }]);
});

test("a doubt about a valid rule fails no audit, test or diagnosis", async () => {
  const project = scratch({ files: { "output/constraints/active/a.md": ruleText("when:\n  run: git push #risky") } });
  expect(project.cli(["test"])).toMatchObject({ status: 0, stdout: expect.stringContaining("for a comment") });
  expect(project.cli(["audit"]).status).toBe(0);
  expect((await project.engine.doctor(["claude"])).findings).toMatchObject([{ level: "warning" }]);
});

test("a file that is meant for us, and isn't read, is named as a session starts and by status and doctor", async () => {
  const project = scratch({
    files: {
      "constraint-engine.yaml": "",
      ".claude/constraint-engine.yaml": "",
      "constraint-monitor.yaml": "",
      "HARNESS.md.txt": "## Constraints\n",
      "harness.markdown": "# How the test harness works\n",
    },
  });
  const named = [
    "constraint-engine.yaml: This file isn't read. Move what it holds to .claude/constraint-engine.yaml.",
    "constraint-monitor.yaml: This file isn't read. Move what it holds to .constraint-monitor.yaml.",
    "HARNESS.md.txt: This file isn't read. Move what it holds to HARNESS.md.",
  ];
  const { findings } = await project.engine.doctor(["claude"]);
  expect(findings).toMatchObject(named.map((message) => ({ level: "warning", message })));
  expect((await agentIn(project).start()).notice).toBe(named.map((text) => `Constraint Engine: ${text}`).join("\n"));
  expect((await project.engine.status()).problems).toHaveLength(3);
});

test.each([
  "# [ERR-20260102-001]",
  "#### [ERR-20260102-001]",
  "## **[ERR-20260102-001]**",
  "##[ERR-20260102-001]",
  "## 🔴 [ERR-2026-01-02-001]:",
])("%s heads a .learnings entry", (heading) => {
  const [{ occurrences }] = parseLearnings(`${heading} Build fails\n`, "ERRORS.md", String);
  expect(occurrences).toMatchObject([{ subject: "Build fails", time: Date.UTC(2026, 0, 2) }]);
});

test.each(["• ", "•\t", "-"])("instructions that start with %j are a list", (bullet) => {
  const { passages } = parseInstructions(`${bullet}Never push to main\n${bullet}use pnpm, not npm\n`);
  expect(passages.map(({ text }) => text)).toEqual(["Never push to main", "use pnpm, not npm"]);
});

test("HARNESS.md takes a word processor's bullets", () => {
  const text =
    "## Constraints\n### Lint\n• **Rule**: Clean\n• **Enforcement**: deterministic\n• **Tool**: `make lint`\n";
  expect(parseHarness(text, "HARNESS.md")).toMatchObject({
    value: [{ require: { passes: ["make lint"] } }],
    problems: [],
  });
});

test("a Markdown fence around YAML is named", () => {
  expect(parseMonitor("```yaml\nconstraints: []\n```\n", "file").problems[0].message).toContain("Markdown fence");
});

test.each(["set CONSTRAINT_API_PORT=4001", '$env:CONSTRAINT_API_PORT = "4001"'])(".env.ports may say %s", (line) => {
  expect(portOf("api", scratch({ files: { ".env.ports": line } }).root, {})).toBe(4001);
});
