import { expect, test } from "vitest";
import { secluded } from "../judge/support/project.ts";
import { entry, harness, SAMPLE, withHarness } from "./support.ts";

const UNVERIFIED = harness(entry("No TODO", { enforcement: "unverified" }));

test("status counts the rules as they are, by tier", () => {
  const project = withHarness(SAMPLE);
  expect(project.cli(["status", "--harness"]).stdout).toContain(`## Harness Status

Last audit: never

### Constraints: 2/3 enforced
- Deterministic: 2 (tool-backed)
  - lint-passes
  - reviewed-design (not runnable)
- Agent: 0 (LLM-reviewed)
- Unverified: 1 (declared only)
  - tests-must-pass

### Garbage Collection: 1/1 active
- Auto-fix enabled: 1 rule
- Report-only: 0 rules

### Affordances: 1 declared

### Drift: yes
- reviewed-design: .github/workflows/design.yml doesn't exist

### Next Steps
`);
  expect(project.cli(["status"]).stdout).toContain("- agent (0)\n- unverified (1): tests-must-pass\n");
  expect(secluded().cli(["status", "--harness"]).stdout).toMatch(/^No HARNESS.md found/);
});

test("--write-status rewrites the four lines, and nothing else", async () => {
  const project = withHarness(SAMPLE);
  await project.engine.audit({ writeStatus: true });
  const { last_audit } = await project.engine.harnessStatus();
  expect(last_audit.days_ago).toBe(0);
  expect(project.read("HARNESS.md")).toBe(
    `${SAMPLE.split("Last audit")[0]}Last audit: ${last_audit.date}\nConstraints enforced: 2/3\nGovernance constraints: 0\nGarbage collection active: 1/1\nDrift detected: yes\n`,
  );
});

test("add makes the file, and the tool that the person typed is trusted", () => {
  const project = secluded();
  const flags = [
    "--name",
    "Has a licence",
    "--rule",
    "LICENSE exists",
    "--tool",
    "test -f LICENSE",
    "--scope",
    "commit,pr",
  ];
  expect(project.cli(["add", "--harness", ...flags]).status).toBe(0);
  expect(project.read("HARNESS.md")).toBe(
    "# Harness — project\n\n## Constraints\n\n### Has a licence\n\n- **Rule**: LICENSE exists\n- **Enforcement**: deterministic\n- **Tool**: `test -f LICENSE`\n- **Scope**: commit + pr\n",
  );
  expect(project.cli(["audit"]).stdout).toContain("### Has a licence — FAIL");
});

test.each([
  [["--harness"], SAMPLE, /Say what to add/],
  [["--harness", "Lint passes"], SAMPLE, /already a rule lint-passes/],
  [["--harness", "A", "--enforcement", "deterministic"], SAMPLE, /needs --tool/],
  [["--harness", "A", "--enforcement", "agnet"], SAMPLE, /Did you mean "agent"/],
  [["--harness", "A", "--tool", "Some coverage tool"], SAMPLE, /doesn't read as a command/],
  [["--harness", "A", "--rule", "no <!-- notes --> here"], SAMPLE, /in backticks/],
  [["--harness", "A"], "# Wiring harness\n\nRed goes to red.\n", /another format/],
])("add %j is refused, and changes nothing", (args, text, message) => {
  const project = withHarness(text);
  expect(project.cli(["add", ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(project.read("HARNESS.md")).toBe(text);
});

test("rules that are added at once are all kept", async () => {
  const project = withHarness(SAMPLE);
  await Promise.all(["a", "b", "c"].map((name) => project.spawn(["add", "--harness", name])));
  expect((await project.engine.harnessStatus()).constraints.tiers.unverified.toSorted()).toEqual([
    "a",
    "b",
    "c",
    "tests-must-pass",
  ]);
});

test("promotion climbs the tiers, and keeps a BOM and CRLF", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const project = withHarness(saved(UNVERIFIED), { "src/a.ts": "" });
  expect(project.cli(["promote", "No TODO"]).status).toBe(0);
  expect(project.read("HARNESS.md")).toBe(
    saved(harness(entry("No TODO", { enforcement: "agent", tool: "harness-enforcer" }))),
  );
  expect(project.cli(["promote", "no-todo"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("needs a tool"),
  });

  const proof = ["--tool", "! grep -r TODO src", "--sample", "src/new/bad.ts", "--content", "// TODO"];
  expect(project.cli(["promote", "no-todo", ...proof]).stdout).toContain("It fails on the sample");
  expect(project.read("HARNESS.md")).toBe(saved(harness(entry("No TODO", { tool: "`! grep -r TODO src`" }))));
  expect(project.has("src/new")).toBe(false);
  expect(project.cli(["promote", "no-todo"]).stderr).toContain("already deterministic");
});

test.each([
  [["--tool", "no-such-tool --check", "--allow-failing"], 1, /tool not found/],
  [["--tool", "false"], 1, /fails on the project as it is/],
  [["--tool", "echo FAIL"], 1, /exits with 0/],
  [["--tool", "true", "--sample", "bad.ts", "--content", "x"], 1, /doesn't catch the sample/],
  [["--tool", "true", "--sample", "HARNESS.md", "--content", "x"], 2, /exists/],
  [["--tool", "true", "--sample", "../bad.ts", "--content", "x"], 2, /inside the project/],
])("promote %j changes nothing", (args, status, message) => {
  const project = withHarness(UNVERIFIED);
  const result = project.cli(["promote", "no-todo", ...args]);
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(message)]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("promotion runs a tool from the file only with trust", () => {
  const project = withHarness(harness(entry("A", { enforcement: "agent", tool: "touch ran" })));
  expect([project.cli(["promote", "a"]).status, project.has("ran")]).toEqual([2, false]);
  expect([project.cli(["promote", "a", "--trust"]).status, project.has("ran")]).toEqual([0, true]);
});
