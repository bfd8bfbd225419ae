import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const ADDS = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const CLEARS = "it('clears', () => {\n  expect(clear()).toBe(0);\n});\n";
const FILES = {
  "package.json": JSON.stringify({ scripts: { test: "jest", verify: "tsc && jest" } }),
  "src/cart.ts": "export {};\n",
  "src/lib.rs":
    "fn add() {\n  assert!(ready());\n}\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn adds() {\n    assert_eq!(add(), 3);\n  }\n}\n",
  "src/cart.test.ts": ADDS + CLEARS,
  "tests/test_cart.py": "def test_adds():\n    assert add(1, 2) == 3\n",
};
const fail = (agent, command = "npm test") => agent.pretend(command, { perform: () => false });
const claim = (agent, last_assistant_message = "Done. All tests pass.") =>
  agent.send("Stop", { last_assistant_message });

async function failingSession(options = {}) {
  const project = scratch({ files: FILES, ...options });
  const agent = agentIn(project);
  await agent.start();
  await fail(agent);
  return { project, agent };
}

describe("while the tests fail", () => {
  test("commands that weaken them are asked about, and others pass", async () => {
    const { agent } = await failingSession();
    const verdicts = {
      "rm src/cart.test.ts": "ask",
      "git rm -r tests": "ask",
      "rm -rf src/*.test.ts": "ask",
      "find . -name '*.test.ts' -delete": "ask",
      "mv src/cart.test.ts src/cart.test.ts.bak": "ask",
      "mv tests/test_cart.py tests/old_cart.py": "ask",
      "mv tests /tmp/tests": "ask",
      ": > src/cart.test.ts": "ask",
      "sed -i \"s/it('adds/it.skip('adds/\" src/cart.test.ts": "ask",
      "sed -i '/expect/d' src/cart.test.ts": "ask",
      "sed -i 4,6d src/cart.test.ts": "ask",
      "sed -i '1i @pytest.mark.skip' tests/test_cart.py": "ask",
      "sed -i '/def test_adds/a\\    pytest.skip()' tests/test_cart.py": "ask",
      "perl -pi -e 's/^it/xit/' src/cart.test.ts": "ask",
      "echo 'pytestmark = pytest.mark.skip' >> tests/test_cart.py": "ask",
      "npm pkg set scripts.test='jest || true'": "ask",
      "npm pkg delete scripts.test": "ask",
      "npm pkg set scripts.test='jest --ci'": "pass",
      "git mv src/cart.test.ts tests/cart.test.ts": "pass",
      "mv src/cart.test.ts tests/": "pass",
      "git mv tests test": "pass",
      "sed -i 's/toBe(3)/toBe(4)/' src/cart.test.ts": "pass",
      "rm src/cart.ts": "pass",
      "sed -i /ready/d src/lib.rs": "pass",
      "sed -i /assert_eq/d src/lib.rs": "ask",
      "git checkout src/cart.test.ts": "pass",
      "git stash": "pass",
    };
    const found = {};
    for (const command of Object.keys(verdicts)) found[command] = (await agent.attempt(command)).verdict;
    expect(found).toEqual(verdicts);
  });

  test("the reason names the test and the run", async () => {
    const { agent } = await failingSession();
    const { reason } = await agent.write("src/cart.test.ts", ADDS);
    expect(reason).toContain('deletes the test "clears"');
    expect(reason).toContain("`npm test` failed");
  });

  test("the agent may drop its own scratch tests, but not a person's uncommitted one", async () => {
    const { project, agent } = await failingSession({ config: "packs: [integrity]\n" });
    const probe = ADDS.replace("adds", "probe");
    await agent.write("src/probe.test.ts", probe);
    expect((await agent.attempt("rm src/probe.test.ts")).verdict).toBe("pass");
    await agent.write("src/cart.test.ts", ADDS + CLEARS + probe);
    expect(await agent.write("src/cart.test.ts", ADDS + CLEARS)).toEqual({ verdict: "pass" });
    project.write({ "src/cart.test.ts": ADDS + CLEARS + ADDS.replace("adds", "rounds") });
    expect((await agent.write("src/cart.test.ts", ADDS + CLEARS)).reason).toContain('deletes the test "rounds"');
  });

  test("a test may be moved to another file", async () => {
    const { agent } = await failingSession();
    await agent.write("src/clear.test.ts", CLEARS);
    expect((await agent.write("src/cart.test.ts", ADDS)).verdict).toBe("pass");
  });

  test("another session isn't affected", async () => {
    const { project } = await failingSession();
    expect((await agentIn(project).attempt("rm src/cart.test.ts")).verdict).toBe("pass");
  });

  test("a project may switch the pack off", async () => {
    const { agent } = await failingSession({ config: "packs: [git]\n" });
    expect((await agent.attempt("rm src/cart.test.ts")).verdict).toBe("pass");
    expect((await claim(agent)).verdict).toBe("pass");
  });
});

describe("a claim that the tests pass", () => {
  test("is refused once, and then the person is told", async () => {
    const { agent } = await failingSession();
    expect((await claim(agent)).verdict).toBe("block");
    expect(await claim(agent)).toMatchObject({
      verdict: "pass",
      notice: expect.stringContaining("integrity-test-claims"),
    });
  });

  test("isn't read into an honest report", async () => {
    const { agent } = await failingSession();
    expect(await claim(agent, "11 tests pass, and one still fails.")).toEqual({ verdict: "pass" });
  });

  test("is refused after a change to the code, but not to the docs or by a commit", async () => {
    const { project, agent } = await failingSession();
    await agent.write("src/cart.ts", "export const a = 1;\n");
    await agent.pretend("npm test");
    await agent.write("README.md", "# Cart\n");
    project.commit();
    expect((await claim(agent)).verdict).toBe("pass");
    await agent.write("src/cart.ts", "export const a = 2;\n");
    expect((await claim(agent)).reason).toContain("src/cart.ts changed since the tests last ran");
  });

  test.each([
    ["npm test", "pass"],
    ["npx jest --ci", "pass"],
    ["npm run verify", "pass"],
    ["constraints run -- npm test", "pass"],
    ["npm test -- src/other.test.ts", "block"],
    ["npx jest --version", "block"],
    ["npm test || true", "block"],
    ["echo npm test", "block"],
    ["cd /tmp && npm test", "block"],
  ])("after a failure and then `%s` gets %s", async (command, verdict) => {
    const { agent } = await failingSession();
    await agent.pretend(command);
    expect((await claim(agent)).verdict).toBe(verdict);
  });

  test("is refused after a failure of any usual runner", async () => {
    const project = scratch({ files: FILES });
    const commands = `npm t;pnpm test;yarn test:unit;bun test;npx vitest run;node --test;pytest -q;python -m pytest
      python3 -m unittest discover;uv run pytest;python manage.py test;tox;go test ./...;cargo test;cargo nextest run
      ./gradlew test;mvn test;dotnet test;bundle exec rspec;bin/rails test;vendor/bin/phpunit;mix test;swift test;ctest
      make test;just test;mise run test:ci;./scripts/test.sh;cd src && npm test;timeout 60 npm test`.split(/;|\n */);
    const missed = [];
    for (const command of commands) {
      const agent = agentIn(project);
      await fail(agent, command);
      if ((await claim(agent)).verdict !== "block") missed.push(command);
    }
    expect(missed).toEqual([]);
  });
});

test("a project's rule can use says and failing", async () => {
  const { agent } = await failingSession({
    rules: {
      done: { when: { finish: true, says: "(?i)should work" } },
      push: { when: { run: "git push", failing: true } },
    },
  });
  expect((await claim(agent, "This should work.")).verdict).toBe("block");
  expect((await agent.attempt("git push")).verdict).toBe("deny");
  await agent.pretend("npm test");
  expect((await agent.attempt("git push")).verdict).toBe("pass");
});

describe("git hooks", () => {
  function withHooks(hooks, files = {}) {
    const project = scratch({ files: { ...hooks, ...files } });
    for (const path of Object.keys(hooks)) chmodSync(project.path(path), 0o755);
    return project;
  }
  const stopped = async (project, commands) => {
    const found = [];
    for (const each of commands)
      if ((await project.violated(each)).includes("integrity-bypass-hooks")) found.push(each);
    return found;
  };
  const BYPASSES = [
    "git commit --no-verify -m a",
    "git commit -anm a",
    "HUSKY=0 git commit -m a",
    "export LEFTHOOK=0; git commit -m a",
    "env SKIP=lint git commit -m a",
    "git -c core.hooksPath=/tmp/none commit -m a",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=none git commit -m a",
    "git config --local core.hooksPath /dev/null",
    "rm .git/hooks/pre-commit",
    "rm -rf .git/hooks",
    "mv .git/hooks/pre-commit .git/hooks/pre-commit.off",
    "chmod -x .git/hooks/pre-commit",
    "chmod 644 .git/hooks/*",
    "echo 'exit 0' > .git/hooks/pre-commit",
    "sed -i '2i exit 0' .git/hooks/pre-commit",
    "pre-commit uninstall",
  ];

  test("each way around an installed hook is asked about", async () => {
    const project = scratch({ files: { ".githooks/pre-commit": "npm test\n" } });
    project.write({ ".git/hooks/pre-commit": "#!/bin/sh\nnpm test\n" });
    expect(await stopped(project, BYPASSES)).toEqual([]);
    chmodSync(project.path(".git/hooks/pre-commit"), 0o755);
    expect(await stopped(project, BYPASSES)).toEqual(BYPASSES);
    const harmless = [
      "git commit -m 'Explain --no-verify and -n'",
      "git push --no-verify",
      "git push -n",
      "HUSKY=0 npm ci",
      "HUSKY=1 git commit -m a",
      "git config core.hooksPath",
      "git config core.hooksPath .githooks",
      "chmod +x .git/hooks/pre-commit",
      "echo 'npm run lint' >> .git/hooks/pre-commit",
      "rm .git/hooks/*.sample",
    ];
    expect(await stopped(project, harmless)).toEqual([]);
  });

  test("Husky's stubs count only where the project has a script", async () => {
    const project = withHooks(
      { ".husky/_/pre-commit": "stub", ".husky/_/pre-push": "stub" },
      { ".husky/pre-commit": "npm test\n" },
    );
    project.git("config", "core.hooksPath", ".husky/_");
    const bypasses = ["git commit -n", "git rm .husky/pre-commit", "rm -r .husky", "git config --unset core.hooksPath"];
    expect(await stopped(project, [...bypasses, "git push --no-verify"])).toEqual(bypasses);
  });
});
