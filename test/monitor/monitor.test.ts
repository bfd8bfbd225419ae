import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const FILE = ".constraint-monitor.yaml";
const rule = (fields) => ({
  id: "r",
  pattern: "console\\.log",
  message: "Use the logger",
  severity: "error",
  ...fields,
});
const monitored = (constraints, top = {}, files = {}) =>
  scratch({ config: "packs: []", files: { [FILE]: stringify({ constraints, ...top }), ...files } });
const json = (project, args, input = "") => JSON.parse(project.cli([...args, "--json"], { input }).stdout);

const LOG = "console.log(1)";
const write = (file_path, content = LOG) => ["Write", { file_path, content }];
const edit = (file_path, old_string, new_string) => ["Edit", { file_path, old_string, new_string }];
const bash = (command) => ["Bash", { command }];

test.each([
  [
    {},
    [
      write("a.js"),
      edit("a.js", "x", LOG),
      bash(`node -e '${LOG}'`),
      ["NotebookEdit", { notebook_path: "a.ipynb", new_source: LOG }],
    ],
    [
      edit("a.js", LOG, "x"),
      ["Grep", { pattern: LOG }],
      ["Bash", { command: "ls", description: LOG }],
      write("../outside.js"),
    ],
  ],
  [{ pattern: "\\.puml$" }, [write("docs/a.puml", "")], [write("docs/a.md", "a.puml")]],
  [{ pattern: "(?i)todo" }, [write("a", "ToDo")], []],
  [{ pattern: "(?i)^todo", flags: "gm" }, [write("a", "x\nToDo")], []],
  [{ pattern: "^todo" }, [write("a", "todo")], [write("a", "x\ntodo"), write("a", "TODO")]],
  [
    { pattern: "-v2\\.|^lib/|/project/", applies_to: "file_path" },
    [write("a-v2.js", ""), write("lib/a.js", ""), bash("cp a.js a-v2.js")],
    [write("a.js", "b-v2.js"), bash("cat a-v2.js")],
  ],
  [
    { pattern: "-v2\\.", applies_to: "filename", tool_filter: ["Write"] },
    [write("b-v2.js", "")],
    [edit("a-v2.js", "x", "y"), bash("sed -i s/x/y/ a-v2.js")],
  ],
  [
    { tool_filter: ["Edit", "Write"], file_pattern: "\\.js$" },
    [write("a.js"), bash(`echo '${LOG}' > a.js`), bash(`sed -i 's/x/${LOG}/' a.js`)],
    [write("a.md"), bash(`grep '${LOG}' a.js`)],
  ],
  [{ tool_filter: ["Bash"] }, [bash(`echo '${LOG}'`)], [write("a.js")]],
  [
    { tool_filter: ["mcp__db__run", "Grep"] },
    [
      ["mcp__db__run", { code: LOG }],
      ["Grep", { pattern: LOG }],
    ],
    [["mcp__db__other", { code: LOG }]],
  ],
  [{ file_pattern: "\\.js$" }, [bash(`node -e '${LOG}'`)], [bash(`cat > notes.md <<'E'\n${LOG}\nE`)]],
  [
    { exceptions: [{ path: "src/legacy/**", reason: "old" }], whitelist: ["CHANGELOG.md", "**/*.test.js"] },
    [write("src/a.js")],
    [write("src/legacy/a/b.js"), write("CHANGELOG.md"), write("a.test.js"), bash(`echo '${LOG}' >> a.test.js`)],
  ],
  [{ ast: "console-log" }, [write("a.ts", "console\n  .log(1)")], [write("a.md", "console\n  .log(1)")]],
  [
    { ast: "empty-catch", pattern: undefined },
    [write("a.js", "try { a() } catch (e) {\n}")],
    [write("a.js", "try { a() } catch (e) { b() }")],
  ],
  [{ enabled: false }, [], [write("a.js")]],
])("a rule with %j", async (fields, stopped, passed) => {
  const agent = agentIn(monitored([rule(fields)], {}, { "a-v2.js": "x" }));
  const verdicts = (calls) =>
    Promise.all(
      calls.map(async ([tool_name, tool_input]) => (await agent.send("PreToolUse", { tool_name, tool_input })).verdict),
    );

  expect([await verdicts(stopped), await verdicts(passed)]).toEqual([
    stopped.map(() => "deny"),
    passed.map(() => "pass"),
  ]);
});

test("a rule applies to prompts only if it says so", async () => {
  const agent = agentIn(monitored([rule({}), rule({ id: "p", pattern: "Bluebird", applies_to: "prompt" })]));

  expect([
    (await agent.prompt(LOG)).verdict,
    (await agent.prompt("About Bluebird")).verdict,
    (await agent.write("a", "Bluebird")).verdict,
  ]).toEqual(["pass", "block", "pass"]);
});

test("the agent gets the message and the suggestion, and only the person's prompt sets a rule aside", async () => {
  const agent = agentIn(monitored([rule({ suggestion: "Call Logger.info" })]));
  const forged = await agent.call("Write", { file_path: "a.js", content: LOG, _constraint_override: "r" });
  expect(forged).toMatchObject({
    verdict: "deny",
    reason: expect.stringMatching(/Use the logger[\s\S]*Call Logger.info/),
  });
  expect((await agent.write(FILE, "constraints: []")).verdict).toBe("ask");
  await agent.prompt("OVERRIDE_CONSTRAINT: r");

  expect((await agent.write("a.js", LOG)).verdict).toBe("pass");
});

test.each([
  [undefined, undefined, ["deny", "deny", "warn", "log"]],
  [{ blocking_levels: ["critical"] }, undefined, ["deny", "warn", "warn", "log"]],
  [{ enabled: false }, undefined, ["pass", "pass", "pass", "pass"]],
  [{ enabled: false }, '{\n\t"enabled": true,\n\t"blocking_levels": ["warning"]\n}', ["warn", "warn", "deny", "log"]],
  [
    undefined,
    '\ufeff{"enforcement": {"warning_levels": ["info"], "fail_open": true}}',
    ["deny", "deny", "warn", "warn"],
  ],
])("with enforcement %j and enforcement.json %j", async (enforcement, settings, verdicts) => {
  const levels = ["critical", "error", "warning", "info"];
  const project = monitored(
    levels.map((severity) => rule({ id: severity, pattern: severity, severity })),
    { enforcement },
    settings ? { "config/enforcement.json": settings } : {},
  );

  expect(await Promise.all(levels.map(async (level) => (await project.check(`echo ${level}`)).verdict))).toEqual(
    verdicts,
  );
});

test("without a model, a hit that asks for semantic validation stands, and the person is told why", async () => {
  const answer = await agentIn(monitored([rule({ semantic_validation: true })])).write("a.js", LOG);

  expect(answer).toMatchObject({ verdict: "deny", notice: expect.stringContaining("constraints trust") });
});

describe("the file", () => {
  const TEXT =
    "# Ours\nconstraints:\n- id: r\n  pattern: console\\.log\n  message: Use the logger\n  severity: error\n  owner: platform\n# - id: old\n#   pattern: x\n";

  test.each([
    [FILE, `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
    [FILE, TEXT.replace("constraints", "Constraints").replace("severity: error", "Severity: ERROR")],
    ["constraints.yaml", TEXT],
    ["config/constraints/constraint-monitor.yaml", TEXT],
  ])("%s loads however it was saved", async (name, text) => {
    const { active, problems } = await scratch({ files: { [name]: text } }).engine.status();

    expect({ active, problems }).toMatchObject({
      active: [{ id: "r", level: "error", response: "deny", tier: "deterministic" }],
      problems: [],
    });
  });

  test("of another tool that is also called constraints.yaml is left alone", async () => {
    const project = scratch({ files: { "constraints.yaml": "constraints:\n  - numpy<2\n: [" } });

    expect((await project.engine.status()).problems).toEqual([]);
    expect(await project.violated({ kind: "write", path: "constraints.yaml", content: "" })).toEqual([]);
  });

  test("names each broken rule by line, and keeps the rest and last good versions", async () => {
    const project = scratch({ files: { [FILE]: TEXT } });
    await project.check("ls");
    const more =
      "- id: a\n  patern: x\n- id: b\n  pattern: bbb\n  severity: fatal\n- id: stale\n  message: Keep it fresh\n  validation_type: post_file_edit\n- id: c\n  pattern: ccc\n";
    project.write({ [FILE]: TEXT.replace("console\\.log", "(open") + more });

    expect((await project.check("ls")).problems).toEqual([
      expect.stringMatching(/yaml:4: pattern: Invalid regular expression.*last good version/),
      expect.stringMatching(/yaml:11: unknown key "patern". Did you mean "pattern"\? That rule isn't enforced/),
      expect.stringContaining('yaml:14: severity: "fatal" isn\'t known'),
    ]);
    expect(await project.violated("echo console.log ccc")).toEqual(["r", "c"]);
    expect(await project.engine.show("stale")).toMatchObject({ tier: "unverified" });
  });

  test("is changed by `update`, for good, keeping comments and other fields", () => {
    const project = scratch({ files: { [FILE]: TEXT } });
    const rules = [rule({ severity: "info" }), rule({ id: "new", pattern: "debugger" })];

    expect(json(project, ["update", "-"], JSON.stringify({ constraints: rules }))).toMatchObject({
      updated_constraints: ["r", "new"],
      active_constraints: 2,
    });
    expect(project.read(FILE)).toMatch(/^# Ours\n[\s\S]*severity: info\n {2}owner: platform[\s\S]*# - id: old/);
    expect(project.cli(["check", "--content", "debugger"]).status).toBe(1);
    expect(project.cli(["update", "-"], { input: '[{"id": "x", "pattern": "("}]' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("standard input:1: pattern"),
    });
  });
});

test("its commands have Constraint Monitor's keys, with real scores", () => {
  const rules = [
    rule({ suggestion: "Call Logger.info" }),
    rule({ id: "var", pattern: "\\bvar\\s", severity: "warning" }),
    rule({ id: "off", enabled: false }),
    rule({ id: "x", pattern: "xxx" }),
  ];
  const project = monitored(rules);
  expect(json(project, ["status"])).toMatchObject({
    status: "operational",
    compliance_score: 10,
    active_violations: 0,
    risk_level: "low",
    session_id: "default",
  });

  expect(json(project, ["check", "--file", "src/a.js", "--type", "code"], `var a; ${LOG}; ${LOG}`)).toMatchObject({
    violations: [
      {
        constraint_id: "r",
        message: "Use the logger",
        level: "error",
        matches: 2,
        pattern: "console\\.log",
        file_path: "src/a.js",
        detected_at: expect.any(String),
      },
      { constraint_id: "var" },
    ],
    suggestions: ["Call Logger.info"],
    compliance: 5,
    risk: "low",
    total_constraints: 4,
    violated_constraints: 2,
  });
  expect(project.cli(["check", "--content", "var a"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("compliance 7.5/10 · risk low · 1/4 violated"),
  });
  expect(json(project, ["status"])).toMatchObject({ compliance_score: 7.1, active_violations: 3 });
  expect(json(project, ["violations", "--limit", "1"])).toMatchObject({
    total_count: 3,
    session_metrics: { most_common_violation: "var" },
    violations: [{ constraint_id: "var" }],
  });
  const listed = (...args) =>
    json(project, ["list", ...args])
      .filter(({ level }) => level)
      .map(({ id }) => id);
  expect([listed(), listed("--enabled-only")]).toEqual([
    ["r", "var", "off", "x"],
    ["r", "var", "x"],
  ]);
});

test.each(["check --content x", "status", "violations", "list", "update -"])("%s takes --verbose", (command) => {
  const input = JSON.stringify([rule({})]);
  expect(monitored([rule({})]).cli([...command.split(" "), "--verbose"], { input }).status).toBe(0);
});
