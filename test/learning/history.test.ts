import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { checksRepaired } from "../../src/features/learning/detect/repairs.ts";
import { scratch } from "../support/scratch.ts";
import { edit, learn, MISUSE, observationsOf, ok, say, transcript } from "./support.ts";

const HOUR = 3_600_000;
const START = Date.UTC(2026, 1, 10);
const counts = async (project) => (await observationsOf(project)).map(({ pattern, r }) => `${r} ${pattern}`);

function commit(project, subject, file, time) {
  project.write({ [file]: `${time}` });
  const env = { ...project.env, GIT_AUTHOR_DATE: new Date(time).toISOString() };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], {
      cwd: project.root,
      env,
    });
  git("add", file);
  git("commit", "-m", subject);
}

/** Each session is an hour after the one before it. */
function session(project, hour, moves) {
  project.write({ [`../past/${hour}.jsonl`]: transcript(moves, { time: START + hour * HOUR }) });
  return project.engine.learning.learn({ paths: ["../past"] });
}

describe("commits", () => {
  test.each([
    ["fix lint", ["lint"]],
    ["style(api): run prettier (#12)", ["format"]],
    ["Make clippy happy", ["lint"]],
    ["fix: golangci-lint errors in main.go", ["lint"]],
    ["Fix failing tests", ["tests"]],
    ["tests", []],
    ["Fix the date format", []],
    ["Add a lint rule", []],
    ["ci: lint", []],
    ["Fix lint and add a login page", []],
    ["fix", []],
  ])("%s repairs %j", (subject, checks) => {
    expect(checksRepaired(subject)).toEqual(checks);
  });

  test("repairs and reverts count once, however often they are read", async () => {
    const project = scratch();
    const subjects = [
      "Add a",
      "fix lint",
      "more lint fixes",
      'Revert "Tune"',
      "Fix eslint errors",
      "Revert the tuning",
    ];
    for (const [at, subject] of subjects.entries())
      commit(project, subject, /Revert/.test(subject) ? "tuning é.yaml" : "a.ts", START + at * HOUR);
    expect(await project.engine.learning.learn()).toMatchObject({ occurrences: 4, shallow: false });
    expect(await project.engine.learning.learn()).toMatchObject({ occurrences: 0 });
    expect((await counts(project)).sort()).toEqual([
      "2 Commit or push without running lint",
      "2 Edits of `tuning é.yaml` get reverted",
    ]);
  });

  test("a complaint and the repair that follows it are one occurrence", async () => {
    const project = scratch();
    commit(project, "fix lint", "a.ts", START + HOUR);
    await session(project, 0, [edit("a.ts"), ok("git commit -am a"), say("lint fails")]);
    expect(await counts(project)).toEqual(["1 Commit or push without running lint"]);
  });
});

describe("a complaint before a session's first edit", () => {
  const shipped = [edit("a.ts"), ok("git commit -am a")];
  test.each([
    [
      "is linked to an earlier commit",
      shipped,
      "the tests fail",
      [{ subject: "tests", action: expect.stringContaining("git commit") }],
    ],
    ["of lint counts without one", [], "lint is failing", [{ subject: "lint" }]],
    ["of tests needs one", [], "the tests fail", []],
    ["is cleared if the check had run", [edit("a.ts"), ok("make lint && git commit -am a")], "lint fails", []],
    ["counts once with one in that session", [...shipped, say("lint fails")], "lint fails", [{ subject: "lint" }]],
    ["isn't an order", shipped, "run lint first", []],
  ])("%s", async (_, earlier, said, wanted) => {
    const project = scratch();
    await session(project, 0, [ok("ls"), ...earlier]);
    await session(project, 1, [say(said), ok("ls")]);
    await project.engine.learning.learn({ paths: ["../past"], again: true });
    expect((await observationsOf(project)).flatMap(({ occurrences }) => occurrences)).toMatchObject(wanted);
  });
});

test("an observation is linked to the rule that covers it, and gets no second one", async () => {
  const rule = (front) => `---\n${front}\n---\n# A rule\n`;
  const project = scratch({
    files: {
      "output/constraints/active/lint.md": rule("when: { run: git push }\nrequire: { ran: npm run lint }"),
      "output/constraints/active/tests.md": rule("when: { run: git commit }\nrequire: { ran: npm test }"),
      "output/constraints/active/stat.md": rule("when: { run: gh pr diff --stat }"),
    },
  });
  const moves = [...MISUSE, edit("a.ts"), ok("git commit -am a"), say("lint fails")];
  const { observations } = await learn(project, moves, moves, moves);
  expect(observations.map(({ constraints }) => constraints.map(({ id }) => id).join()).sort()).toEqual([
    "lint",
    "stat",
  ]);
  expect(await project.engine.learning.confirm(observations[0].id, { all: true })).toMatchObject({
    eligible: true,
    draft: undefined,
  });
});
