import fc from "fast-check";
import { expect, test } from "vitest";
import { readSteps } from "../../src/project/transcripts.ts";
import { scratch } from "../support/scratch.ts";
import { edit, failed, MISUSE, observationsOf, ok, rejected, say, transcript } from "./support.ts";

const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

async function read(project, text) {
  project.write({ "../one.jsonl": text });
  const [steps, tally] = [[], { skipped: 0 }];
  for await (const batch of readSteps(project.path("../one.jsonl"), tally)) steps.push(...batch);
  const shown = ({ text, action, outcome, output }) => text ?? [action.command ?? action.kind, outcome, output];
  return { steps: steps.map(shown), ...tally };
}

const codex = (cwd, ...items) =>
  jsonl([
    { type: "session_meta", payload: { id: "codex-1", cwd } },
    ...items.map((payload) => ({ type: payload.item ? "event_msg" : "response_item", payload })),
  ]);
const call = (call_id, name, input) => ({ type: "function_call", call_id, name, arguments: JSON.stringify(input) });
const result = (call_id, output) => ({ type: "function_call_output", call_id, output });
const execution = (id, command, exit_code, aggregated_output) => ({
  type: "item_completed",
  item: { type: "CommandExecution", id, command: ["bash", "-lc", command], exit_code, aggregated_output },
});

function gemini(...calls) {
  const message = ([command, status, response], id) => ({
    id: `m${id}`,
    type: "gemini",
    content: "",
    toolCalls: [
      {
        id: `c${id}`,
        name: "run_shell_command",
        args: { command },
        status,
        result: [{ functionResponse: { response } }],
      },
    ],
  });
  return jsonl([
    { sessionId: "gemini-1", projectHash: "0" },
    { id: "p", type: "user", content: [{ text: "Go" }] },
    { $set: {} },
    ...calls.flatMap((each, id) => [message([each[0], "scheduled"], id), message(each, id), message(each, id)]),
  ]);
}
const printed = (text, code) => ({
  output: `Output: ${text}\n${code ? `Exit Code: ${code}\n` : ""}Process Group PGID: 9`,
});

test("reads Claude Code's prompts and calls, but not what it writes in the person's name", async () => {
  const moves = [
    say("Go"),
    say("<command-name>/exit</command-name>"),
    ok("ls", "a"),
    failed("x", "no"),
    rejected("y", "why"),
    edit("a"),
  ];
  expect((await read(scratch(), transcript(moves))).steps).toEqual([
    "Go",
    ["ls", "ok", "a"],
    ["x", "failed", "no"],
    ["y", "rejected", "why"],
    ["edit", "ok", undefined],
  ]);
});

test("reads each of Codex's commands once, with the status of a long one", async () => {
  const text = codex(
    "/p",
    { type: "message", role: "user", content: [{ text: "<environment_context>" }, { text: "Go" }] },
    call("1", "exec_command", { cmd: "a" }),
    execution("1", "a", 0, "done"),
    result("1", "Process exited with code 0\nOutput:\ndone"),
    call("2", "exec_command", { cmd: "b" }),
    result("2", "Process running with session ID 5\nOutput:\n"),
    call("3", "write_stdin", { session_id: 5 }),
    result("3", "Process exited with code 2\nOutput:\nbad"),
    call("4", "shell", { command: ["echo", "a b"] }),
    result("4", "Command blocked by PreToolUse hook: no"),
  );
  expect((await read(scratch(), text)).steps).toEqual([
    "Go",
    ["a", "ok", "done"],
    ["b", "failed", "bad"],
    ["echo 'a b'", "blocked", "Command blocked by PreToolUse hook: no"],
  ]);
});

test("reads Gemini's rewritten messages once", async () => {
  const text = gemini(
    ["a", "success", printed("fine")],
    ["b", "success", printed("bad", 1)],
    ["c", "error", { error: "Tool execution blocked: no" }],
  );
  expect(await read(scratch(), text)).toEqual({
    steps: ["Go", ["a", "ok", "fine"], ["b", "failed", "bad"], ["c", "blocked", "Tool execution blocked: no"]],
    skipped: 0,
  });
});

test("a BOM, CRLF, blank lines and lines that span reads change nothing; bad lines are counted", async () => {
  const long = `echo ${"é".repeat(200_000)}`;
  const text = `\ufeff${transcript([ok(long), ok("ls")]).replaceAll("\n", "\r\n\r\n")}{"type":"novel"}\n[1]\n{"type":"us`;
  expect(await read(scratch(), text)).toEqual({
    steps: [
      [long, "ok", undefined],
      ["ls", "ok", undefined],
    ],
    skipped: 3,
  });
});

test("no value in any field of a line stops the reading", async () => {
  const project = scratch();
  const text =
    transcript(MISUSE) +
    codex("/p", call("1", "shell", { cmd: "a" }), execution("1", "a", 0, "")) +
    gemini(["a", "success", printed("")]);
  const spoil = (line, at, value) => JSON.stringify(JSON.parse(line), (key, own) => (key && at-- === 0 ? value : own));
  const spoilt = fc.tuple(fc.constantFrom(...text.trim().split("\n")), fc.nat(16), fc.jsonValue({ maxDepth: 1 }));
  const reads = async (args) => expect((await read(project, spoil(...args))).skipped).toBeLessThan(2);
  await fc.assert(
    fc.asyncProperty(spoilt, async (args) => void (await reads(args))),
    { seed: 7, numRuns: 300 },
  );
});

test("by default it learns from this project's sessions on each host, in its worktrees too", async () => {
  const project = scratch();
  const [tree, sibling] = [project.path("../tree"), `${project.root}-2`];
  project.git("worktree", "add", tree);
  const claude = (cwd) => ({
    [`../home/.claude/projects/${cwd.replace(/[^a-z\d]/gi, "-")}/s.jsonl`]: transcript(MISUSE, { cwd }),
  });
  const wrong = execution("1", "gh pr diff --stat", 1, "unknown flag: --stat");
  project.write({
    ...claude(project.root),
    ...claude(tree),
    ...claude(sibling),
    "../home/.codex/sessions/2026/02/10/a.jsonl": codex(project.root, wrong),
    "../home/.codex/sessions/2026/02/10/b.jsonl": codex(sibling, wrong),
    "../home/.gemini/tmp/project/.project_root": project.root,
    "../home/.gemini/tmp/project/chats/a.jsonl": gemini([
      "gh pr diff --stat",
      "success",
      printed("unknown flag: --stat", 1),
    ]),
  });
  expect(await project.engine.learning.learn()).toMatchObject({ transcripts: 4, skipped: 0 });
  expect(await observationsOf(project)).toMatchObject([{ r: 4, sources: 4 }]);
});

test("a path that doesn't exist is refused, and a file that is no transcript is named", async () => {
  const project = scratch({ files: { "notes.txt": "hello\n" } });
  expect(project.cli(["learn", "gone"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("gone doesn't exist"),
  });
  expect(project.cli(["learn", "notes.txt"]).stderr).toMatch(/notes.txt: it has no step/);
});
