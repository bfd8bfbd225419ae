import { expect, test } from "vitest";
import { secluded } from "../judge/support/project.ts";
import { agentIn } from "../support/agent.ts";
import { entry, harness, SAMPLE, withHarness } from "./support.ts";

test("a commit-scope tool runs only once trusted, and then warns without stopping the commit", async () => {
  const project = withHarness(SAMPLE, { "lint.sh": "touch ran; echo untidy; exit 1" });
  expect(await project.check("git commit -m x")).toMatchObject({ verdict: "warn", problems: [/trust/] });
  expect(project.has("ran")).toBe(false);

  await project.engine.trust(true);
  expect(await agentIn(project).attempt("git commit -m x")).toMatchObject({
    verdict: "pass",
    context: expect.stringContaining("untidy"),
  });
  expect(await project.violated("git status")).toEqual([]);
  project.write({ "lint.sh": "true" });
  expect(await project.violated("git commit -m x")).toEqual([]);
});

test("the agent is told the constraints as its session starts, but not the periodic chores", async () => {
  const { context } = await agentIn(withHarness(SAMPLE)).start();
  expect(context).toContain("- Tests must pass: The suite passes");
  expect(context).not.toContain("Stale snapshots");
});

test.each(["HARNESS.md", "harness.md", ".claude/HARNESS.md"])(
  "%s is read, guarded, and reread when it changes",
  async (name) => {
    const project = secluded({ files: { [name]: harness(entry("First")) } });
    const ids = async () => (await project.engine.harnessStatus()).constraints.tiers.deterministic;
    expect(await ids()).toEqual(["first"]);
    expect(await project.violated(`echo x > ${name}`)).toContain("guard-rules");
    project.write({ [name]: harness(entry("Second")) });
    expect(await ids()).toEqual(["second"]);
  },
);

test("a HARNESS.md in a subfolder doesn't hide the checkout's rules", () => {
  const project = secluded({
    files: { "docs/HARNESS.md": "# Our test harness" },
    rules: { pip: "when: { run: pip }" },
  });
  expect(project.cli(["check", "pip list"], { cwd: project.path("docs") }).status).toBe(1);
});

test("an agent may read the status, but is asked about adding and promoting", async () => {
  const project = withHarness(SAMPLE);
  const commands = ["status --harness", "audit --write-status", "add --harness --name x", "promote x", "audit --trust"];
  const verdicts = await Promise.all(
    commands.map(async (each) => (await project.check(`constraints ${each}`)).verdict),
  );
  expect(verdicts).toEqual(["pass", "pass", "ask", "ask", "ask"]);
});
