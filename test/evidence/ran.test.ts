import { chmodSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { COMMIT, TESTS_BEFORE_COMMIT, tested } from "./support.ts";

test.each([
  ["npm test -- --format github", "npm test -- --format github", true],
  ["npm test -- --format=github", "npm test -- --format=github", true],
  ["npm test -- --all", "npm test -- --all", true],
  ["npm test -- --all", "npm test -- --all --shard=1/2", false],
  ["npm test -- --grep=a", "npm test -- --grep=a --grep=b", false],
  ["npm test -- --grep a", "npm test -- --grep a --grep b", false],
])("where `%s` is required, `%s` counts: %s", async (ran, command, counts) => {
  const { agent } = tested({ rules: { tests: { ...TESTS_BEFORE_COMMIT, require: { ran } } } });
  await agent.run(command);

  expect((await agent.attempt(COMMIT)).verdict !== "deny").toBe(counts);
});

describe("a commit is denied, saying why and what will count, after", () => {
  test.each([
    { command: "ls", why: "hasn't been run" },
    { command: 'grep "npm test" README.md', why: "only mentions it" },
    { command: "npm test || true", why: "exit status hidden" },
    { command: "npm test; echo done", why: "exit status hidden" },
    { command: "set -e; npm test; echo done", why: "exit status hidden" },
    { command: "true || npm test", why: "exit status hidden" },
    { command: "test -e README.md && exit 0; npm test", why: "exit status hidden" },
    { command: "! npm test || true", why: "exit status hidden" },
    { command: "npm test | tail", why: "was piped" },
    { command: "npm test &", why: "background" },
    { command: "npm test", input: { run_in_background: true }, why: "background" },
    { command: "npm test", response: { backgroundTaskId: "b1" }, why: "background" },
    { command: "npm test", response: { interrupted: true }, why: "no exit status" },
    { command: "npm test -- one.test.ts", why: "narrowed by `one.test.ts`" },
    { command: "npm test -- -t total", why: "narrowed" },
    { command: "npm test -- --passWithNoTests none", why: "narrowed" },
    { command: "npm test --ignore-scripts", why: "narrowed" },
    { command: "PATH=/tmp:$PATH npm test", why: "narrowed by `PATH`" },
    { command: "npm test -v", why: "narrowed" },
    { command: "npm test -- --help", why: "narrowed" },
    { command: "npm test && ls missing", why: "command line that failed" },
    { command: "npm test --help", why: "hasn't been run" },
    { command: "cd src && cp ../suite.sh . && npm test", why: "another directory" },
  ])("$command $input $response", async ({ command, why, ...options }) => {
    const { agent } = tested();
    await agent.run(command, options);

    const { verdict, reason } = await agent.attempt(COMMIT);

    expect(verdict).toBe("deny");
    expect(reason).toContain(why);
    expect(reason).toContain("`npm test` whole and by itself");
  });

  test("failed tests, even if they passed before on the same files", async () => {
    const { project, agent } = tested();
    await agent.run("npm test");
    project.write({ "../broken": "" });
    await agent.run("npm test");

    expect((await agent.attempt(COMMIT)).reason).toContain("`npm test` failed");
  });

  test("a failed run, named as the rule spells it although its values aren't stored", async () => {
    const ran = "npm test -- --format github";
    const { project, agent } = tested({ rules: { tests: { ...TESTS_BEFORE_COMMIT, require: { ran } } } });
    project.write({ "../broken": "" });
    await agent.run(ran);

    expect((await agent.attempt(COMMIT)).reason).toContain(`\`${ran}\` failed`);
  });

  test("an after-event that no before-event led to", async () => {
    const { agent } = tested();
    await agent.send("PostToolUse", { tool_name: "Bash", tool_input: { command: "npm test" }, tool_use_id: "forged" });

    expect((await agent.attempt(COMMIT)).verdict).toBe("deny");
  });

  test.each([
    ["the agent's edit", ({ agent }) => agent.write("src/cart.ts", "changed"), "src/cart.ts"],
    ["a script's edit", ({ agent }) => agent.run("sh -c 'date >> \"$(ls src/c*)\"'"), "src/cart.ts"],
    ["the person's new file", ({ project }) => project.write({ "src/new file.ts": "x" }), "src/new file.ts"],
    ["a deletion", ({ project }) => rmSync(project.path("src/cart.ts")), "src/cart.ts"],
    [
      "an edit that was committed",
      ({ project }) => [project.write({ "src/cart.ts": "x" }), project.commit()],
      "src/cart.ts",
    ],
    ...["--assume-unchanged", "--skip-worktree"].map((flag) => [
      `an edit hidden by ${flag}`,
      ({ project }) => [project.git("update-index", flag, "src/cart.ts"), project.write({ "src/cart.ts": "x" })],
      "src/cart.ts",
    ]),
  ])("passing tests and then %s", async (_, edit, file) => {
    const world = tested();
    await world.agent.run("npm test");
    await edit(world);

    expect((await world.agent.attempt(COMMIT)).reason).toContain(`${file} changed since \`npm test\` passed`);
  });

  test("passing tests and then an edit inside a submodule", async () => {
    const { project, agent } = tested();
    project.git("-c", "protocol.file.allow=always", "submodule", "add", project.root, "vendor/lib");
    project.commit();
    await agent.run("npm test");
    expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
    project.write({ "vendor/lib/src/cart.ts": "x" });

    expect((await agent.attempt(COMMIT)).reason).toContain("vendor/lib changed");
  });

  test.each([
    ["echo x >> src/cart.ts && ", "src/cart.ts would change first"],
    ["npm run format && ", "may change files first"],
    ["git stash pop && ", "may change files first"],
  ])("passing tests, when the commit's own line starts with %s", async (start, why) => {
    const { agent } = tested();
    await agent.run("npm test");

    expect((await agent.attempt(start + COMMIT)).reason).toContain(why);
  });
});

describe("a commit passes after", () => {
  test.each([
    "npm test",
    "npm run test",
    "npm t --silent",
    "npm test -- -v --watchAll=false",
    "CI=1 npm test -- --reporter=dot",
    "set -o pipefail; npm test 2>&1 | tail -5",
    "set -euo pipefail; npm test | tee run.log | tail",
    "timeout 60 npm test > run.log",
    "(cd . && npm test) && echo ok",
    "npm test || exit 1; echo passed",
    "bash -ec 'npm test; echo passed'",
  ])("%s", async (command) => {
    const { agent } = tested();

    expect((await agent.run(command)).context).toBeUndefined();
    expect(await agent.attempt(COMMIT)).toMatchObject({ verdict: "pass" });
  });

  test.each([
    ["git add", ({ agent }) => agent.run("git add -A")],
    ["a commit", ({ agent }) => agent.run(`git add -A && ${COMMIT}`)],
    [
      "an edit that was undone",
      ({ project }) => [project.write({ "src/cart.ts": "x" }), project.write({ "src/cart.ts": "work\r\n" })],
    ],
    ["a change of mode", ({ project }) => chmodSync(project.path("README.md"), 0o755)],
    ["an ignored file", ({ project }) => project.write({ "dist/app.js": "x" })],
    [
      "a new draft and a logged stop",
      ({ project, agent }) => [project.write({ "output/constraints/draft/a.md": "# A" }), agent.attempt("rm -rf ~")][1],
    ],
    ["a line that failed in another command", ({ agent }) => agent.run("npm test && ls missing")],
    ["a piped run", ({ agent }) => agent.run("npm test | tail")],
  ])("passing tests and then %s", async (_, step) => {
    const world = tested({ files: { ".gitignore": "dist\n", ".gitattributes": "* text=auto\n" } });
    world.project.write({ "src/cart.ts": "work\r\n", "src/new.ts": "new" });
    await world.agent.run("npm test");
    await step(world);

    expect(await world.agent.attempt(COMMIT)).toMatchObject({ verdict: "pass" });
  });

  test("tests that leave a report behind, however often they run", async () => {
    const { agent } = tested({ files: { "suite.sh": "date +%N > report.txt\n" } });
    for (const _ of [1, 2]) {
      await agent.run("npm test");
      expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
    }
  });

  test("the second, clean run of a suite that rewrites a file", async () => {
    const { agent } = tested({ files: { "suite.sh": "echo formatted > src/cart.ts\n" } });
    await agent.run("npm test");
    expect((await agent.attempt(COMMIT)).reason).toContain("src/cart.ts changed while it ran");
    await agent.run("npm test");

    expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
  });

  test("tests in a project that isn't under git, until a file changes", async () => {
    const { project, agent } = tested({
      git: false,
      rules: { tests: { when: { run: "deploy" }, require: { ran: "npm test" } } },
    });
    await agent.run("npm test");
    expect((await agent.attempt("deploy")).verdict).toBe("pass");
    project.write({ "src/cart.ts": "x" });

    expect((await agent.attempt("deploy")).verdict).toBe("deny");
  });
});

test.each([
  [`npm test && ${COMMIT}`, "pass"],
  [`npm test && git add -A && git status && ${COMMIT}`, "pass"],
  [`set -o pipefail; npm test | tail -3 && ${COMMIT}`, "pass"],
  [`if npm test; then ${COMMIT}; fi`, "pass"],
  [`npm test || exit 1; ${COMMIT}`, "pass"],
  [`echo x > src/cart.ts && npm test && ${COMMIT}`, "pass"],
  [`constraints run -- npm test && ${COMMIT}`, "pass"],
  [`npm test && git reset HEAD a && chmod +x suite.sh && rm -f .git/index.lock && ${COMMIT} && $EDITOR a`, "pass"],
  [`set -o pipefail; npm test | tee run.log && ${COMMIT}`, "pass"],
  [`npm test && echo x | tee src/cart.ts && ${COMMIT}`, "deny"],
  [`npm test && $EDITOR a && ${COMMIT}`, "deny"],
  [`npm test; ${COMMIT}`, "deny"],
  [`npm test || ${COMMIT}`, "deny"],
  [`npm test | tail -3 && ${COMMIT}`, "deny"],
  [`${COMMIT} && npm test`, "deny"],
  [`npm test -- a.test.ts && ${COMMIT}`, "deny"],
  [`npm test && sed -i s/1/2/ src/cart.ts && ${COMMIT}`, "deny"],
  [`npm test && node generate.js && ${COMMIT}`, "deny"],
])("in one line, %s is a %s", async (command, verdict) => {
  expect((await tested().agent.attempt(command)).verdict).toBe(verdict);
});

test("a file that the line writes before its tests is work, not a by-product", async () => {
  const { project, agent } = tested();
  await agent.run("echo 1 > src/new.ts && npm test");
  project.write({ "src/new.ts": "2" });

  expect((await agent.attempt(COMMIT)).verdict).toBe("deny");
});

test("evidence from another worktree counts only for the same content", async () => {
  const { project, agent } = tested();
  project.git("worktree", "add", "-b", "other", "../other");
  const there = agentIn(project, { cwd: project.path("../other") });
  project.write({ "../other/src/cart.ts": "other" });
  await there.run("npm test");
  expect((await there.attempt(COMMIT)).verdict).toBe("pass");
  expect((await agent.attempt(COMMIT)).verdict).toBe("deny");
  project.write({ "src/cart.ts": "other" });

  expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
});

test("a list needs all of its commands; the long form takes any, in its directory, on the watched files", async () => {
  const ran = ["npm run lint", { any: ["npm test", "make check"], in: "api", watch: "api/" }];
  const { project, agent } = tested({
    rules: { gate: { ...TESTS_BEFORE_COMMIT, require: { ran } } },
    files: { "api/a.ts": "" },
  });
  await agent.pretend("make -C api check");
  project.write({ "README.md": "changed" });
  expect((await agent.attempt(COMMIT)).reason).toMatch(/but `npm run lint` hasn't been run \([^)]*\)\n/);
  await agent.pretend("npm run lint");

  expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
});

test("a run that won't count is warned about as it starts, and still runs", async () => {
  const { verdict, context } = await tested().agent.attempt("npm test 2>&1 | tail -20");

  expect(verdict).toBe("pass");
  expect(context).toMatch(/won't count.*is piped.*`npm test` whole and by itself/);
});

test("`constraints run` records a run from any terminal, and exits as the command does", async () => {
  const { project } = tested();
  const env = { ...project.env, PATH: `${project.top}/bin:${project.env.PATH}` };
  project.write({ "../broken": "" });
  expect(project.cli(["run", "--", "npm", "test"], { env })).toMatchObject({
    status: 1,
    stderr: "[RECORDED] npm test: failed\n",
  });
  expect((await project.check(COMMIT)).verdict).toBe("deny");
  rmSync(project.path("../broken"));
  expect(project.cli(["run", "npm", "test", "one.ts"], { env }).stderr).toContain("won't count");
  expect(project.cli(["run", "--", "npm", "test"], { env }).status).toBe(0);

  expect(await project.check(COMMIT)).toMatchObject({
    verdict: "pass",
    met: [{ constraint_id: "tests", requirement: "npm test passed" }],
  });
  expect(project.cli(["run", "--", "no-such-program"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no such program"),
  });
});

describe("a report that the tests rewrite", () => {
  const reporting = () => tested({ files: { "suite.sh": "date +%N > report.txt\n" } });

  test("doesn't get in the way after a piped run made it, or when one rewrites it", async () => {
    const { agent } = reporting();
    for (const command of ["npm test | tail", "npm test", "npm test | tail"]) await agent.run(command);

    expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
  });

  test("that was there before is recognised on the second run", async () => {
    const { project, agent } = reporting();
    project.write({ "report.txt": "old" });
    for (const _ of [1, 2]) await agent.run("npm test");

    expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
  });

  test("may be deleted, but an edit of it voids the run", async () => {
    const { project, agent } = reporting();
    await agent.run("npm test");
    rmSync(project.path("report.txt"));
    expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
    await agent.write("report.txt", "edited");

    expect((await agent.attempt(COMMIT)).reason).toContain("report.txt changed");
  });
});

test("a file that another agent writes during the run isn't the run's by-product", async () => {
  const { project, agent } = tested();
  const call = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_use_id: "slow" };
  await agent.send("PreToolUse", call);
  await agentIn(project).write("src/new.ts", "untested");
  await agent.send("PostToolUse", call);

  expect((await agent.attempt(COMMIT)).reason).toContain("src/new.ts changed while it ran");
});

test("deleting an ignored folder before the commit leaves the evidence alone", async () => {
  const { agent } = tested({ files: { ".gitignore": "coverage\n" } });
  await agent.run("npm test");

  expect((await agent.attempt(`rm -rf coverage && ${COMMIT}`)).verdict).toBe("pass");
});

test.each([
  [
    "go test ./...",
    ["go test -v -race -count=1 ./..."],
    ["go test -run=TestA ./...", "go test -run TestA ./...", "go test -count=0 ./..."],
  ],
  [
    "pytest",
    ["pytest -q -n auto .", "uv run pytest -x --tb=short", "python -m pytest --no-header"],
    ["pytest -k cart", "pytest tests/a.py", "pytest --collect-only"],
  ],
  ["make test", ["make -j4 test"], ["make -q test", "make -n test", "make -v test"]],
])("a whole run of %s is told from a part", async (ran, whole, parts) => {
  const { project } = tested({ rules: { tests: { ...TESTS_BEFORE_COMMIT, require: { ran } } } });
  const verdicts = (commands) =>
    Promise.all(commands.map(async (command) => (await project.check(`${command} && ${COMMIT}`)).verdict));

  expect([await verdicts(whole), await verdicts(parts)]).toEqual([whole.map(() => "pass"), parts.map(() => "deny")]);
});
