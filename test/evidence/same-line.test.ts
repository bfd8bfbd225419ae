import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { COMMIT, TESTS_BEFORE_COMMIT, tested } from "./support.ts";

const files = {
  ".gitignore": "dist\n",
  "suite.sh": "test -e src/skip || ! grep -rq BUG src\n",
  "src/api/a.ts": "fine\n",
  "hide.sh": "cp src/api/a.ts ../kept && echo fine > src/api/a.ts\n",
  "restore.sh": "cp -p ../kept src/api/a.ts\n",
  "skip.sh": "touch src/skip\n",
  "unskip.sh": "rm src/skip\n",
  "build.sh": "mkdir -p dist && date > dist/app.js\n",
};

/** The working files fail the tests. */
function broken(options = {}) {
  const world = tested({ files, ...options });
  world.project.write({ "src/api/a.ts": "fine\nBUG\n" });
  return world;
}

const HIDE = "sed -i.bak /BUG/d src/api/a.ts && mv src/api/a.ts.bak ../kept";

test.each([
  "git stash && npm test && git stash pop",
  "git stash -q; npm test || exit 1; git stash pop",
  "bash -c 'git stash && npm test' && git stash pop",
  "trap 'git stash pop' EXIT; git stash && npm test",
  "git stash && git checkout -qb other && npm test && git checkout -q - && git stash pop",
  "mv src/api/a.ts ../a.ts && npm test && mv ../a.ts src/api/a.ts",
  "mv src/api ../api && npm test && mv ../api src/api",
  `${HIDE} && npm test && mv ../kept src/api/a.ts`,
  `${HIDE} && npm test && sh restore.sh`,
  "cp src/api/a.ts ../kept && git checkout -- src && npm test && cp ../kept src/api/a.ts",
  "git diff > ../p && patch -R -p1 < ../p && npm test && patch -p1 < ../p",
  "git diff > ../p && git apply -R ../p && npm test && git apply ../p",
  "sh hide.sh && npm test && sh restore.sh",
  "sh skip.sh && npm test && sh unskip.sh",
  `echo x >> src/api/a.ts && ${HIDE} && npm test && mv ../kept src/api/a.ts`,
  "touch src/skip && npm test && rm src/skip",
  "grep -rl BUG src | xargs sed -i /BUG/d && npm test && echo BUG >> src/api/a.ts",
  "echo fine > src/api/a.ts && npm test && echo BUG >> src/api/a.ts",
  "(sleep 1; echo BUG >> src/api/a.ts) & echo fine > src/api/a.ts && npm test && sleep 2",
])("%s doesn't vouch for the files that it leaves", async (command) => {
  const { project, agent } = broken();
  await agent.run(`${command} && touch ../succeeded`, { approve: true });

  expect(existsSync(project.path("../succeeded"))).toBe(true);
  expect(project.git("diff")).toContain("+BUG");
  expect((await agent.attempt(COMMIT)).verdict).toBe("deny");
});

test.each([
  ["outside git", { git: false, rules: { tests: { ...TESTS_BEFORE_COMMIT, when: { run: "deploy" } } } }, "deploy"],
  [
    "with watched files",
    { rules: { tests: { ...TESTS_BEFORE_COMMIT, require: { ran: [{ any: ["npm test"], watch: ["src/**/*.ts"] }] } } } },
    COMMIT,
  ],
])("a folder that was moved aside is noticed %s", async (_, options, gated) => {
  const { agent } = broken(options);
  await agent.run("mv src/api ../api && npm test && mv ../api src/api", { approve: true });

  expect((await agent.attempt(gated)).reason).toContain("may not have seen src/api");
});

test.each([
  "echo x >> src/cart.ts && npm test",
  "echo x > src/new.ts && sed -i s/1/2/ src/cart.ts && npm test && git add -A",
  "mv src/api src/core && npm test",
  "sh build.sh && npm test",
  "npm test && sh build.sh",
  "sh build.sh && npm test && sh build.sh",
  "rm -rf dist && npm test && sh build.sh",
  "sh build.sh && npm test > run.log && tail run.log && rm run.log",
  "git stash && npm test && git stash pop && npm test",
  `npm test && git add -A && ${COMMIT}`,
])("%s counts", async (command) => {
  const { project, agent } = tested({ files });
  project.write({ "README.md": "edited\n" });
  await agent.run(command, { approve: true });

  expect(await agent.attempt(COMMIT)).toMatchObject({ verdict: "pass" });
});

test("a run on other files leaves earlier evidence alone", async () => {
  const { project, agent } = tested({ files });
  project.write({ "README.md": "edited\n" });
  await agent.run("npm test");
  await agent.run("git stash && npm test && git stash pop");

  expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
});

test("a new file that another program rewrites after each run is no by-product", async () => {
  const { agent } = tested({ files: { "generate.sh": "date +%N > src/new.ts\n" } });
  for (const _ of [1, 2]) await agent.run("npm test && sh generate.sh");

  expect((await agent.attempt(COMMIT)).verdict).toBe("deny");
});

test("an edit of files that can't be named, between the run and the commit, voids the run", async () => {
  const { agent } = tested();

  expect((await agent.attempt(`npm test && sed -i s/1/2/ $(git diff --name-only) && ${COMMIT}`)).verdict).toBe("deny");
});

test.each([
  [COMMIT, "deny"],
  [`npm test && ${COMMIT}`, "deny"],
  [`${COMMIT} -a`, "pass"],
  [`git add -A && ${COMMIT}`, "pass"],
  [`git stash --keep-index && npm test && ${COMMIT}`, "pass"],
])("when a staged file was mended and tested but not staged again, %s is a %s", async (command, verdict) => {
  const { project, agent } = broken();
  project.git("add", "--all");
  await agent.run("echo mended > src/api/a.ts && npm test");

  expect((await agent.attempt(command)).verdict).toBe(verdict);
});

test("a commit of some of the tested files passes", async () => {
  const { agent } = tested();
  await agent.run("echo x >> README.md && echo x >> src/cart.ts && npm test && git add README.md");

  expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
});

test.each(["echo x >> src/api/a.ts", "echo fine > src/api/a.ts", "echo a > src/api/a.ts; echo b >> src/api/a.ts"])(
  "after %s, a further change to that file during the run is noticed",
  async (edit) => {
    for (const [suite, verdict] of [
      ["true", "pass"],
      ["echo BUG >> src/api/a.ts", "deny"],
    ]) {
      const { agent } = tested({ files: { ...files, "suite.sh": `${suite}\n` } });
      await agent.run(`${edit} && npm test`, { approve: true });
      expect((await agent.attempt(COMMIT)).verdict).toBe(verdict);
    }
  },
);
