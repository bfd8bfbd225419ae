import { expect, test } from "vitest";
import { parseHarness } from "../../src/rules/harness/read.ts";
import { toolOf } from "../../src/rules/harness/tool.ts";
import { entry, harness, SAMPLE } from "./support.ts";

const read = (text) => parseHarness(text, "HARNESS.md");
const outline = (text) =>
  read(text).value.map(({ id, declared, require }) => [id, declared.tier, declared.scopes, require?.passes]);
const faults = (text) => read(text).problems.map(({ line, message }) => `${line}: ${message}`);

test.each([
  ["as written", (text) => text],
  ["with CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["with CR alone", (text) => text.replaceAll("\n", "\r")],
  ["with ## for each rule", (text) => text.replaceAll("\n### ", "\n## ")],
  ["a level deeper", (text) => text.replaceAll("\n#", "\n##")],
  ["with the colon in the bold", (text) => text.replaceAll("**:", ":**")],
  ["without bold", (text) => text.replaceAll("**", "")],
  ["with other bullets", (text) => text.replace(/^- /gm, "* ")],
  ["with fields in capitals", (text) => text.replace(/\*\*.*\*\*|^##.*|deterministic/gm, (all) => all.toUpperCase())],
  ["with no-break spaces", (text) => text.replaceAll(" ", "\u00a0")],
  ["with trailing spaces", (text) => text.replaceAll("\n", "  \n")],
])("the live rules load %s", (_, save) => {
  expect(outline(save(SAMPLE))).toEqual([
    ["lint-passes", "deterministic", ["commit", "pr"], ["sh lint.sh"]],
    ["reviewed-design", "deterministic", ["pr"], undefined],
    ["tests-must-pass", "unverified", ["pr"], undefined],
    ["stale-snapshots", "deterministic", ["weekly"], undefined],
  ]);
  expect(faults(save(SAMPLE))).toEqual([]);
});

test("a value runs on through blank lines and nested bullets, and other fields are kept", () => {
  const [lint, design, , chore] = read(SAMPLE).value;
  expect(lint).toMatchObject({
    line: 22,
    advice:
      "The linter finds nothing, in any folder. Markers such as `<!-- lint: off` are forbidden: - **Tool**: not a field",
    declared: { fields: { Notes: "kept" } },
  });
  expect(design.require).toEqual({ judge: "Reviewed design: Each change follows the design" });
  expect(chore.declared).toMatchObject({ section: "garbage-collection", auto_fix: true });
});

test("a heading with no fields is an unverified rule, unless it only groups others", () => {
  const text = harness("### Be kind\n\nIn reviews too.\n", "### Group\n", `#${entry("Inner")}`, "### Last\n\nWords.\n");
  expect(read(text).value.map(({ id, advice }) => [id, advice])).toEqual([
    ["be-kind", "In reviews too."],
    ["inner", "Keep it"],
    ["last", "Words."],
  ]);
});

test("ids are distinct slugs, and an example in a code block is no rule", () => {
  const text = harness(
    entry("Don't — ever!"),
    entry("Dont ever"),
    entry("测试 通过"),
    `\`\`\`md\n${entry("No")}\`\`\`\n`,
  );
  expect(outline(text).map(([id]) => id)).toEqual(["dont-ever", "dont-ever-2", "测试-通过"]);
});

test.each([
  [harness(entry("A", { enforcement: "determinstic" })), /^8: .*"determinstic".*Did you mean "deterministic"/],
  [harness(entry("A", { enforcement: "deterministic + agnet" })), /^8: .*Did you mean "agent"/],
  [harness(entry("A", { scope: "comit" })), /^10: .*Did you mean "commit"/],
  [harness(entry("A", { scope: "comit + pr" })), /^10: .*Did you mean "commit"/],
  [harness(entry("A").replace("Scope", "Scpoe")), /^10: the field "Scpoe"/],
  [harness(`${entry("A")}- **Tool**: true\n`), /^11: .*second Tool/],
  [harness(entry("A"), "<!-- later\n", entry("B")), /^12: this comment is never closed/],
  [`## Context\n\n${entry("A")}`, /^3: "A" isn't read here/],
])("a fault is named with its line: %#", (text, message) => {
  expect(faults(text)).toEqual([expect.stringMatching(message)]);
});

test.each([
  "# Harness\n\n## Constraints\n\n### Tier 1\n\n- [ ] **D-001: No globals** — use modules\n",
  "# Test harness\n\nRun `make test`.\n\n## Tools\n\n- **Tool**: make\n- **Scope**: everything\n",
])("an unrelated file is said to be unread: %#", (text) => {
  expect(read(text)).toMatchObject({ value: [], problems: [{ message: /isn't read/, harmless: true }] });
});

test.each([
  "pytest",
  "npm test",
  "npm run review",
  "cargo clippy --all-targets -- -D warnings",
  "bundle exec rubocop",
  "golangci-lint run ./...",
  "terraform fmt -check",
  "./gradlew check",
  "scripts/check.sh docs src test",
  "CI=1 npx vitest run",
  "cd client && npm run lint",
  "! grep -rn 'to do' src",
  "! grep -r TODO src",
  "grep -q hello README.md",
  "test -f LICENSE",
  "[ -f LICENSE ]",
  "echo checked; exit 1",
  "touch ran.txt",
  'node -e "process.exit(1)"',
  'find . -name "*.sh" -exec sh -n {} +',
  'for f in *.sh; do sh -n "$f"; done',
  "Rscript check.R --strict",
])("a bare command is run as it is: %s", (command) => {
  expect(toolOf(command)).toEqual({ kind: "commands", commands: [command] });
});

test.each([
  ["`make lint` (see `lint.mk`)", ["make lint"]],
  ["`make a` and\n  `make b`", ["make a", "make b"]],
  ["- `make a` (first)\n  - `make b`", ["make a", "make b"]],
  ["Run `make a`.", ["make a"]],
  ["ESLint (`npm run lint`)", ["npm run lint"]],
  ["npm run lint (also in CI)", ["npm run lint"]],
  ["npm test — the whole suite", ["npm test"]],
  ["```sh\n  cd web\n  make a\n  ```", ["set -e\ncd web\nmake a"]],
  ["`make a`\n  `make b`", ["make a", "make b"]],
  ["`make a` (client) and also `make b` (server)", ["make a", "make b"]],
])("commands are picked out of %j", (value, commands) => {
  expect(toolOf(value)).toEqual({ kind: "commands", commands });
});

test.each([
  ["none yet", "none"],
  ["<project test runner command>", "none"],
  ["TBD", "none"],
  ["`.github/workflows/ci.yml` (runs `make a`)", "workflow"],
  ["Go coverage tool", "prose"],
  ["go coverage tool", "prose"],
  ["file date check", "prose"],
  ["test coverage", "prose"],
  ["coverage > 80%", "prose"],
  ["eslint config", "prose"],
  ["bash", "prose"],
  ["manual review", "prose"],
  ["pre-commit hook", "prose"],
  ["harness-enforcer", "prose"],
  ["make sure nothing breaks", "prose"],
  ["eslint with --max-warnings 0", "prose"],
  ["eslint, prettier", "prose"],
  ["govulncheck + Dependabot", "prose"],
  ["`no-console` rule of ESLint", "prose"],
  ["`eslint <changed files>`", "prose"],
  ["compare `cat a` against `cat b`", "prose"],
  ["tsconfig.json", "prose"],
])("%s is no command", (value, kind) => {
  expect(toolOf(value).kind).toBe(kind);
});
