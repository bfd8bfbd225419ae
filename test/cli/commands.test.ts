import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const rules = {
  pip: { severity: "critical", when: { run: "pip" } },
  log: { severity: "minor", when: { write: "src/", text: "console\\.log" } },
};
const json = (project, args, options) => JSON.parse(project.cli([...args, "--json"], options).stdout);

test("check prints a pass and a block in the skill's form", () => {
  const project = scratch({ rules, config: "packs: []" });

  expect(project.cli(["check", "uv add x"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^\[CHECK PASSED\] uv add x\nActive constraints checked: \d+\nAll constraints satisfied.\n$/,
    ),
  });
  expect(project.cli(["check", "pip install x"])).toMatchObject({
    status: 1,
    stdout: `[CHECK BLOCKED] pip install x

Constraint violated: pip
  "Keep the rule"
  Severity: CRITICAL
  Found: runs \`pip install x\`
  Circuit: CLOSED, 1 of 3 violations

Action: Do it the other way.
Override: /ce override pip "emergency hotfix"
`,
  });
});

test("check --json has the contract's keys, and --dry-run leaves no trace", () => {
  const project = scratch({ rules });
  const evidence = { observed: "runs `pip list`", expected: "nothing that matches run: pip" };

  expect(json(project, ["check", "--dry-run", "pip list"])).toMatchObject({
    verdict: "deny",
    checked: expect.any(Number),
    violations: [
      {
        constraint_id: "pip",
        statement: "Keep the rule",
        severity: "critical",
        response: "deny",
        message: "Do it the other way.",
        evidence,
      },
    ],
  });
  expect([project.has("output/hooks"), json(project, ["violations"]).violations]).toEqual([false, []]);
});

test("check --file takes --content, standard input or the file's own text, and --severity sets the floor", () => {
  const project = scratch({ rules, files: { "src/old.ts": "console.log(1)" } });
  const verdict = (args, input = "") => json(project, ["check", "--file", ...args], { input }).verdict;

  expect(verdict(["src/a.ts", "--content", "console.log(1)"])).toBe("warn");
  expect(verdict(["src/a.ts"], "console.log(1)")).toBe("warn");
  expect(verdict(["src/old.ts"])).toBe("warn");
  expect(verdict(["lib/a.ts"], "console.log(1)")).toBe("pass");
  expect(verdict(["src/old.ts", "--severity", "Important"])).toBe("pass");
  expect(project.cli(["check", "--file", "src/old.ts"]).status).toBe(0);
});

test("check --batch prints one verdict a line, records nothing, and goes on past a bad line", () => {
  const project = scratch({ rules });
  const line = (tool_name, tool_input) => JSON.stringify({ tool_name, tool_input, cwd: project.root });
  const good = `\ufeff${line("Bash", { command: "pip list" })}\r\n\r\n${line("Write", { file_path: "src/a.ts", content: "console.log" })}\n${line("Other", {})}`;
  const verdicts = ({ stdout }) =>
    stdout
      .trim()
      .split("\n")
      .map((each) => JSON.parse(each).verdict);
  const run = (input) => project.cli(["check", "--batch"], { input, cwd: project.top });

  expect([run(good).status, verdicts(run(good))]).toEqual([0, ["deny", "warn", "pass"]]);
  expect(verdicts(run(`{oops\n${good}`))).toEqual(["ask", "deny", "warn", "pass"]);
  expect(run(`${good}\n${line("Bash", {})}`)).toMatchObject({
    status: 2,
    stderr: 'error: standard input, line 5: "command" is missing, or isn\'t text\n',
  });
  expect(json(project, ["violations"]).violations).toEqual([]);
});

test.each([
  [["chekc"], "Sub-commands: init"],
  [["check"], "Give one thing to check"],
  [["check", "ls", "--batch"], "Give one thing to check"],
  [["check", "ls", "--content", "x"], "Give one thing to check"],
  [["check", "--file", "none.ts"], "none.ts doesn't exist"],
  [["check", "ls", "--severity", "critcal"], 'Did you mean "critical"?'],
  [["show", "git-forse-push"], "The nearest ids are: git-force-push"],
  [["violations", "--limit", "many"], "whole number"],
  [["lifecycle", "git-force-push", "retired"], "built in"],
  [["daemon", "restart"], "start"],
])("%j is wrong usage", (args, message) => {
  const { status, stderr } = scratch({ git: false }).cli(args);

  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("    at ");
});

test("every command has --json, --yes and examples in its help", async () => {
  const project = scratch({ git: false });
  const names = /Sub-commands: (.*)/.exec(project.cli(["none"]).stderr)[1].split(", ");
  expect(names.length).toBeGreaterThan(10);
  for (const name of names)
    expect(project.cli([name, "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/--json[\s\S]*--yes[\s\S]*Examples:/),
    });
});

test("status, list, show and violations report the project", async () => {
  const project = scratch({
    rules,
    files: { "output/constraints/draft/next.md": "# Next", "output/constraints/retired/old.md": "# Old" },
  });
  const agent = agentIn(project);
  await agent.attempt("pip list");
  await project.check("pip freeze", { record: true });

  expect(project.cli(["status"]).stdout).toContain(`=== Constraint Engine Status ===

Circuit Breaker: CLOSED (healthy)
- pip: 1 of 3 violations

Active Constraints (2):
- log: Keep the rule [MINOR]
- pip: Keep the rule [CRITICAL]

Draft Constraints (1):
- next: Pending approval

Violations (30d): 2
`);
  expect(project.cli(["status", "--active"]).stdout).not.toMatch(/Circuit|Draft/);
  const own = (args) =>
    json(project, ["list", ...args])
      .filter(({ origin }) => origin === "project")
      .map(({ id }) => id);
  expect([own([]), own(["--all", "OLD"])]).toEqual([["next", "log", "pip"], ["old"]]);
  expect(project.cli(["show", "PIP"]).stdout).toContain("When:\n  run: pip");
  expect(json(project, ["violations", "--limit", "1"])).toMatchObject({
    more: true,
    violations: [{ action: "pip freeze" }],
  });
  expect(json(project, ["violations", "--session", agent.session]).violations).toMatchObject([
    { action: "pip list", host: "claude" },
  ]);
});

test("a token in a command reaches neither the log nor the store, which only its owner can read", async () => {
  const project = scratch({
    rules: { curl: { when: { run: "curl" } }, tests: { when: { run: "deploy" }, require: { ran: "npm test" } } },
  });
  const [token, password] = [["ghp", "a1B2".repeat(9)].join("_"), "correct-horse-9"];
  const agent = agentIn(project);
  await agent.pretend(`curl -H "Authorization: Bearer ${token}" https://me:${password}@example.com`);
  await agent.pretend(`API_TOKEN=${password} npm test; $TOOL --password ${password} > ${token}.txt`);
  await agent.prompt(`ce override curl the token ${token} is safe`);
  const state = project.path("../home/.local/state/constraint-engine");
  const files = [
    project.path("output/hooks/blocked.log"),
    ...readdirSync(state)
      .filter((name) => name.startsWith("history"))
      .map((name) => `${state}/${name}`),
  ];

  expect(project.read("output/hooks/blocked.log")).toContain("Authorization: [redacted]");
  for (const file of files) {
    expect(readFileSync(file, "latin1").match(new RegExp(`.{0,80}(${token}|${password})`))?.[0]).toBeUndefined();
    expect(statSync(file).mode & 0o777).toBe(0o600);
  }
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a log that is a link to another file isn't written through", async () => {
  const project = scratch({ rules, files: { "../home/.bashrc": "", "output/hooks/keep": "" } });
  symlinkSync(project.path("../home/.bashrc"), project.path("output/hooks/blocked.log"));

  expect(await project.check("pip", { record: true })).toMatchObject({
    verdict: "deny",
    problems: [expect.stringContaining("blocked.log can't be written")],
  });
  expect(project.read("../home/.bashrc")).toBe("");
});

test.each([
  'const apiKey: string = "horse-battery";',
  'password := "horse-battery"',
  'var password string = "horse-battery"',
  "GH_PAT=horse-battery",
  "https://example.com/?key=horse-battery",
])("the secret in the written line %s isn't logged", async (content) => {
  const project = scratch({ rules: { literal: { when: { text: "horse" } } } });
  await project.check({ kind: "write", path: "a.txt", content }, { record: true });

  expect(project.read("output/hooks/blocked.log")).toMatch(/\[redacted\]/);
  expect(project.read("output/hooks/blocked.log")).not.toContain("battery");
});

test("our own files make no cleaning ask", async () => {
  const project = scratch({ rules });
  await project.check("pip", { record: true });
  await project.engine.status();

  expect(await project.violated("git clean -fdx; find . -name '*.log' -delete; chmod -R u+w .")).toEqual([]);
});
