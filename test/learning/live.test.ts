import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { edit, failed, MISUSE, observationsOf, ok, say, transcript } from "./support.ts";

const governed = () => scratch({ config: "" });

/** Sends the hooks of a session, and returns what the person was told. */
async function live(project, moves, session = randomUUID()) {
  const agent = agentIn(project, { session });
  const answers = [];
  for (const { text, command, path, outcome, output, id = randomUUID() } of moves) {
    const [tool_name, tool_input] = path ? ["Write", { file_path: path, content: "" }] : ["Bash", { command }];
    const call = { tool_name, tool_input, tool_use_id: id };
    if (text) answers.push(await agent.prompt(text));
    else if (outcome === "ok")
      answers.push(await agent.send("PostToolUse", { ...call, tool_response: { stdout: output } }));
    else answers.push(await agent.send("PostToolUseFailure", { ...call, error: `Exit code 1\n${output}` }));
  }
  return [...answers, await agent.stop()].flatMap(({ notice }) => notice ?? []);
}

test("the person hears once of a recurrence, and once of the draft", async () => {
  const project = governed();
  expect(await live(project, MISUSE)).toEqual([]);
  expect(await live(project, MISUSE)).toEqual([expect.stringContaining("a mistake has recurred")]);
  await project.engine.learning.confirm("stat", { all: true });
  expect(await live(project, MISUSE)).toEqual([expect.stringMatching(/CON-\S+ was drafted.*isn't in force/)]);
  expect(await live(project, MISUSE)).toEqual([]);
  expect(await observationsOf(project)).toMatchObject([{ r: 4, c: 2, constraints: [{ state: "draft" }] }]);
});

test("what the hooks saw isn't counted again from the transcript", async () => {
  const project = governed();
  const moves = [...MISUSE, edit("a"), ok("git push"), say("lint fails"), failed("make lint")].map((move, at) => ({
    ...move,
    id: `toolu_${at}`,
  }));
  await live(project, moves, "one");
  project.write({ "../one.jsonl": transcript(moves, { sessionId: "one", cwd: project.root }) });
  expect(await project.engine.learning.learn({ paths: ["../one.jsonl"] })).toMatchObject({ occurrences: 0 });
  expect((await observationsOf(project)).map(({ r, occurrences }) => [r, occurrences[0].fix]).sort()).toEqual([
    [1, MISUSE[1].command],
    [1, "make lint"],
  ]);
});

const AFTER = {
  gemini: (command, output, status) => ({
    hook_event_name: "AfterTool",
    tool_name: "run_shell_command",
    tool_input: { command },
    tool_response: {
      llmContent: `<untrusted_context>\nOutput: ${output}\n${status ? `Exit Code: ${status}\n` : ""}Process Group PGID: 7\n</untrusted_context>`,
    },
  }),
  copilot: (command, output, status) => ({
    timestamp: 1,
    toolName: "bash",
    toolArgs: { command },
    toolResult: {
      resultType: "success",
      textResultForLlm: `${output}\n<shellId: 1 completed with exit code ${status}>`,
    },
  }),
  cursor: (command, output, exitCode) => ({
    hook_event_name: "postToolUse",
    cursor_version: "2.4.0",
    tool_name: "Shell",
    tool_input: { command },
    tool_use_id: randomUUID(),
    tool_output: JSON.stringify({ exitCode, stdout: "", stderr: output }),
  }),
  codex(command, output, exit_code, project) {
    const id = randomUUID();
    const item = { type: "CommandExecution", id, exit_code };
    project.write({
      "../rollout.jsonl": `${JSON.stringify({ type: "event_msg", payload: { type: "item_completed", item } })}\n`,
    });
    return {
      hook_event_name: "PostToolUse",
      transcript_path: project.path("../rollout.jsonl"),
      tool_name: "Bash",
      tool_input: { command },
      tool_use_id: id,
      tool_response: `${output}\n`,
    };
  },
};

test.each(Object.keys(AFTER))("a failure and its fix are read from %s's own payloads", async (host) => {
  const project = governed();
  const session = {
    [{ copilot: "sessionId", cursor: "conversation_id" }[host] ?? "session_id"]: "s",
    cwd: project.root,
  };
  for (const call of [
    ["tool --x", "unknown flag: --x", 2],
    ["tool", "fine", 0],
  ])
    await project.engine.hook(host, JSON.stringify({ ...session, ...AFTER[host](...call, project) }));
  expect(await observationsOf(project)).toMatchObject([
    { occurrences: [{ subject: "tool --x", error: "unknown flag: --x", fix: "tool" }] },
  ]);
});

test("an edited file is named from the project's root, wherever the shell is", async () => {
  const project = scratch({ files: { "web/gen.ts": "" } });
  const moves = [edit(project.path("web/gen.ts")), ok("git restore gen.ts")];
  project.write({ "../one.jsonl": transcript(moves, { cwd: project.path("web") }) });
  await project.engine.learning.learn({ paths: ["../one.jsonl"] });
  expect(await observationsOf(project)).toMatchObject([{ occurrences: [{ subject: "web/gen.ts" }] }]);
});

test("counts that arrive through git are drafted at the next session's start, once", async () => {
  const [mine, theirs] = [governed(), governed()];
  for (const source of ["a", "b", "c"]) await theirs.engine.learning.record("Pushed to main", source);
  const { file } = await theirs.engine.learning.confirm("main", { all: true });
  mine.write({ [file]: theirs.read(file) });
  expect((await agentIn(mine).start()).notice).toContain("was drafted");
  expect((await agentIn(mine).start()).notice).toBeUndefined();
});

test("the history gets no secret, no ordinary prompt, and no file's content", async () => {
  const project = governed();
  const token = `ghp_${"a1B2".repeat(9)}`;
  await live(project, [
    say("Plan the merger"),
    ok("cat plan", "layoffs"),
    say("Don't tell anyone of the merger before Monday"),
    ok("cat notes", "The date is unknown\nlayoffs"),
    ok("cat > plan <<'EOF'\nlayoffs\nEOF"),
    failed("cat plan && false", "Plan\nlayoffs\nin May"),
    failed(`deploy ${token}`, token),
  ]);
  const folder = `${project.home}/.local/state/constraint-engine`;
  const files = readdirSync(folder).filter((name) => name.startsWith("history.db"));
  const stored = files.map((name) => readFileSync(`${folder}/${name}`, "latin1")).join();
  expect([stored.includes("cat plan"), /merger|layoffs|ghp_/.test(stored)]).toEqual([true, false]);
});

test.each([
  ["that was never set up", {}],
  [
    "that has switched detection off",
    { config: "", files: { ".claude/failure-memory.yaml": "detection:\n  auto_detect: false\n" } },
  ],
  ["whose config switches detection off", { config: "learning: { live: false }" }],
])("nothing is learned in a project %s", async (_, setup) => {
  const project = scratch(setup);
  await live(project, MISUSE);
  expect(await observationsOf(project)).toEqual([]);
});

test("the config's setting for live detection wins over failure-memory's", async () => {
  const files = { ".claude/failure-memory.yaml": "detection:\n  auto_detect: false\n" };
  const project = scratch({ config: "learning: { live: true }", files });
  await live(project, MISUSE);
  expect(await observationsOf(project)).toHaveLength(1);
});
