import { readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { guardingInvariants } from "../../src/project/guard/invariant-files.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const DEPLOYS = `export default {
  statement: "No more than three failed deploys in a row",
  check({ times, getAt }) {
    const deploys = times().flatMap((time) => getAt(time, "action", "commands"))
      .filter(({ text, outcome }) => text.startsWith("npm run deploy") && outcome !== "pending");
    const failed = deploys.length - 1 - deploys.findLastIndex(({ outcome }) => outcome === "passed");
    return failed >= 3 ? { message: failed + " deploys have failed" } : null;
  },
};`;

const RULE = { when: { run: "npm run deploy" }, require: { invariant: "checks/deploys.js" } };
const failing = { perform: () => false };

async function trusted(code = DEPLOYS, rule = RULE) {
  const project = scratch({ files: { "checks/deploys.js": code }, rules: { deploys: rule } });
  await project.engine.trust(true);
  return project;
}

test("a fourth deploy after three failures is stopped, in that session only", async () => {
  const project = await trusted();
  const agent = agentIn(project);
  for (const options of [failing, failing, {}, failing, failing, failing])
    expect((await agent.pretend("cd . && timeout 60 npm run deploy", options)).verdict).toBe("pass");
  expect(await agent.attempt("npm run deploy")).toMatchObject({
    verdict: "deny",
    reason: expect.stringContaining("No more than three failed deploys in a row: 3 deploys have failed"),
  });
  expect((await agent.attempt("npm test")).verdict).toBe("pass");
  expect((await agentIn(project).attempt("npm run deploy")).verdict).toBe("pass");
});

test("commands, outcomes and files are objects, the action being judged comes last, and secrets stay out", async () => {
  const code = `module.exports = (c) => ({ message: JSON.stringify([
    c.times().map((time) => getOutcomes(c.getAt(time, "action", "commands"))),
    c.get("file:a.txt", "writes"), c.get("command:make", "failures_in_a_row"), c.getAt(0, "action", "command")]) });
    const getOutcomes = (commands) => commands.map(({ outcome }) => outcome).join();`;
  const agent = agentIn(await trusted(code));
  await agent.pretend("make login TOKEN=hunter2hunter2");
  await agent.write("a.txt", "text");
  await agent.pretend("make | tail");
  const call = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "twice", error: "Exit code 1" };
  for (const _ of [1, 2]) await agent.send("PostToolUseFailure", call);
  const outcomes = ["passed", "", "unknown,passed", "failed", "pending"];
  expect((await agent.attempt("npm run deploy > a.txt")).reason).toContain(
    JSON.stringify([outcomes, 2, 1, "make login TOKEN=[redacted]"]).slice(0, -2),
  );
});

test("the file runs only while its content is trusted", async () => {
  const project = await trusted("module.exports = (c) => c.state() && {}", { ...RULE, severity: "critical" });
  expect((await project.check("npm run deploy")).verdict).toBe("deny");
  project.write({ "checks/deploys.js": "module.exports = (c) => c.state() && null" });
  expect(await project.check("npm run deploy")).toMatchObject({
    verdict: "ask",
    problems: [expect.stringContaining("constraints trust")],
  });
  expect(project.cli(["trust"]).stdout).toContain("✓ deploys runs invariants: checks/deploys.js");
  expect((await project.check("npm run deploy")).verdict).toBe("pass");
});

test.each([
  ["module.exports = () => { for (;;); }", "didn't end within 2 s"],
  ["module.exports = (", "SyntaxError"],
])("a check that can't run is never a silent pass: %s", async (code, cause) => {
  const { verdict, problems } = await (await trusted(code)).check("npm run deploy");
  expect([verdict, problems]).toEqual(["warn", [expect.stringContaining(cause)]]);
});

test("a missing file is named, and can't be trusted", async () => {
  const project = scratch({ rules: { deploys: RULE } });
  expect(await project.engine.trust(true)).toMatchObject([
    { trusted: false, problem: "checks/deploys.js: there is no such file." },
  ]);
  expect((await project.check("npm run deploy")).problems[0]).toContain("there is no such file");
});

test("a personal rule's file lies beside it, and needs no trust", async () => {
  const project = scratch();
  const folder = `${project.home}/.config/constraint-engine`;
  project.write({
    [`${folder}/mine.md`]: ruleText(RULE),
    [`${folder}/checks/deploys.js`]: "module.exports = (c) => c.state() && {}",
  });
  expect(await project.violated("npm run deploy")).toEqual(["mine"]);
});

test("the guard asks before an active rule's file is changed, by any route", async () => {
  const project = scratch({ files: { "real/deploys.js": DEPLOYS, "drafted.js": "" }, rules: { deploys: RULE } });
  symlinkSync("real", project.path("checks"));
  project.write({ "output/constraints/draft/d.md": ruleText({ ...RULE, require: { invariant: "drafted.js" } }) });
  const commands = [
    "echo > checks/deploys.js",
    "sed -i s/3/9/ real/deploys.js",
    "rm -r real",
    "mv checks/deploys.js x",
    "constraints trust checks/deploys.js",
    "ce verify h.json --constraints x.js --trust",
  ];
  for (const command of commands) expect([command, (await project.check(command)).verdict]).toEqual([command, "ask"]);
  for (const command of ["cat checks/deploys.js", "echo > checks/other.js", "echo 1 >> drafted.js"])
    expect([command, (await project.check(command)).verdict]).toEqual([command, "pass"]);
});

test("examples assume that the invariants are broken, unless given otherwise", async () => {
  const examples = { stop: ["npm run deploy"], pass: [{ run: "npm run deploy", given: { invariant: true } }] };
  expect(scratch({ rules: { deploys: { ...RULE, examples } } }).cli(["test"]).status).toBe(0);
});

test("without such a rule, no step is recorded", async () => {
  const project = scratch({
    files: { "checks/deploys.js": "module.exports = (c) => ({ message: c.times().length + ' step' })" },
  });
  const agent = agentIn(project);
  await agent.pretend("make");
  project.rule("deploys", RULE);
  await project.engine.trust(true);
  expect((await agent.attempt("npm run deploy")).reason).toContain("(1 step)");
});

test("an audit leaves the rule alone, since a diff has no session", async () => {
  const project = await trusted("module.exports = (c) => c.state() && {}", { ...RULE, when: { write: "src/**" } });
  project.write({ "src/a.ts": "1" });
  project.git("add", "src");
  expect((await project.engine.audit({ staged: true })).passed).toBe(true);
});

test("the manual's example counts a deploy with arguments or in a chain, and only a proven success resets it", async () => {
  const manual = readFileSync(new URL("../../docs/reference/invariants.md", import.meta.url), "utf8");
  const agent = agentIn(await trusted(/```js\n(.*?)```/s.exec(manual)[1]));
  await agent.pretend("npm run deploy", failing);
  await agent.pretend("npm run deploy");
  await agent.pretend("npm run deploy -- --prod", failing);
  await agent.pretend("npm run build && npm run deploy", failing);
  await agent.pretend("npm run deploy | tail");
  expect((await agent.pretend("npm run deploy", failing)).verdict).toBe("pass");
  expect((await agent.attempt("npm run deploy -- --prod")).verdict).toBe("deny");
});

test("the guard's rules stay the same objects from call to call, so they are compiled once", () => {
  const guard = [{ id: "guard-rules", when: [] }];
  const rules = [[{ state: "active", require: { invariant: ["a.js"] } }]];
  const facts = { home: "/home/me", real: (path) => path };
  const [first, second] = [1, 2].map(() => guardingInvariants(guard, rules, { project: "/p", personal: "/c" }, facts));
  expect(first[0].when).toEqual([{ write: ["./a.js"] }]);
  expect(second).toBe(first);
});

test("an action with more commands than an invariant is shown is unchecked", async () => {
  const { violations } = await (await trusted()).check(`${"ls; ".repeat(120)}npm run deploy`, { session: "s" });
  expect(violations.map(({ response, evidence }) => [response, evidence.observed])).toEqual([
    ["warn", "this rule couldn't be checked: the action has too many commands or files. Split it"],
  ]);
});
