import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";

/** A stand-in for Claude Code that sends a project's engine the payloads that the real client sends. */
export function agentIn(project, { session = randomUUID(), cwd = project.root, ...envelope } = {}) {
  async function send(hook_event_name, fields = {}) {
    const payload = { session_id: session, cwd, hook_event_name, ...envelope, ...fields };
    const text = await project.engine.hook("claude", JSON.stringify(payload));
    const reply = text ? JSON.parse(text) : {};
    const output = reply.hookSpecificOutput ?? {};
    return {
      verdict: output.permissionDecision ?? (reply.decision === "block" ? "block" : "pass"),
      reason: output.permissionDecisionReason ?? reply.reason,
      context: output.additionalContext,
      notice: reply.systemMessage,
    };
  }

  /** `perform` carries out the call unless it is stopped, and returns whether it succeeded. */
  async function call(tool_name, tool_input, { perform = () => true, approve = false, response = {} } = {}) {
    const fields = { tool_name, tool_input, tool_use_id: randomUUID() };
    const answer = await send("PreToolUse", fields);
    if (answer.verdict === "deny" || (answer.verdict === "ask" && !approve)) return answer;
    if (perform()) await send("PostToolUse", { ...fields, tool_response: response, duration_ms: 5 });
    else await send("PostToolUseFailure", { ...fields, error: "Exit code 1", duration_ms: 5 });
    return answer;
  }

  return {
    session,
    send,
    call,
    start: (source = "startup") => send("SessionStart", { source }),
    prompt: (prompt) => send("UserPromptSubmit", { prompt }),
    stop: () => send("Stop"),
    /** Only asks: nothing is run, and no after-event follows. */
    attempt: (command) => send("PreToolUse", { tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() }),
    /** Pretends that the command ran and succeeded. */
    pretend: (command, options = {}) => call("Bash", { command }, options),
    /** Really runs the command, in the scratch project. */
    run(command, { input = {}, ...options } = {}) {
      const identity = {
        GIT_AUTHOR_NAME: "Test",
        GIT_AUTHOR_EMAIL: "test@example.com",
        GIT_COMMITTER_NAME: "Test",
        GIT_COMMITTER_EMAIL: "test@example.com",
      };
      const env = { ...project.env, ...identity, PATH: `${project.top}/bin:${project.env.PATH}` };
      const perform = () => spawnSync("bash", ["-c", command], { cwd, env, stdio: "ignore" }).status === 0;
      return call("Bash", { command, ...input }, { perform, ...options });
    },
    write: (path, content) =>
      call(
        "Write",
        { file_path: project.path(path), content },
        { perform: () => project.write({ [path]: content }) ?? true },
      ),
  };
}
