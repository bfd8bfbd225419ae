import { randomUUID } from "node:crypto";
import { tracesOf } from "../../src/features/learning/detect/trace.ts";
import { Watcher } from "../../src/features/learning/detect/watcher.ts";
import { analyse } from "../../src/features/learning/findings.ts";

const CWD = "/home/ada/shop";
const REJECTION = "The user doesn't want to proceed with this tool use.";

export const ok = (command, output = "") => ({ command, output, outcome: "ok" });
export const failed = (command, output = "", exitCode = 1) => ({ command, output, exitCode, outcome: "failed" });
export const rejected = (command, output = undefined) => ({ command, output, outcome: "rejected" });
export const edit = (path, outcome = "ok", output = undefined) => ({ path, outcome, output });
export const say = (text) => ({ text });

/** What is found in one session, as `signal subject`, with the fix after an arrow. */
export function found(moves, keep = (trace) => trace) {
  const watcher = new Watcher(analyse);
  for (const [time, { text, command, path, ...ending }] of moves.entries()) {
    const action = path ? { kind: "edit", path, replacements: [] } : { kind: "shell", command };
    const step = text === undefined ? { kind: "call", action, ...ending } : { kind: "prompt", text };
    for (const trace of tracesOf({ id: `${time}`, session: "one", cwd: CWD, time, ...step }, CWD))
      watcher.see(keep(trace));
  }
  watcher.endTurn();
  return watcher.findings.map(({ signal, subject, fix }) => `${signal} ${subject}${fix ? ` -> ${fix}` : ""}`);
}

/** A Claude Code transcript of these moves. */
export function transcript(moves, { sessionId = randomUUID(), cwd = CWD, time = Date.UTC(2026, 1, 10) } = {}) {
  const line = (type, content) => {
    const timestamp = new Date(time++).toISOString();
    return `${JSON.stringify({ type, uuid: randomUUID(), sessionId, cwd, timestamp, message: { content } })}\n`;
  };
  const lines = moves.map(({ text, command, path, outcome, output, exitCode, id = `toolu_${randomUUID()}` }) => {
    if (text !== undefined) return line("user", text);
    const [name, input] = path
      ? ["Edit", { file_path: path, old_string: "a", new_string: "b" }]
      : ["Bash", { command }];
    const content = {
      ok: output,
      failed: `Exit code ${exitCode}\n${output}`,
      rejected: output ? `${REJECTION} To tell you how to proceed, the user said:\n${output}` : REJECTION,
    }[outcome];
    const result = { type: "tool_result", tool_use_id: id, content, is_error: outcome !== "ok" };
    return line("assistant", [{ type: "tool_use", id, name, input }]) + line("user", [result]);
  });
  return lines.join("");
}

export const MISUSE = [failed("gh pr diff 7 --stat", "unknown flag: --stat"), ok("gh pr diff 7 --name-only")];

/** Has the project learn from a session for each list of moves. */
export function learn(project, ...sessions) {
  for (const moves of sessions) project.write({ [`../past/${randomUUID()}.jsonl`]: transcript(moves) });
  return project.engine.learning.learn({ paths: ["../past"] });
}

export const observationsOf = async (project) => (await project.engine.learning.list()).observations;
