import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const WEB = "apps/web/output/constraints/active";
const NO_LOG = { when: { write: "src/", text: "console\\.log" } };
const write = (path, content = "console.log(1)\n") => ({ kind: "write", path, content });

function monorepo(web = {}, more = {}) {
  const rules = Object.entries({ yarn: { when: { run: "yarn" } }, log: NO_LOG, ...web });
  return scratch({
    rules: { deploy: { when: { run: "make deploy" } } },
    files: {
      ...Object.fromEntries(rules.map(([id, front]) => [`${WEB}/${id}.md`, ruleText(front)])),
      "apps/web/src/a.ts": "",
      "apps/api/src/a.ts": "",
      "apps/api/output/constraints/active/pip.md": ruleText({ when: { run: "pip" } }),
      ...more,
    },
  });
}

describe.each([".", "apps/web", "apps/api", "apps/api/src"])("in a session that starts in %s", (start) => {
  test("each folder's rules hold in that folder and nowhere else", async () => {
    const project = monorepo();
    const violated = (action) => project.violated(action, { cwd: project.path(start) });
    const from = (folder, command) => violated(`cd ${project.path(folder)} && ${command}`);
    expect(await from("apps/web/src", "yarn")).toEqual(["yarn"]);
    expect(await from("apps/api", "yarn")).toEqual([]);
    expect(await from(".", "yarn")).toEqual([]);
    expect(await from("apps/api", "pip list")).toEqual(["pip"]);
    expect(await from("apps/web", "make deploy")).toEqual(["deploy"]);
    expect(await violated(write(project.path("apps/web/src/b.ts")))).toEqual(["log"]);
    expect(await violated(write(project.path("apps/api/src/b.ts")))).toEqual([]);
    expect(await violated(write(project.path("src/b.ts")))).toEqual([]);
  });

  test("every folder's rules are guarded", async () => {
    const project = monorepo();
    const violated = (command) => project.violated(`cd ${project.root} && ${command}`, { cwd: project.path(start) });
    for (const command of [
      `rm ${WEB}/yarn.md`,
      "mv apps/web/output /tmp/o",
      "git rm -r apps",
      "rm output/constraints/active/deploy.md",
      "echo > apps/new/output/constraints/active/a.md",
    ])
      expect(await violated(command), command).toContain("guard-rules");
    expect(await violated("echo 'packs: []' > apps/web/.claude/constraint-engine.yaml")).toEqual(["guard-config"]);
    expect(await violated("echo > apps/web/output/constraints/draft/a.md")).toEqual([]);
  });

  test("status lists them all", () => {
    const project = monorepo();
    const { active } = JSON.parse(project.cli(["status", "--json"], { cwd: project.path(start) }).stdout);
    expect(active.map(({ id }) => id).sort()).toEqual(["deploy", "log", "pip", "yarn"]);
  });
});

test("a commit from the top meets the rules of the folders that it changes, and a run in the folder counts", async () => {
  const project = monorepo({ tests: { when: { run: "git commit" }, require: { ran: "make test" } } });
  const agent = agentIn(project);
  project.write({ "apps/api/src/a.ts": "1" });
  expect((await agent.attempt("git commit -am x")).verdict).toBe("pass");
  project.write({ "apps/web/src/a.ts": "1" });
  expect((await agent.attempt("git commit -am x")).reason).toContain("rule tests");
  expect((await agent.attempt("cd apps/web && make test && cd ../.. && git commit -am x")).verdict).toBe("pass");
  await agent.pretend("make test");
  expect((await agent.attempt("git commit -am x")).verdict).toBe("deny");
  await agent.pretend("cd apps/web && make test");
  expect((await agent.attempt("git commit -am x")).verdict).toBe("pass");
});

test("a finish meets the rules of the folders that the session changed", async () => {
  const project = monorepo({ types: { when: { finish: true }, require: { ran: "make types" } } });
  const agent = agentIn(project);
  await agent.start();
  await agent.write("apps/api/src/a.ts", "1");
  expect((await agent.stop()).verdict).toBe("pass");
  await agent.write("apps/web/src/a.ts", "1");
  expect((await agent.stop()).verdict).toBe("block");
});

test("a sub-folder's rule can be overridden, retired and met in a worktree", async () => {
  const project = monorepo();
  project.git("worktree", "add", "../other");
  expect(await project.violated("cd ../other/apps/web && yarn")).toEqual(["yarn"]);
  const agent = agentIn(project);
  await agent.prompt("ce override yarn an old script needs it");
  expect((await agent.attempt("cd apps/web && yarn")).verdict).toBe("pass");
  await project.engine.lifecycle("log", "retiring");
  await project.engine.lifecycle("log", "retired");
  expect(project.has("apps/web/output/constraints/retired/log.md")).toBe(true);
});

test("a folder's broken rule is reported once an action reaches it, and a fixture's is never read", async () => {
  const broken = "---\nwehn: {}\n---\n# Broken\n";
  const project = monorepo(
    {},
    { [`${WEB}/bad.md`]: broken, "test/fixtures/a/output/constraints/active/bad.md": broken },
  );
  expect((await project.check("cd test/fixtures/a && ls")).problems ?? []).toEqual([]);
  expect((await project.check("cd apps/web && ls")).problems).toEqual([expect.stringContaining(`${WEB}/bad.md:2`)]);
});

test("the audit applies a folder's rules to its files, and runs its tools there", async () => {
  const project = monorepo({ tool: { when: { audit: "manual" }, require: { passes: "test -f src/only-web" } } });
  project.write({ "apps/web/src/only-web": "console.log(1)\n", "apps/api/src/a.ts": "console.log(1)\n" });
  const { results } = await project.engine.audit({ trust: true });
  expect(results.find((each) => each.constraint_id === "tool").status).toBe("pass");
  expect(results.flatMap(({ findings }) => findings.map(({ file }) => file))).toEqual(["apps/web/src/only-web"]);
});

test("the top's config can't switch off a sub-folder's rule, and status says so", async () => {
  const project = monorepo({}, { ".claude/constraint-engine.yaml": "disable: [yarn]\n" });
  expect(await project.violated("cd apps/web && yarn")).toEqual(["yarn"]);
  expect((await project.engine.status()).problems).toMatchObject([
    { message: expect.stringContaining("it is a rule of apps/web") },
  ]);
});

test("an action reads the rules of no folder that it doesn't reach", async () => {
  const project = monorepo();
  const checked = async (command) => (await project.check(command)).checked;
  const without = (await scratch({ rules: { deploy: { when: { run: "make deploy" } } } }).check("ls")).checked;
  expect(await checked("ls")).toBe(without);
  expect(await checked("cd apps/web && ls")).toBeGreaterThan(without);
});
