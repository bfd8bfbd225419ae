import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bare, PACKAGE, pastSession, ran } from "./support.ts";

const GUIDE = `# Guide

This is a shop.

## Never

- Edit \`dist/\`
- \`npm publish\`

## Style

- Every function must handle its errors.
- Run the tests
  before committing.

\`\`\`sh
Never run \`touch ran-it\`
$(touch ran-it)
\`\`\`

| Rule | Why |
|---|---|
| Never run \`ls\` | none |

<!-- Never run \`pwd\` -->

Nunca uses \`yarn\`.
`;
const ACCOUNT = [
  [3, "guidance"],
  [7, "drafted"],
  [8, "drafted"],
  [12, "judge"],
  [13, "drafted"],
  [16, "skipped"],
  [21, "skipped"],
  [25, "skipped"],
  [27, "guidance"],
];
const account = ({ lines }) => lines.map(({ line, status }) => [line, status]);
const write = (path, content = "x") => ({ kind: "write", path, content });
const verdicts = (project, actions) =>
  Promise.all(actions.map(async (each) => (await project.check(...[each].flat())).verdict));

describe("import", () => {
  test("accounts for every line, and enforces nothing until a person activates it", async () => {
    const project = bare({ "CLAUDE.md": GUIDE, "package.json": PACKAGE });
    expect(account(await project.engine.drafting.import())).toEqual(ACCOUNT);
    const actions = [
      "npm publish",
      write("dist/a.js"),
      "git commit -m x",
      "npm run check && git commit -m x",
      "ls",
      "pwd",
      "yarn",
    ];
    expect(new Set(await verdicts(project, actions))).toEqual(new Set(["pass"]));
    await project.activateAll();
    expect(await verdicts(project, actions)).toEqual(["deny", "deny", "deny", "pass", "pass", "pass", "pass"]);
    expect(project.has("ran-it")).toBe(false);
  });

  test.each([
    ["prose after a list", "## Never\n\n- `make a`\n\nUse `make b` to build.\n", ["drafted", "judge"]],
    ["a remark under an item", "## Don't\n\n- Use `make a`\n  - Use `make b`\n", ["drafted", "guidance"]],
    ["a wrapped condition", "If the disk is full, do\nNOT run `make a`.\n", ["judge"]],
    ["one role's rules", "## Plan mode\n\n- Never edit `src/`\n", ["guidance"]],
    ["a list's lead-in", "These are forbidden in this repo:\n\n- `make a`\n", ["guidance", "drafted"]],
  ])("keeps a ban to what it heads: %s", async (_, text, statuses) => {
    const { lines } = await bare({ "CLAUDE.md": text }).engine.drafting.import();
    expect(lines.map(({ status }) => status)).toEqual(statuses);
  });

  test("takes no hookify setting from inside a longer value", async () => {
    const text = "---\nname: a\nevent: bash\npattern: make\\s+wipe\naction: block\nmessage: |\n  action: none\n---\n";
    const { lines } = await bare({ ".claude/hookify.a.local.md": text }).engine.drafting.import();
    expect(lines[0].drafts).toMatchObject([{ response: "deny" }]);
  });

  test.each([
    ["CRLF and a BOM", `\ufeff${GUIDE.replaceAll("\n", "\r\n")}`],
    ["old Mac line ends", GUIDE.replaceAll("\n", "\r")],
    ["no-break spaces", GUIDE.replaceAll("- ", "-\u00a0")],
    ["other bullets and letter case", GUIDE.replaceAll("\n- ", "\n* ").replace("## Never", "## NEVER:")],
  ])("reads a file with %s alike", async (_, text) => {
    expect(account(await bare({ "agents.md": text, "package.json": PACKAGE }).engine.drafting.import())).toEqual(
      ACCOUNT,
    );
  });

  test("names a file that isn't UTF-8 or is too large, and reads the rest", () => {
    const project = bare({
      "CLAUDE.md": Buffer.from("\ufeffNever push", "utf16le"),
      "GEMINI.md": "a\n".repeat(600_000),
      "AGENTS.md": "Never push to main",
    });
    const { status, stderr } = project.cli(["import"]);
    expect(stderr).toMatch(
      /CLAUDE.md: can't be read: it isn't UTF-8[\s\S]*GEMINI.md: can't be read: it is larger than 1 MB/,
    );
    expect([status, project.drafts().length]).toEqual([2, 1]);
  });

  test("makes no duplicates: not again, not from a copy or a link, and not of a retired rule", async () => {
    const project = bare({
      "AGENTS.md": "- Never push to main\n- Don't push to main!\n",
      "GEMINI.md": "Never push to `main`\n",
    });
    symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
    const { files, lines } = await project.engine.drafting.import();
    expect(files.sort()).toEqual(["AGENTS.md", "GEMINI.md"]);
    await project.engine.drafting.import();
    expect(project.drafts()).toHaveLength(1);
    await project.activateAll();
    await project.engine.lifecycle(lines[0].drafts[0].id, "retired", { reason: "no" });
    expect(await project.engine.drafting.import()).toMatchObject({
      lines: [{ drafts: [{ state: "retired" }] }, {}, {}],
      stale: [],
    });
    expect(project.drafts()).toEqual([]);
  });

  test("reports rules whose line changed or went, but not one that moved", async () => {
    const project = bare({
      "CLAUDE.md": "- Never run `make clean`\n- Don't edit `dist/`\n- Never force push\n",
      "GEMINI.md": "Never run `sudo`",
    });
    await project.engine.drafting.import();
    project.write({ "CLAUDE.md": "# New\n\n- **Never** force push\n- Never run `make wipe`\n" });
    project.git("rm", "GEMINI.md");
    const { stale } = await project.engine.drafting.import();
    expect(stale.map(({ was, change, now }) => [was, change, now?.line]).sort()).toEqual([
      ["Don't edit `dist/`", "gone", undefined],
      ["Never run `make clean`", "changed", 4],
      ["Never run `sudo`", "gone", undefined],
    ]);
    expect(project.drafts()).toHaveLength(5);
  });

  test("quotes a line with the heading that turns it round, and notices when that goes", async () => {
    const project = bare({ "CLAUDE.md": "## Never\n\n- Run `make clean`\n" });
    await project.engine.drafting.import();
    await project.activateAll();
    expect((await project.check("make clean")).violations[0].message).toBe(
      "The instruction is: Never: Run `make clean`",
    );
    project.write({ "CLAUDE.md": "## Commands\n\n- Run `make clean`\n" });
    expect((await project.engine.drafting.import()).stale).toMatchObject([{ change: "changed" }]);
  });

  test("keeps a sub-folder's instructions to that folder, and a Cursor or Copilot rule to its files", async () => {
    const project = bare({
      "api/AGENTS.md": "- Never run `make seed`\n- No `eval()`\n- Run the tests before committing\n",
      "api/package.json": PACKAGE,
      ".cursor/rules/ui.mdc": "---\ndescription: UI\nglobs: *.tsx, web/**\n---\nNo `alert()`\n",
      ".github/instructions/py.instructions.md": '---\napplyTo: "**/*.py"\n---\nNever use `pickle.loads`\n',
      ".cursorrules": "Never use sudo\nNever edit `vendor/`\n",
    });
    await project.engine.drafting.import();
    await project.activateAll();
    project.commit();
    const stopped = [
      "cd api && make seed",
      write("api/a.js", "eval(a)"),
      write("a.tsx", "alert(1)"),
      write("a.py", "pickle.loads(a)"),
      "sudo ls",
      write("vendor/a"),
      "echo 1 > api/a.js && git add -A && git commit -m x",
    ];
    const passed = [
      "make seed",
      write("a.js", "eval(a)"),
      write("a.js", "alert(1)"),
      write("a.js", "pickle.loads(a)"),
      "echo 1 > a.js && git add -A && git commit -m x",
    ];
    expect(await verdicts(project, stopped)).toEqual(stopped.map(() => "deny"));
    expect(await verdicts(project, passed)).toEqual(passed.map(() => "pass"));
  });

  test("follows CLAUDE.md's includes, and writes nothing in a dry run", async () => {
    const project = bare({ "CLAUDE.md": "@docs/rules.md\n", "docs/rules.md": "Never push to main\n" });
    expect(project.cli(["import", "--dry-run"]).stdout).toMatch(
      /docs\/rules.md\n +1 +enforceable +Never push to main\n +by a new draft: Always create PR/,
    );
    expect(project.drafts()).toEqual([]);
  });

  test("requires any of the commands that the project really tests with, and leaves docs unwatched", async () => {
    const project = bare({ "CLAUDE.md": "Run the tests before you push", "package.json": PACKAGE });
    pastSession(project, "a", [
      ran("make test 2>&1 | tail"),
      ran("make test"),
      ran("pytest"),
      ran("npm test -- one"),
      ran("npm test -- one"),
    ]);
    const { lines } = await project.engine.drafting.import();
    expect((await project.engine.show(lines[0].drafts[0].id)).require).toEqual({
      ran: [
        {
          any: ["npm test", "vitest run", "npm run check", "make test"],
          watch: ["**", "!*.{md,mdx,rst,txt,adoc}", "!docs/"],
        },
      ],
    });
  });
});

describe("hookify's rules", () => {
  const file = (front) => `---\nname: sample\n${front}\n---\n\n**Careful!** Do it\nanother way.\n`;
  const condition = (field, operator, pattern) =>
    `\n  - field: ${field}\n    operator: ${operator}\n    pattern: ${pattern}`;

  test.each([
    [
      String.raw`event: bash${"\n"}pattern: "chmod\s+777"${"\n"}action: block`,
      "deny",
      "CHMOD  777 a",
      write("a.sh", "chmod 777 a"),
    ],
    [String.raw`event: file${"\n"}pattern: debugger;|alert\(`, "warn", write("a.js", "alert(1)"), "grep 'alert(' a.js"],
    [
      `event: file\naction: block\nconditions:${condition("file_path", "regex_match", String.raw`\.tsx?$`)}${condition("new_text", "contains", "eval(")}`,
      "deny",
      write("src/a.tsx", "eval(a)"),
      write("a.js", "eval(a)"),
    ],
    [
      `event: bash\naction: block\nconditions:${condition("command", "regex_match", "git push")}${condition("command", "not_contains", "--dry-run")}`,
      "deny",
      "git push",
      "git push --dry-run",
    ],
    [
      `event: file\naction: block\nconditions:${condition("file_path", "regex_match", "(^|/)secrets/")}`,
      "deny",
      write("a/secrets/b"),
      write("a/b"),
    ],
  ])("%s", async (front, verdict, stopped, passed) => {
    const project = bare({ ".claude/hookify.sample.local.md": file(front) });
    await project.engine.drafting.import();
    await project.activateAll();
    expect(await project.check(stopped)).toMatchObject({
      verdict,
      violations: [{ message: "**Careful!** Do it another way." }],
    });
    expect((await project.check(passed)).verdict).toBe("pass");
  });

  test.each([
    ["enabled: false\nevent: bash\npattern: rm", /disabled/],
    ["event: stop\npattern: .*", /transcript/],
    ["event: bash\npattern: (", /Invalid regular expression/],
    ["event: bash\npattern: .", /too broad/],
  ])("drafts nothing, and says why: %s", async (front, why) => {
    const project = bare({ ".claude/hookify.sample.local.md": file(front) });
    expect((await project.engine.drafting.import()).lines).toMatchObject([
      { drafts: [], why: expect.stringMatching(why) },
    ]);
  });
});
