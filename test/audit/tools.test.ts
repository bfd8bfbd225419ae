import { expect, test } from "vitest";
import { entry, harness, withHarness } from "../harness/support.ts";
import { secluded } from "../judge/support/project.ts";

const statuses = ({ results }) =>
  Object.fromEntries(results.map(({ constraint_id, status }) => [constraint_id, status]));

test("each rule passes, fails or is unchecked, and a tool's own places become findings", () => {
  const text = harness(
    entry("Good", { tool: "true" }),
    entry("Bad", { tool: "sh lint.sh" }),
    entry("Absent", { tool: "no-such-tool --check" }),
    entry("Prose", { tool: "touch each file by hand" }),
    entry("Hollow", { tool: "echo FAIL" }),
    entry("Hope", { enforcement: "unverified" }),
  );
  const project = withHarness(text, { "lint.sh": "echo 'a.ts:3:1: untidy'; exit 4", "a.ts": "" });
  const { status, stdout } = project.cli(["audit", "--trust"]);
  expect(status).toBe(1);
  expect(stdout.match(/^(###|Reason|- |Summary).*/gm)).toEqual([
    "### Good — PASS",
    "### Bad — FAIL",
    "Reason: exit 4",
    "- a.ts:3 — untidy",
    "### Absent — FAIL",
    "Reason: tool not found",
    "### Prose — UNCHECKED",
    `Reason: not runnable: its Tool isn't a command: "touch each file by hand"`,
    "### Hollow — WARN",
    "Reason: its tool reports a failure but exits with 0, so it can't fail the audit",
    "### Hope — UNCHECKED",
    "Reason: unverified: it is declared, and nothing checks it",
    "Summary: 1 passed, 2 failed, 2 unchecked, 1 warned",
  ]);
  expect(project.has("each")).toBe(false);
});

test("an untrusted tool doesn't run, and fails the gate; trust ends when its text changes", async () => {
  const project = withHarness(harness(entry("A", { tool: "touch ran" })));
  expect(await project.engine.audit()).toMatchObject({ passed: false, results: [{ status: "unchecked" }] });
  expect(project.has("ran")).toBe(false);
  await project.engine.trust(true);
  expect([(await project.engine.audit()).passed, project.has("ran")]).toEqual([true, true]);
  project.write({ "HARNESS.md": harness(entry("A", { tool: "touch other" })) });
  expect([(await project.engine.audit()).passed, project.has("other")]).toEqual([false, false]);
});

test.each([
  ["a prose tool", entry("A", { tool: "Branch protection" })],
  ["a judge without a model", entry("A", { enforcement: "agent" })],
  ["a passing tool whose judge has no model", entry("A", { enforcement: "deterministic + agent", tool: "true" })],
])("%s is unchecked, and fails only a strict audit", async (_, rule) => {
  const { engine } = withHarness(harness(rule));
  expect(await engine.audit({ trust: true })).toMatchObject({ passed: true, summary: { passed: 0, unchecked: 1 } });
  expect((await engine.audit({ trust: true, strict: true })).passed).toBe(false);
});

test("a misspelt enforcement fails the gate, and an unrelated HARNESS.md doesn't", () => {
  const misspelt = withHarness(harness(entry("A", { enforcement: "determinstic", tool: "true" })));
  expect(misspelt.cli(["audit"])).toMatchObject({ status: 1, stderr: expect.stringContaining("HARNESS.md:8") });
  expect(withHarness("# Wiring\n\nRed to red.").cli(["audit"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("isn't read"),
  });
});

test("the scope follows the range, and commit rules only warn unless their scope is named", async () => {
  const { engine } = withHarness(
    harness(...["commit", "pr", "weekly"].map((scope) => entry(scope, { tool: "false", scope }))),
  );
  const run = async (options) => statuses(await engine.audit({ trust: true, ...options }));
  expect(await run({})).toEqual({ commit: "fail", pr: "fail", weekly: "fail" });
  expect(await run({ since: "HEAD" })).toEqual({ pr: "fail" });
  expect(await run({ staged: true })).toEqual({ commit: "warn" });
  expect(await run({ staged: true, scopes: ["commit"] })).toEqual({ commit: "fail" });
  expect(await run({ scopes: ["manual"] })).toEqual({});
});

test("tools run at the same time, and a shared one runs once", async () => {
  const meets = (own, other) => `touch ${own}; until [ -f ${other} ]; do sleep 0.05; done; echo x >> ${own}`;
  const project = withHarness(
    harness(
      entry("A", { tool: meets("a", "b") }),
      entry("B", { tool: meets("b", "a") }),
      entry("C", { tool: meets("a", "b") }),
    ),
  );
  expect(statuses(await project.engine.audit({ trust: true, timeout: 10 }))).toEqual({
    a: "pass",
    b: "pass",
    c: "pass",
  });
  expect(project.read("a")).toBe("x\n");
});

test("a tool that runs out of time fails the gate", async () => {
  const { engine } = withHarness(harness(entry("Slow", { tool: "sleep 30" })));
  expect(await engine.audit({ trust: true, timeout: 0.2 })).toMatchObject({
    passed: false,
    results: [{ status: "unchecked", reason: expect.stringContaining("--timeout") }],
  });
});

test("a rule file's audit trigger keeps its own response, with or without git", async () => {
  const rule = (severity) => ({ severity, when: { audit: "weekly" }, require: { passes: "exit 1" } });
  const { engine } = secluded({ git: false, rules: { hard: rule("important"), soft: rule("minor") } });
  expect(statuses(await engine.audit({ trust: true }))).toEqual({ hard: "fail", soft: "warn" });
});

test.each([
  [["--since", "nowhere"], /Can't compare with "nowhere"/],
  [["--since=--stat"], /needs a branch/],
  [["--staged", "--since", "HEAD"], /cannot be used with/],
  [["--scope", "weakly"], /Did you mean "weekly"/],
  [["--write-status"], /No HARNESS.md found/],
])("audit %j is wrong usage", (args, message) => {
  expect(secluded().cli(["audit", ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
