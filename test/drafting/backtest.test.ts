import { appendFileSync, copyFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ruleText } from "../support/scratch.ts";
import { bare, pastSession, ran, wrote } from "./support.ts";

async function backtestOf(project, front) {
  project.write({ "output/constraints/draft/rule.md": ruleText(front) });
  return (await project.engine.drafting.backtest(["rule"]))[0];
}

describe("backtest", () => {
  test("counts a step once, whichever transcripts repeat it, and counts the lines that it skips", async () => {
    const project = bare();
    const file = pastSession(
      project,
      "a",
      [ran("git push"), ran("echo git push"), ran("sh -c 'git push'", "failed")],
      "main",
    );
    copyFileSync(file, file.replace("a.jsonl", "resumed.jsonl"));
    appendFileSync(file, '{"type": "user", "mess');
    pastSession(project, "b", [ran("git push")]);
    expect(await backtestOf(project, { when: { run: "git push", branch: "main" } })).toMatchObject({
      sessions: 2,
      actions: 4,
      fired: 2,
      fired_on_success: 1,
      skipped: 1,
      hits: [{ action: "sh -c 'git push'", outcome: "failed" }, { action: "git push" }],
    });
  });

  test("follows evidence through a session, as the hook would", async () => {
    const project = bare();
    const [code, docs] = [wrote(project, "a.ts"), wrote(project, "a.md")];
    const commit = (name) => ran(`git commit -m ${name}`);
    pastSession(project, "a", [
      code,
      ran("npm test"),
      docs,
      commit("fine"),
      ran("echo 1 >> a.ts"),
      commit("edited"),
      ran("npm test | tail"),
      commit("piped"),
      ran("npm test", "failed"),
      commit("failed"),
    ]);
    pastSession(project, "b", [commit("theirs")]);
    const report = await backtestOf(project, {
      when: { run: "git commit" },
      require: { ran: { any: "npm test", watch: ["**", "!*.md"] } },
    });
    expect(report.hits.map(({ action }) => action.slice(14))).toEqual(["failed", "edited"]);
    expect(report).toMatchObject({
      relevant: 3,
      unknown: [
        { what: expect.stringContaining("its output doesn't say"), count: 1 },
        { what: expect.stringContaining("before the session"), count: 1 },
      ],
    });
  });

  test.each([
    ["ok  \tshop/cart\t0.2s", { relevant: 1, fired: 0 }],
    ["Tests  12 passed (12)", { relevant: 1, fired: 0 }],
    ["test result: ok. 3 passed; 0 failed", { relevant: 1, fired: 0 }],
    ["ok  \tshop/cart\t0.2s\nFAIL\tshop/tax\t0.1s", { relevant: 1, fired: 1 }],
    ["== 1 failed, 11 passed in 2s ==", { relevant: 1, fired: 1 }],
    ["All files | 93.1", { relevant: 0, fired: 0, unknown: [{ count: 1 }] }],
  ])("reads a piped run's result from the output %j", async (output, expected) => {
    const project = bare();
    pastSession(project, "a", [wrote(project, "a.ts"), ran("npm test | tail", "ok", output), ran("git commit -m a")]);

    expect(await backtestOf(project, { when: { run: "git commit" }, require: { ran: "npm test" } })).toMatchObject(
      expected,
    );
  });

  test("judges the end of each turn that changed something", async () => {
    const project = bare();
    pastSession(project, "a", [
      "one",
      wrote(project, "a.proto"),
      ran("make gen"),
      "two",
      ran("ls"),
      "three",
      wrote(project, "a.proto"),
    ]);
    expect(
      await backtestOf(project, { when: { finish: true, changed: "*.proto" }, require: { ran: "make gen" } }),
    ).toMatchObject({ relevant: 2, fired: 1 });
  });

  test.each([
    [{ when: { run: "git reset --hard", unsaved: true } }, /unsaved/],
    [{ when: { run: "git reset" }, require: { passes: "touch ran-it" } }, /"passes" check/],
    [{ when: { run: "git reset" }, require: { approval: "review" } }, /approved/],
  ])("says what it couldn't know, and runs nothing: %j", async (front, what) => {
    const project = bare();
    pastSession(project, "a", [ran("git reset --hard")]);
    expect(await backtestOf(project, front)).toMatchObject({
      fired: 0,
      unknown: [{ what: expect.stringMatching(what), count: 1 }],
    });
    expect(project.has("ran-it")).toBe(false);
  });

  test("replays the recorded history too, and is shown on activation", async () => {
    const project = bare();
    project.rule("other", { when: { run: "make" } });
    await project.check("make wipe", { record: true });
    await backtestOf(project, { when: { run: "make wipe" } });
    expect(project.cli(["lifecycle", "rule", "active"]).stdout).toMatch(
      /draft → active.*\n\[BACKTEST\] rule: would have fired on 1 action[\s\S]*make wipe/,
    );
  });
});

describe("mutate", () => {
  test("every built-in rule stops every respelling, and has no condition without an example", async () => {
    const results = await bare().engine.drafting.mutate([], { packs: true });
    expect(results.length).toBeGreaterThan(30);
    expect(results.filter(({ slips, idle, failing }) => slips.length + idle.length + failing.length > 0)).toEqual([]);
  });

  test("reports the spellings that slip past a regex", async () => {
    const project = bare();
    project.rule("raw", { when: { pattern: "^git push --force" }, examples: { stop: ["git push --force"] } });
    const { status, stdout } = project.cli(["mutate", "raw"]);
    expect(stdout).toMatch(/with sudo: sudo git push --force[\s\S]*with -f for --force: git push -f/);
    expect(status).toBe(1);
  });

  test("tries other tools on a file, and reports what no example depends on", async () => {
    const project = bare();
    project.rule("env", {
      when: [{ write: ".env", branch: "*" }, { read: ".env" }],
      unless: { run: "tee" },
      examples: { stop: [{ write: ".env" }] },
    });
    expect(await project.engine.drafting.mutate(["env"])).toMatchObject([
      {
        slips: [{ how: "tee" }],
        idle: ['"branch" in when {write: .env; branch: *}', "when {read: .env}", "unless {run: tee}"],
      },
    ]);
  });
});
