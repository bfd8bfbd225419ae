import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const BASE = "def run():\n    pass\n";
const AGENTS = "def run():\n    return compute(1)\n";
const PERSONS = "# worked out by hand\n";
const DISCARDS = ["git restore a.py", "git checkout -- a.py", "git checkout .", "git reset --hard"];

function start() {
  const project = scratch({ files: { "a.py": BASE } });
  return { project, agent: agentIn(project) };
}

async function verdictsOf(agent, commands) {
  const verdicts = new Set();
  for (const command of commands) verdicts.add((await agent.attempt(command)).verdict);
  return [...verdicts];
}

test.each([
  ["person", "ask"],
  ["agent", "pass"],
])("a file of the %s's is still theirs after the agent has deleted it and undone that", async (author, verdict) => {
  const { project, agent } = start();
  if (author === "agent") await agent.write("notes.md", PERSONS);
  else project.write({ "notes.md": PERSONS });
  const around = async (command, perform) => {
    const fields = { tool_name: "Bash", tool_input: { command }, tool_use_id: command };
    await agent.send("PreToolUse", fields);
    await perform();
    await agent.send("PostToolUse", { ...fields, tool_response: {} });
  };
  await around("./tidy", () => rmSync(project.path("notes.md")));
  await around("constraints undo", () => project.engine.changes.undo());
  expect(await verdictsOf(agent, ["rm notes.md", "echo done > notes.md"])).toEqual([verdict]);
});

describe("discarding changes", () => {
  test("passes if only agents made them, with any tool and in any session", async () => {
    const { project, agent } = start();
    await agent.write("a.py", AGENTS);
    await agent.run("sed -i s/1/2/ a.py");
    await agent.run("git add a.py");
    await agent.run(`node -e "require('fs').appendFileSync('a' + '.py', 'more = 1')"`);
    expect(await verdictsOf(agentIn(project), DISCARDS)).toEqual(["pass"]);
  });

  test.each([
    ["added a line", AGENTS + PERSONS],
    ["only deleted a line", "def run():\n"],
  ])("asks once the person has %s", async (_, text) => {
    const { project, agent } = start();
    await agent.write("a.py", AGENTS);
    project.write({ "a.py": text });
    expect(await verdictsOf(agent, DISCARDS)).toEqual(["ask"]);
    await agent.run("echo more = 1 >> a.py");
    expect(await verdictsOf(agent, DISCARDS)).toEqual(["ask"]);
  });

  test("asks only where it reaches what the person staged", async () => {
    const { project, agent } = start();
    project.write({ "a.py": BASE + PERSONS });
    project.git("add", "a.py");
    await agent.run("echo more = 1 >> a.py");
    expect(await verdictsOf(agent, ["git restore a.py"])).toEqual(["pass"]);
    expect(await verdictsOf(agent, ["git reset --hard", "git checkout HEAD -- a.py"])).toEqual(["ask"]);
  });
});

describe("overwriting or deleting a file", () => {
  const DESTROY = ["echo done > draft.md", "rm draft.md"];

  test("passes if an earlier session made it, also after a move", async () => {
    const { project, agent } = start();
    await agent.write("first.md", AGENTS);
    await agent.run("mv first.md draft.md");
    expect(await verdictsOf(agentIn(project), DESTROY)).toEqual(["pass"]);
  });

  test("asks if the agent only moved the person's file", async () => {
    const { project, agent } = start();
    project.write({ "first.md": PERSONS });
    await agent.run("mv first.md draft.md");
    expect(await verdictsOf(agentIn(project), DESTROY)).toEqual(["ask"]);
  });

  test("asks once the person has added to the agent's file, but not if it was only formatted", async () => {
    const { project, agent } = start();
    await agent.write("draft.md", AGENTS);
    project.write({ "draft.md": AGENTS.replace("    ", "\t") });
    expect(await verdictsOf(agent, DESTROY)).toEqual(["pass"]);
    project.write({ "draft.md": AGENTS + PERSONS });
    expect(await verdictsOf(agent, DESTROY)).toEqual(["ask"]);
  });

  test("counts only the person's lines in a file that both wrote", async () => {
    const { project, agent } = start();
    project.write({ "draft.md": PERSONS });
    const lines = "alpha one\nbeta two\ngamma three\n";
    await agent.write("draft.md", PERSONS + lines);
    expect((await agent.write("draft.md", lines)).verdict).toBe("ask");
    expect((await agent.write("draft.md", `${PERSONS}other\n`)).verdict).toBe("pass");
  });
});

test("a file that the person makes just before an agent's command is theirs, and the command's output isn't", async () => {
  const { project, agent } = start();
  await agent.run("ls");
  project.write({ "notes.md": PERSONS });
  // File times are coarse, so the command must start in a later tick.
  await setTimeout(40);
  await agent.run(`node -e "require('fs').writeFileSync('ou' + 't.md', 'x')"`);
  expect(await verdictsOf(agent, ["rm notes.md"])).toEqual(["ask"]);
  expect(await verdictsOf(agent, ["rm out.md"])).toEqual(["pass"]);
});
