import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { pluginCommand } from "../../src/hosts/plugin-client.ts";
import { FORBIDDEN_COMMAND } from "../rules/project.ts";
import type { FullProject } from "../setup/full-project.ts";
import { bash } from "../setup/payload.ts";
import type { Argv } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";
import { medians, type Timings } from "./timings.ts";

const ROUNDS = 14;

/** Every hook event, as Claude Code sends it, and a tool call as the two plugins pass it on. The daemon is up. */
export function timeEvents(project: FullProject): Timings {
  const cwd = project.project;
  const write = {
    tool_name: "Write",
    tool_input: { file_path: join(cwd, "src/new.ts"), content: "export const a = 1;\n" },
  };
  const claude =
    (hook_event_name: string, fields: object = {}) =>
    () => ({ session_id: "sweep", cwd, hook_event_name, tool_use_id: randomUUID(), ...fields });
  const events: Record<string, [payload: () => object, route?: string]> = {
    "session start": [() => ({ ...claude("SessionStart")(), session_id: randomUUID() })],
    prompt: [claude("UserPromptSubmit", { prompt: "Please look at topic 3" })],
    "before a command": [claude("PreToolUse", bash("ls -la src | head"))],
    "before a forbidden command": [claude("PreToolUse", bash(FORBIDDEN_COMMAND))],
    "before a write": [claude("PreToolUse", write)],
    "after a command": [
      claude("PostToolUse", { ...bash("ls -la src | head"), tool_response: { stdout: "a" }, duration_ms: 5 }),
    ],
    "after a failure": [
      claude("PostToolUseFailure", {
        ...bash("ls --colour"),
        error: "Exit code 2\nls: unrecognized option '--colour'",
      }),
    ],
    "sub-agent start": [claude("SubagentStart", { agent_type: "reviewer" })],
    finish: [claude("Stop")],
    "before a command, for OpenCode": [
      () => ({
        hook_event_name: "tool.execute.before",
        cwd,
        input: { tool: "bash", sessionID: "sweep", callID: randomUUID() },
        output: { args: { command: "ls -la src" } },
      }),
      "opencode:project",
    ],
    "before a command, for OpenClaw": [
      () => ({
        hook_event_name: "before_tool_call",
        cwd,
        event: { toolName: "exec", params: { command: "ls -la src" }, toolCallId: randomUUID() },
        context: { sessionKey: "sweep" },
      }),
      "openclaw",
    ],
  };
  const each = <Value>(make: (event: (typeof events)[string]) => Value) =>
    Object.fromEntries(Object.entries(events).map(([name, event]) => [name, make(event)]));
  const subjects = each(([, route]): Argv => ["sh", "-c", route ? pluginCommand(route) : project.hookCommand]);
  const inputs = each(([payload]) => Array.from({ length: ROUNDS }, () => JSON.stringify(payload())));
  return medians(
    timeInterleaved(project, subjects, Array<string>(ROUNDS).fill(""), 3, inputs),
    (name) => `Hook: ${name}`,
  );
}
