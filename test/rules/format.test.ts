import fc from "fast-check";
import { expect, test } from "vitest";
import { parseConstraint } from "../../src/rules/format/constraint.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const parse = (text) => parseConstraint(text, { file: "active/uv.md", state: "active", origin: "project" });
const CLEAN = "---\nseverity: critical\nwhen:\n  run: pip install\n---\n# Use uv\n\nRun `uv add`\ninstead.\n\nMore.\n";
const RULE = {
  id: "uv",
  statement: "Use uv",
  advice: "Run `uv add` instead.",
  severity: "critical",
  response: "deny",
  when: [{ run: ["pip install"] }],
};

test.each([
  ["as it is", CLEAN],
  ["with CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["with CR alone", CLEAN.replaceAll("\n", "\r")],
  ["with no-break spaces", CLEAN.replace(/(?<=[:#]) |^ {2}/gm, (spaces) => "\u00a0".repeat(spaces.length))],
  ["with a BOM", `\ufeff${CLEAN}`],
  ["with blank lines and a comment on top", `\n\n<!-- ours -->\n${CLEAN}`],
  ["with the title on top", `# Use uv\n\n${CLEAN.replace("# Use uv\n", "")}`],
  [
    "in other letter case",
    CLEAN.replace("severity: critical", "Severity: CRITICAL").replace("when", "WHEN").replace("run:", "Run:"),
  ],
  ["with trailing spaces", CLEAN.replaceAll("---\n", "---  \n")],
  ["with an underlined heading", CLEAN.replace("# Use uv", "Use uv\n======")],
  ["with a smaller, closed heading", CLEAN.replace("# Use uv", "## Use uv ##")],
  ["with empty optional keys", CLEAN.replace("when:", "unless:\nexamples:\nwhen:")],
])("a rule file %s loads the same", async (_, text) => {
  expect(
    await scratch({ git: false, files: { "output/constraints/active/uv.md": text } }).engine.show("uv"),
  ).toMatchObject(RULE);
});

test("only the heading is required", () => {
  expect(parse("# Be kind\n\n---\n\nProse.\n\n---\n").value).toMatchObject({
    statement: "Be kind",
    severity: "important",
    response: "deny",
    when: [],
  });
  expect(parse(ruleText("severity: minor")).value.response).toBe("warn");
  expect(parse(ruleText("when: { text: TODO }")).value.when).toEqual([{ write: ["**"], text: ["TODO"] }]);
  expect(parse(ruleText("version: 1.10\nwhen: { run: git push, branch: 2.0 }")).value).toMatchObject({
    version: "1.10",
    when: [{ branch: ["2.0"] }],
  });
});

test("a file written for the prose-only skill loads as unverified", async () => {
  const front =
    "id: careful\ncreated: 2026-03-01\nstatus: active\nseverity: CRITICAL\nscope: all git work\nR: 4\nC: 2\nD: 0\nsources: [human/a]\ntags: [git]";
  const project = scratch({
    git: false,
    rules: { skill: front, observed: "type: observation\nstatus: N=3\nr_count: 3" },
  });

  expect(await project.engine.status()).toMatchObject({
    problems: [],
    active: [
      { id: "observed", tier: "unverified" },
      { id: "careful", tier: "unverified" },
    ],
  });
});

test.each([
  ["severity: minor\nwehn: { run: pip }", 3, 'unknown key "wehn". Did you mean "when"?'],
  ["when:\n  run: pip\n  brnach: main", 4, 'Did you mean "branch"?'],
  ["when:\n  - run: pip\n  - wirte: dist", 4, 'Did you mean "write"?'],
  ["severity: critcal", 2, 'Did you mean "critical"?'],
  ["status: retirng", 2, 'Did you mean "retiring"?'],
  ["when: pip install", 2, "when: expected keys with values"],
  ["when:", 2, "when: expected keys with values"],
  ["when: {}", 2, "is empty"],
  ["when: { run: [] }", 2, "nothing can match"],
  ["when:\n  write: *.env", 3, "put it in single quotes"],
  ["when:\n  write: !dist", 3, "put it in single quotes"],
  ["when:\n\trun: pip", 3, "Use spaces"],
  ["when:\n  run: a\n  run: b", 4, "use a list"],
  ["when:\n  text: '(open'", 3, "Invalid regular expression"],
  ["when: { run: npm test && git commit }", 2, "names one command"],
  ["when:\n  run: pip\n  write: dist", 4, "both triggers"],
  ["when:\n  read: .env\n  text: KEY", 4, "can never hold"],
  ["when: { run: pip }\nunless: { write: dist }", 3, "can never hold"],
  ["unless: { run: pip }", 2, 'needs a "when"'],
  ["require: { ran: npm test }", 2, 'needs a "when"'],
  ["when: { finish: true }", 2, "refuse every finish"],
  ["when: { run: git commit }\nrequire: { run: npm test }", 3, 'Did you mean "ran"?'],
  ['when: { run: git }\nexamples:\n  stop:\n    - git commit -m "fix: it"', 5, "Put the whole text in quotes"],
  ["when: { run: git }\nexamples:\n  stop: [{ text: x }]", 4, "an example needs one of"],
  ["when:\n  write: dist/, build/", 3, "use a list"],
  ["when:\n  run: npm, yarn", 3, "use a list"],
  ['when:\n  text: "\\bvar\\b"', 3, "backspace"],
  ["reviewed: last week", 2, "must be a date"],
])("%j is refused, naming line %i and the cause", (front, line, cause) => {
  expect(parse(ruleText(front))).toEqual({
    problems: [{ file: "active/uv.md", line, message: expect.stringContaining(cause) }],
  });
});

test.each([
  ["---\nwhen: { run: pip }\n# Use uv\n", 1, "never closed"],
  ["when:\n  run: pip\n\n# Use uv\n", 1, "belong in front matter"],
  ["Our rule.\n---\nwhen: { run: pip }\n---\n# Use uv\n", 3, "belong in front matter"],
  ["---\nwhen: { run: pip }\n---\nUse uv\n", 4, "no heading"],
  ["", 1, "no heading"],
])("%j can't load as prose and enforce nothing", (text, line, cause) => {
  expect(parse(text)).toEqual({ problems: [{ file: "active/uv.md", line, message: expect.stringContaining(cause) }] });
});

test("any text gives either a rule or a problem with its line", () => {
  const pieces = [
    "---\n",
    "when:",
    " run: ",
    "unless:",
    "require:",
    " ran:",
    "\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    "# T",
    "*a",
    "&a ",
    "'",
    "x",
    ": ",
    "1",
    "examples:",
    " stop:",
    "\r",
  ];
  const reads = (parts) => {
    const { value, problems } = parse(`---\n${parts.join("")}\n---\n# T`);
    expect(value === undefined).toBe(problems.length > 0);
    for (const { line } of problems) expect(line).toBeGreaterThan(0);
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20 }), reads), { seed: 7, numRuns: 1500 });
});
