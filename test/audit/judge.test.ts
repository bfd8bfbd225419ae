import { expect, test } from "vitest";
import { entry, harness, withHarness } from "../harness/support.ts";
import { AGREES, OBJECTS } from "../judge/support/project.ts";

/** A stand-in for the agent's client, which keeps what it is sent. */
function judged(scope, reply) {
  const project = withHarness(harness(entry("Small", { enforcement: "agent", scope })));
  const answer = JSON.stringify({ type: "result", result: reply, structured_output: JSON.parse(reply) });
  project.install("claude", `#!/bin/sh\ncat > '${project.top}/sent'\necho '${answer}'\n`);
  return project;
}

function change(project, text) {
  project.write({ "a.ts": text });
  project.commit();
}

test("a judge reads the change, and its objection fails the audit", async () => {
  const project = judged("pr", OBJECTS);
  change(project, "two things\n");
  expect((await project.engine.audit({ since: "HEAD~" })).summary.unchecked).toBe(1);
  expect(project.has("../sent")).toBe(false);
  expect(await project.engine.audit({ since: "HEAD~", trust: true })).toMatchObject({
    passed: false,
    results: [
      { reason: expect.stringContaining("It does two things.") },
      { constraint_id: "secrets-write" },
      { constraint_id: "secrets-commit" },
    ],
  });
  expect(project.read("../sent")).toContain("+two things");
});

test("a weekly rule is judged on the week's commits, and is unchecked when there are none", async () => {
  const project = judged("weekly", AGREES);
  const status = async () => (await project.engine.audit({ trust: true })).results[0].status;
  expect(await status()).toBe("unchecked");
  change(project, "one thing\n");
  expect(await status()).toBe("pass");
  expect(project.read("../sent")).toContain("+one thing");
});

test("a judge that saw only part of the change hasn't passed it", async () => {
  const project = judged("pr", AGREES);
  change(project, "line\n".repeat(60_000));
  const { results } = await project.engine.audit({ since: "HEAD~", trust: true });
  expect(results[0]).toMatchObject({ status: "unchecked", reason: expect.stringContaining("didn't see all") });
});
