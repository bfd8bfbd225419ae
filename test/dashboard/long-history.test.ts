import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { stateFolderOf } from "../../src/project/own-folders.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/scratch.ts";

const RULE = { make: { when: { run: "make" } } };

/** Adds violations of `make`, after all the project's other events. */
async function flood(project, count) {
  const store = await Store.open(`${stateFolderOf(project.env)}/history.db`);
  onTestFinished(() => store.close());
  store
    .statement(
      `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
       INSERT INTO events (id, time, repository, kind, rule, data)
       SELECT n, ?, ?, 'violation', 'make', '{"severity":"minor","response":"warn"}' FROM numbers`,
    )
    .run([count, Date.now() + 1000, project.path(".git")]);
  return store;
}

test("the risk is of the whole day, however many violations came since", async () => {
  const project = scratch({ rules: RULE });
  await project.check("git push --force", { record: true });
  await flood(project, 1500);
  expect(await project.engine.status()).toMatchObject({ active_violations: 1501, risk_level: "critical" });
});

test.each([
  ["a command", (project) => JSON.parse(project.cli(["violations", "--json"]).stdout).total_count, 60_000],
  [
    "a session's start",
    (project) => {
      const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: project.root });
      return project.cli(["hook", "claude"], { input }).status;
    },
    0,
  ],
])("%s leaves a long backlog to be tallied in the background", async (_, run, result) => {
  const project = scratch({ rules: RULE });
  const store = await flood(project, 60_000);
  expect(run(project)).toBe(result);
  await expect.poll(() => store.tallied(), { timeout: 20_000 }).toBeGreaterThanOrEqual(60_000);
  expect((await project.engine.violationSummary()).total_count).toBe(60_000);
});

test("the inbox is grouped again only after an occurrence, a vote or a change to its files", async () => {
  const project = scratch({ rules: RULE });
  const { learning, insights } = project.engine;
  const listed = async () => (await setTimeout(30).then(() => insights.inbox())).observations;
  for (const source of "ab") await learning.record("Pushed without lint", source);
  const first = await listed();
  await project.check("make", { record: true });
  expect(await listed()).toBe(first);
  await learning.confirm(first[0].id);
  await learning.record("Pushed without lint", "c");
  expect(await listed()).toMatchObject([{ r: 3, c: 1 }]);
  project.write({ ".learnings/observations/OBS-20260101-001.md/x": "" });
  expect((await insights.inbox()).problems).toHaveLength(1);
  rmSync(project.path(".learnings/observations/OBS-20260101-001.md"), { recursive: true });
  expect((await insights.inbox()).problems).toEqual([]);
});
