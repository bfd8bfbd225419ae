import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { connected, stdio } from "./support.ts";

const MONITOR =
  "constraints:\n  - {id: no-eval, pattern: 'eval\\(', message: No eval, severity: error, suggestion: Parse it}\n";
const PIP = { content: "pip install x", type: "action" };

async function served() {
  const rules = { pip: { severity: "critical", when: { run: "pip" } } };
  const project = scratch({ rules, files: { ".constraint-monitor.yaml": MONITOR } });
  const { call } = await connected(stdio(project));
  const update = (...constraints) => call("update_constraints", { constraints });
  const drafts = () =>
    project.has("output/constraints/draft") ? readdirSync(project.path("output/constraints/draft")) : [];
  return { project, call, update, drafts };
}

test("a check has Constraint Monitor's keys, and writes nothing", async () => {
  const { project, call } = await served();
  expect(
    await call("check_constraints", { content: "eval(a); eval(b)", type: "Code", filePath: "a.js" }),
  ).toMatchObject({
    verdict: "deny",
    violations: [{ constraint_id: "no-eval", message: "No eval", level: "error", matches: 2, file_path: "a.js" }],
    compliance_score: 5,
    suggestions: ["Parse it"],
    risk_assessment: "low",
  });
  expect(project.has("a.js")).toBe(false);
});

test("asking beforehand opens no circuit, and spends no override", async () => {
  const { project, call } = await served();
  for (let time = 0; time < 4; time++) await call("check_constraints", PIP);
  expect(await call("get_constraint_status")).toMatchObject({ active_violations: 4, open_circuits: [] });
  await project.engine.override("pip", "a test", "once");
  expect(await call("check_constraints", PIP)).toMatchObject({
    verdict: "pass",
    overridden: [{ constraint_id: "pip" }],
  });
  const agent = agentIn(project);
  expect([(await agent.attempt("pip list")).verdict, (await agent.attempt("pip list")).verdict]).toEqual([
    "pass",
    "deny",
  ]);
});

test("the hook lets an agent ask about what it would stop", async () => {
  const agent = agentIn((await served()).project);
  const calls = [
    ["check_constraints", { content: "psql -c 'DROP TABLE users'; eval(x)", type: "action" }],
    ["check_constraints", { content: "{}", type: "file", filePath: ".claude/settings.json" }],
    ["update_constraints", { constraints: [{ id: "a", pattern: "eval(", message: "No rm -rf /" }] }],
  ];
  for (const [tool, input] of calls)
    expect((await agent.call(`mcp__constraint-monitor__${tool}`, input)).verdict).toBe("pass");
});

test("status and history show the hook's stops, for the project or one session", async () => {
  const { project, call } = await served();
  await agentIn(project, { session: "one" }).attempt("pip install a");
  await agentIn(project, { session: "two" }).attempt("pip install b");
  expect(await call("get_constraint_status", { sessionId: "default" })).toMatchObject({
    status: "operational",
    compliance_score: 7.8,
    active_violations: 2,
    risk_level: "critical",
  });
  expect(await call("get_violation_history", { limit: 1 })).toMatchObject({
    violations: [{ action: "pip install b" }],
    total_count: 2,
    session_metrics: { most_common_violation: "pip" },
  });
  expect(await call("get_violation_history", { sessionId: "one" })).toMatchObject({
    violations: [{ action: "pip install a" }],
    total_count: 1,
  });
  project.rule("broken", "whne: x");
  expect(await call("get_constraint_status")).toMatchObject({ status: "degraded", problems: [expect.any(String)] });
});

test("an update is a draft until a person activates it, and may be sent again", async () => {
  const { project, call, update, drafts } = await served();
  const rule = { id: "no-var", pattern: "\\blet\\s", message: "Use const", severity: "ERROR" };
  await update(rule);
  expect(await update({ ...rule, pattern: "\\bvar\\s+\\w" })).toMatchObject({
    updated_constraints: ["no-var"],
    active_constraints: 2,
  });
  expect(drafts()).toEqual(["no-var.md"]);
  const verdict = async (content) => (await call("check_constraints", { content })).verdict;
  expect(await verdict("var a")).toBe("pass");
  expect(project.cli(["lifecycle", "no-var", "active", "--yes"]).status).toBe(0);
  expect([await verdict("var a"), await verdict("let a")]).toEqual(["deny", "pass"]);
});

test("an update changes no rule in force, and no file outside the drafts", async () => {
  const { project, call, update, drafts } = await served();
  const result = await update(
    { id: "no-eval", pattern: "eval\\(", message: "No eval", enabled: false },
    { id: "pip", pattern: "conda", message: "No conda" },
    { id: "../active/x", pattern: "mamba", message: "Two\n---\nlines" },
  );
  expect(result.message).toContain("only a person can switch a rule off: no-eval");
  expect(drafts()).toEqual(["no-conda.md", "two-lines.md"]);
  expect(project.git("status", "--short")).toBe("?? output/constraints/draft/\n");
  expect((await call("check_constraints", PIP)).verdict).toBe("deny");
  expect(project.cli(["test"]).status).toBe(0);
});

test.each([
  [{ pattern: "(" }, /second: Invalid regular expression/],
  [{ pattern: "." }, /second: It is too broad/],
  [{ pattern: "(\\w+) \\1" }, /second: Add "example"/],
  [{ example: "other" }, /second: The pattern doesn't match/],
  [{ id: "First" }, /given twice/],
  [{ severity: "fatal" }, /severity/],
])("one bad rule, %j, saves none", async (fields, error) => {
  const { update, drafts } = await served();
  const rule = (id) => ({ id, pattern: `${id}\\(`, message: "Avoid it" });
  expect((await update(rule("first"), { ...rule("second"), ...fields })).error).toMatch(error);
  expect(drafts()).toEqual([]);
});
