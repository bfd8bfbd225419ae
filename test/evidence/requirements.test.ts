import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { COMMIT, TESTS_BEFORE_COMMIT, tested } from "./support.ts";

describe("did", () => {
  const rules = { guide: { when: { run: "gh pr create" }, require: { did: { read: "CONTRIBUTING.md" } } } };
  const read = (agent, options) => agent.call("Read", { file_path: "CONTRIBUTING.md" }, options);

  test.each([
    ["the Read tool", (agent) => read(agent), "pass"],
    ["the shell", (agent) => agent.pretend("head -50 CONTRIBUTING.md"), "pass"],
    ["a read that failed", (agent) => read(agent, { perform: () => false }), "deny"],
    ["a read that never happened", (agent) => agent.attempt("cat CONTRIBUTING.md"), "deny"],
    ["a mention", (agent) => agent.pretend("echo CONTRIBUTING.md"), "deny"],
  ])("after %s", async (_, step, verdict) => {
    const agent = agentIn(scratch({ rules }));
    await step(agent);

    expect((await agent.attempt("gh pr create --fill")).verdict).toBe(verdict);
  });

  test.each([
    ["true || cat CONTRIBUTING.md", "deny"],
    ["if grep -q x y; then cat CONTRIBUTING.md; fi", "deny"],
    ["if true; then :; elif cat CONTRIBUTING.md; then :; fi", "deny"],
    ["case $X in a) cat CONTRIBUTING.md;; esac", "deny"],
    ["[[ -n $X ]] && cat CONTRIBUTING.md; echo done", "deny"],
    ["bash -c 'true || cat CONTRIBUTING.md'", "deny"],
    ["cat CONTRIBUTING.md || true", "pass"],
    ["cd . && cat CONTRIBUTING.md; echo done", "pass"],
    ["[ -f CONTRIBUTING.md ] && cat CONTRIBUTING.md", "pass"],
    ["git status && cat CONTRIBUTING.md | head", "pass"],
    ["for f in CONTRIBUTING.md README.md; do cat $f; done", "pass"],
  ])("a branch that may be skipped doesn't count: %s", async (line, verdict) => {
    const agent = agentIn(scratch({ rules }));
    expect((await agent.attempt(`${line} && gh pr create`)).verdict).toBe(verdict);
    await agent.pretend(line);

    expect((await agent.attempt("gh pr create")).verdict).toBe(verdict);
  });

  test.each([
    ["if make; then cat CONTRIBUTING.md; gh pr create; fi", "pass"],
    ["if make; then cat CONTRIBUTING.md; else gh pr create; fi", "deny"],
  ])("%s", async (line, verdict) => {
    expect((await agentIn(scratch({ rules })).attempt(line)).verdict).toBe(verdict);
  });

  test("holds for its own session, and earlier in the same line", async () => {
    const project = scratch({ rules });
    await read(agentIn(project));
    const other = agentIn(project);

    expect((await other.attempt("gh pr create")).reason).toContain("this session didn't read CONTRIBUTING.md");
    expect((await other.attempt("cat CONTRIBUTING.md; gh pr create")).verdict).toBe("pass");
    expect((await other.attempt("gh pr create; cat CONTRIBUTING.md")).verdict).toBe("deny");
  });
});

describe("changed", () => {
  const files = { "api/a.ts": "1", "docs/a.md": "1" };
  const documented = (run) => ({ docs: { when: { run, changed: "api/" }, require: { changed: "docs/" } } });

  test.each([
    ["git commit -m x", [], "pass"],
    ["git commit -m x", ["api/a.ts"], "deny"],
    ["git commit -m x", ["api/a.ts", "docs/a.md"], "pass"],
    ["git commit -am x", [], "pass"],
    ["git commit -m x api", [], "deny"],
    ["git commit -m x docs", ["api/a.ts"], "pass"],
    ["git add api && git commit -m x", [], "deny"],
    ["git add -A && git commit -m x", [], "pass"],
    ["git add . ':!api' && git commit -m x", [], "pass"],
    ["git commit --amend --no-edit", ["api/a.ts"], "pass"],
    ["git restore --staged docs && git commit -m x", ["api/a.ts", "docs/a.md"], "warn"],
    ["git add docs/a.md && git commit -m x", ["api/a.ts"], "pass"],
  ])("at `%s` with %j staged is what the commit will hold", async (command, staged, verdict) => {
    const project = scratch({ files, rules: documented("git commit") });
    project.write({ "api/a.ts": "2", "docs/a.md": "2" });
    for (const file of staged) project.git("add", file);

    expect((await project.check(command)).verdict).toBe(verdict);
  });

  test("at a push is what the destination lacks", async () => {
    const project = scratch({ files, rules: documented("git push") });
    project.git("init", "--bare", "../remote.git");
    project.git("remote", "add", "origin", "../remote.git");
    project.git("push", "-u", "origin", "feature");
    project.write({ "api/a.ts": "2" });
    expect(await project.violated("git push")).toEqual([]);
    expect(await project.violated("git commit -am x && git push")).toEqual(["docs"]);
    project.commit();
    expect(await project.violated("git push")).toEqual(["docs"]);
    expect(await project.violated("git push origin --delete feature")).not.toContain("docs");
    expect(await project.violated("git push origin HEAD:new")).toEqual(["docs"]);
    project.write({ "docs/a.md": "2" });
    project.commit();

    expect(await project.violated("git push origin feature")).toEqual([]);
  });
});

describe("finish", () => {
  const rules = { tests: { when: { finish: true, changed: "src/" }, require: { ran: "npm test" } } };

  test("is refused only for what this session changed, even if it was committed", async () => {
    const { project, agent } = tested({ rules });
    project.write({ "src/earlier.ts": "the person's own work" });
    await agent.start();
    await agent.write("README.md", "docs");
    expect((await agent.stop()).verdict).toBe("pass");
    await agent.write("src/cart.ts", "changed");
    project.commit();
    await agent.start("compact");
    expect(await agent.stop()).toMatchObject({
      verdict: "block",
      reason: expect.stringContaining("`npm test` hasn't been run"),
    });
    await agent.run("npm test");

    expect(await agent.stop()).toEqual({ verdict: "pass" });
  });

  test("isn't refused when nothing changed", async () => {
    const { agent } = tested({ rules: { tests: { when: { finish: true }, require: { ran: "npm test" } } } });
    await agent.start();

    expect(await agent.stop()).toEqual({ verdict: "pass" });
  });

  test("is refused twice in a row at most; then the person is told", async () => {
    const { agent } = tested({ rules });
    await agent.start();
    await agent.write("src/cart.ts", "changed");
    const answers = [await agent.stop(), await agent.stop(), await agent.stop()];

    expect(answers.map(({ verdict }) => verdict)).toEqual(["block", "block", "pass"]);
    expect(answers[2].notice).toContain("finished without keeping tests");
  });
});

test("the deployment gate waits for a person's approval of these same files", async () => {
  const ran = ["npm test", "npm run build", "npm run migrate"];
  const { project, agent } = tested({
    rules: {
      production: { when: { run: "deploy production" }, require: { approval: "code-review" } },
      staging: { when: { run: "deploy staging" }, require: { ran } },
    },
  });
  const check = (action) => project.cli(["check", "--dry-run", action]);
  for (const command of ran) await agent.run(command);
  expect(check("deploy staging").stdout).toContain(
    `${ran.map((command) => `  ✓ staging: ${command} passed\n`).join("")}All constraints satisfied.`,
  );
  expect(check("deploy production")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("constraints approve code-review"),
  });
  expect(project.cli(["approve", "code-reveiw"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("are: code-review"),
  });
  expect(project.cli(["approve", "code-review"]).status).toBe(0);
  expect(check("deploy production").status).toBe(0);
  project.write({ "src/cart.ts": "unreviewed" });

  expect(check("deploy production").stdout).toContain('src/cart.ts changed since the approval "code-review"');
});

test.each([
  ["bash scripts/test.sh", "pass"],
  ["bash scripts/test.sh unit", "deny"],
])("where a script is required with its shell, the run `%s` gives %s", async (command, verdict) => {
  const rules = { script: { when: { run: "git tag" }, require: { ran: "bash scripts/test.sh" } } };
  const { project, agent } = tested({ rules });
  project.write({ "scripts/test.sh": "true\n" });
  await agent.run(command);
  expect((await agent.attempt("git tag v1")).verdict).toBe(verdict);
});

test("an approval covers the deployment inside the approved task, and no other command", async () => {
  const { project } = tested({ rules: { ship: { when: { run: "make ship" }, require: { approval: "release" } } } });
  project.write({ Makefile: "ship:\n\tvercel --prod\n" });
  const stoppedBy = async (command) => (await project.check(command)).violations.map((each) => each.constraint_id);
  expect((await stoppedBy("make ship")).sort()).toEqual(["cloud-deploy", "ship"]);
  expect(project.cli(["approve", "release"]).status).toBe(0);
  expect(await stoppedBy("make ship")).toEqual([]);
  expect(await stoppedBy("make ship && npm publish")).toEqual(["cloud-publish"]);
  expect(await stoppedBy("vercel --prod")).toEqual(["cloud-deploy"]);
});

test.each(["startup", "compact"])(
  "the opening context at %s lists the rules and the form that counts",
  async (source) => {
    const { project, agent } = tested();
    project.rule("tone", "severity: minor", "Write plainly", "No jargon.");
    project.write({ "output/constraints/draft/later.md": "# Not yet" });

    expect((await agent.start(source)).context.split("\n").filter((line) => line[0] === "-")).toEqual([
      "- Keep the rule",
      "- Write plainly: No jargon.",
      "- `npm test` whole and by itself, from the project's root",
    ]);
  },
);

test("with the history unreadable, a requirement of any severity asks, and other rules hold", async () => {
  const { project, agent } = tested({
    rules: {
      tests: TESTS_BEFORE_COMMIT,
      lint: { when: { run: "git push" }, require: { ran: "npm run lint" } },
      pip: { when: { run: "pip" } },
    },
  });
  project.write({ "../home/.local/state/constraint-engine/history.db/in-the-way": "" });

  expect(await agent.attempt(COMMIT)).toMatchObject({
    verdict: "ask",
    notice: expect.stringContaining("can't be opened"),
  });
  expect(await agent.attempt("git push")).toMatchObject({
    verdict: "ask",
    reason: expect.stringContaining("couldn't be checked"),
  });
  expect((await agent.attempt("pip install x")).verdict).toBe("deny");
});
