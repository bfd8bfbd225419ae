import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { collect, DIST, ruleText } from "../support/scratch.ts";
import { joinedToMock } from "./support.ts";

async function under(front, contents = {}) {
  const { hub, project } = await joinedToMock(contents);
  hub.rules = [{ id: "org", text: ruleText({ severity: "critical", ...front }, "The organisation's") }];
  await project.engine.team.sync();
  return { hub, project, agent: agentIn(project) };
}

test.each(["src/a.ts", "src/workers/a.ts", "src/active/a.ts"])(
  "`directory: src` hides no edit of %s from evidence, and a draft still voids none",
  async (file) => {
    const { project, agent } = await under(
      { when: { run: "git commit" }, require: { ran: "npm test" } },
      { config: "directory: src", files: { [file]: "1" } },
    );
    await agent.pretend("npm test");
    project.write({ "src/draft/idea.md": "# An idea" });
    expect(await project.violated("git commit -am fix")).toEqual([]);
    project.write({ [file]: "2" });
    expect(await project.violated("git commit -am fix")).toEqual(["org"]);
  },
);

test("`directory:` hides no file from `changed`", async () => {
  const { project } = await under(
    { when: { run: "git commit", changed: "db/**" } },
    { config: "directory: db", files: { "db/a.sql": "1" } },
  );
  project.write({ "db/a.sql": "2" });
  expect(await project.violated("git commit -am fix")).toEqual(["org"]);
});

test.each([".", "..", "src"])("`directory: %s` hides no file from an audit", async (directory) => {
  const { project } = await under({ when: { write: "src/**", text: "eval" } }, { config: `directory: ${directory}` });
  project.write({ "src/a.ts": "eval(x)\n" });
  project.git("add", "--all");
  expect((await project.spawn(["audit"])).stdout).toContain("The organisation's — FAIL");
});

test("a milder rule of the same id doesn't take its place in the record, and a copy counts once", async () => {
  const when = { run: "deploy" };
  const { hub, project, agent } = await under({ when }, { rules: { org: { when, response: "log" } } });
  expect((await agent.attempt("deploy")).verdict).toBe("deny");
  project.rule("org", { severity: "critical", when }, "The organisation's");
  await agent.attempt("deploy");
  await project.engine.team.sync();
  expect(hub.events.map(({ data }) => `${data.severity} ${data.response}`)).toEqual([
    "important log",
    "critical deny",
    "critical deny",
  ]);
});

test("it holds for a call made elsewhere, though the repository has no rules of its own", async () => {
  const { project } = await under({ when: { run: "deploy" } });
  const call = { tool_name: "Bash", tool_input: { command: "deploy" }, tool_use_id: "1" };
  const input = JSON.stringify({ session_id: "s", cwd: project.home, hook_event_name: "PreToolUse", ...call });
  const { stdout } = await collect([`${DIST}/constraints-hook`, "codex"], {
    cwd: project.root,
    env: project.env,
    input,
  });
  expect(stdout).toContain("Blocked by rule org");
});
