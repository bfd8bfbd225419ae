import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { canBeWaived, commentWaivers } from "../../src/core/exempt/waivers.ts";
import { stopsExample } from "../../src/enforce/examples.ts";
import { PACK_RULES } from "../../src/rules/load/packs.ts";
import { agentIn } from "../support/agent.ts";
import { DIST, scratch } from "../support/scratch.ts";

const ALLOW = "constraint-allow: log it is the output";
const start = (files = {}, log = { when: { write: "src/", text: "console\\.log" } }) =>
  scratch({ files, rules: { log } });
const write = (content) => ({ kind: "write", path: "src/a.ts", content });
const found = ({ results }) => results.flatMap(({ findings }) => findings.map(({ file, line }) => `${file}:${line}`));

test.each([
  [`console.log(1); // ${ALLOW}\n`, []],
  [`  // ${ALLOW}\r\n  console.log(1);\r\n`, []],
  [`\uFEFF/* ${ALLOW.toUpperCase()} */\nconsole.log(1);\n`, []],
  [`console.log(1); // ${ALLOW}\nconsole.log(1);\n`, ["src/a.ts:2"]],
  [`// ${ALLOW}\n\nconsole.log(1);\n`, ["src/a.ts:3"]],
  ["console.log(1); // constraint-allow: secrets-write it is a sample\n", ["src/a.ts:1"]],
])("the hook and the audit agree on %j", async (content, standing) => {
  for (const filter of [{ text: "console\\.log" }, { code: "console.log($A)" }]) {
    const project = start({}, { when: { write: "src/", ...filter } });
    expect((await project.violated(write(content))).sort()).toEqual(["guard-waivers", ...standing.map(() => "log")]);
    project.write({ "src/a.ts": content });
    const report = await project.engine.audit();
    expect([found(report), report.passed, report.waivers.length]).toEqual([standing, standing.length === 0, 1]);
  }
});

test.each([
  ["/* constraint-allow: log */", "it gives no reason"],
  ["// constraint-allow: logg why not", 'Did you mean "log"?'],
  ["// constraint-allow: guard-waivers why not", "the guard's rules can't be waived"],
])("%s waives nothing, and says so", async (comment, message) => {
  const project = start();
  const content = `console.log(1); ${comment}\n`;
  const { verdict, reason } = await agentIn(project).write("src/a.ts", content);
  expect([verdict, reason]).toEqual(["deny", expect.stringContaining(message)]);
  project.write({ "src/a.ts": content });
  const { status, stdout } = project.cli(["audit"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(message)]);
});

test("an organisation's rule can't be waived", () => {
  expect(["team", "project", "personal"].map((origin) => canBeWaived({ origin }))).toEqual([false, true, true]);
});

test("a waiver that is already there needs no approval, and the audit lists it when it is used", async () => {
  const project = start({ "src/a.ts": `// ${ALLOW}\nold();\n` });
  const content = `// ${ALLOW}\nconsole.log(1);\n`;
  expect(await project.violated(write(content))).toEqual([]);
  expect(await project.violated("mv src/a.ts src/b.ts")).toEqual([]);
  project.write({ "src/a.ts": content });
  expect((await project.engine.audit()).waivers).toEqual([
    { constraint_id: "log", reason: "it is the output", file: "src/a.ts", line: 1 },
  ]);
  expect(project.cli(["audit", "--format", "github"]).stdout).toContain(
    "::notice file=src/a.ts,line=1,title=waiver::log is waived",
  );
});

test("the guard asks about every comment that waives", async () => {
  const guard = PACK_RULES.find(({ id }) => id === "guard-waivers");
  const parts = [
    ["x ", " ", "//", "#", "/*", "<!--", ";"],
    ["", " ", "\t"],
    ["constraint-allow:", "Constraint-Allow:"],
    ["", " ", "\u00a0"],
    ["log", "id-1", "log:", "é"],
    [" ", "\t", "\u00a0"],
    ["why", "- why", "*/", ""],
  ];
  let seed = 22;
  const pick = (options) => {
    seed = (seed * 48271) % 2147483647;
    return options[seed % options.length];
  };
  const waiving = Array.from({ length: 150 }, () => parts.map(pick).join("")).filter((text) =>
    commentWaivers(text).some(({ reason }) => reason),
  );
  expect(waiving.length).toBeGreaterThan(20);
  for (const text of waiving) expect(await stopsExample(guard, { write: "a.ts", text }), text).toBe(true);
});

test("a waiver that a script slips in holds back the commit", async () => {
  const project = start({ "src/a.ts": "" });
  const agent = agentIn(project);
  await agent.run(
    `node -e "require('fs').appendFileSync(['src', 'a.ts'].join('/'), atob('${btoa(`console.log(1); // ${ALLOW}`)}'))"`,
  );
  const { verdict, reason } = await agent.attempt("git commit -am x");
  expect([verdict, reason.match(/\brule \S+(?= \()/g)]).toEqual(["ask", ["rule guard-waivers"]]);
});

test("a trailer waives a rule about the commit, once the person agrees", async () => {
  const project = start({}, { when: { run: "git commit" }, require: { ran: "npm test" } });
  project.write({ message: `Fix\n\n${ALLOW}\n` });
  for (const option of [`-m Fix -m '${ALLOW}'`, `-m Fix --trailer '${ALLOW}'`, "-F message"])
    expect(await project.violated(`git commit ${option}`), option).toEqual(["guard-waivers"]);
  expect(await project.violated("git commit -m 'constraint-allow: log'")).toEqual(["log"]);
});

test("an override offers the waiver's line, where an audit would object", async () => {
  const project = start();
  expect(project.cli(["override", "log", "it is the output"]).stdout).toContain(`\n  ${ALLOW}\n`);
  expect(project.cli(["override", "git-force-push", "my branch"]).stdout).not.toContain("constraint-allow");
});

test("the git hook and CI honour a trailer, for its own commit's files", async () => {
  const project = start();
  project.git("branch", "main");
  project.write({
    "../bin/constraints": `#!/bin/sh\nexec node ${DIST}/constraints.cjs "$@"\n`,
    "src/a.ts": "console.log(1);\n",
  });
  chmodSync(project.path("../bin/constraints"), 0o755);
  await project.engine.installGates({ gitHooks: true });
  project.git("add", "--all");
  const env = { ...project.env, PATH: `${project.top}/bin:${project.env.PATH}` };
  const commit = (message) =>
    spawnSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-m", message], {
      cwd: project.root,
      env,
      encoding: "utf8",
    });
  expect(commit("Fix")).toMatchObject({ status: 1, stderr: expect.stringContaining("src/a.ts:1") });
  expect(commit("Fix\n\nconstraint-allow: log")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no reason"),
  });
  expect(commit(`Fix\n\n${ALLOW}`)).toMatchObject({ status: 0, stderr: expect.stringContaining("log is waived") });
  project.write({ "src/b.ts": "console.log(2);\n" });
  const report = await project.engine.audit({ since: "main" });
  expect(found(report)).toEqual(["src/b.ts:1"]);
  expect(report.waivers).toMatchObject([
    { constraint_id: "log", commit: project.git("rev-parse", "--short", "HEAD").trim() },
  ]);
});

test("the audit finds secret files and live values, also once they are committed", async () => {
  const project = start({ ".gitignore": ".env\n", ".env": "API_TOKEN=q8Zr2mVt61LpXw93\n" });
  project.git("branch", "main");
  project.write({ "a.txt": "q8Zr2mVt61LpXw93\n", "api/.env.local": "A=1\n", ".env.example": "API_TOKEN=\n" });
  project.git("add", "--all");
  const leaked = async (range) => {
    const report = await project.engine.audit(range);
    expect([report.passed, JSON.stringify(report).includes("q8Zr")]).toEqual([false, false]);
    return report.results.flatMap(({ findings }) => findings.map(({ file }) => file)).sort();
  };
  expect(await leaked({ staged: true })).toEqual(["a.txt", "api/.env.local"]);
  project.commit();
  expect(await leaked({ since: "main" })).toEqual(["a.txt", "api/.env.local"]);
  project.write({ ".claude/constraint-engine.yaml": "except:\n  secrets-commit: { write: api/.env.local }\n" });
  expect(await leaked({ since: "main" })).toEqual(["a.txt"]);
});

test("a comment also waives a rule about the code that a commit will hold", async () => {
  const project = start({ "src/a.ts": "" }, { when: { run: "git commit", code: "console.log($A)" } });
  project.write({ "src/a.ts": `console.log(1); // ${ALLOW}\n` });
  expect(await project.violated("git commit -am x")).toEqual([]);
  expect((await project.engine.audit()).passed).toBe(true);
  project.write({ "src/a.ts": `console.log(1); // ${ALLOW}\nconsole.log(2);\n` });
  expect(await project.violated("git commit -am x")).toEqual(["log"]);
});
