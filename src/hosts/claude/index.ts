import type { Caller } from "../../core/action.ts";
import { stops } from "../../core/decide.ts";
import { hookCommand } from "../hook-command.ts";
import type { Answer, HookEvent, Host, Outcome } from "../host.ts";
import { type Fields, fieldsOf, optional, required } from "../payload.ts";
import { actionOf } from "./tools.ts";

/** PostToolUse also fires when a command goes to the background, and for statuses that the host finds normal. */
function outcomeOf(event: string, payload: Fields): Outcome {
  const response = fieldsOf(payload.tool_response);
  if (event === "PostToolUseFailure") return payload.is_interrupt === true ? "unknown" : "failed";
  if (response.backgroundTaskId !== undefined || payload.tool_name === "Monitor") return "background";
  return response.interrupted === true ||
    response.returnCodeInterpretation !== undefined ||
    response.exitMeaning !== undefined
    ? "unknown"
    : "ok";
}

function parse(payload: Fields, cwd: string): HookEvent {
  const caller: Caller = {
    host: "claude",
    cwd: optional(payload, "cwd") ?? cwd,
    session: optional(payload, "session_id"),
    agent: optional(payload, "agent_type"),
    callId: optional(payload, "tool_use_id"),
  };
  const name = optional(payload, "hook_event_name") ?? "PreToolUse";
  if (name === "SessionStart") return { kind: "start", caller };
  if (name === "Stop") return { kind: "before", caller, action: { kind: "finish" } };
  if (name === "UserPromptSubmit") {
    const text = required(payload, "prompt");
    // A background task's result and a sub-agent's task also arrive as prompts.
    return text.startsWith("<task-notification>") || optional(payload, "agent_id")
      ? { kind: "other", caller }
      : { kind: "before", caller, action: { kind: "prompt", text } };
  }
  if (!/^(PreToolUse|PostToolUse(Failure)?)$/.test(name)) return { kind: "other", caller };
  caller.tool = { name: required(payload, "tool_name"), input: payload.tool_input };
  const action = actionOf(caller.tool.name, payload.tool_input);
  if (name === "PreToolUse") return { kind: "before", caller, action };
  return {
    kind: "after",
    caller,
    action,
    outcome: outcomeOf(name, payload),
    durationMs: typeof payload.duration_ms === "number" ? payload.duration_ms : undefined,
  };
}

/** A pass says nothing: `allow` would switch off the host's own permission prompt. */
function reply({ verdict, reason, notice }: Answer, event?: HookEvent): string {
  const about = event?.kind === "before" ? event.action.kind : event?.kind;
  const hookEventName = about === "prompt" ? "UserPromptSubmit" : about === "start" ? "SessionStart" : "PreToolUse";
  const output: Fields = { systemMessage: notice };
  if (stops(verdict) && (about === "prompt" || about === "finish"))
    Object.assign(output, { decision: "block", reason });
  else if (stops(verdict))
    output.hookSpecificOutput = { hookEventName, permissionDecision: verdict, permissionDecisionReason: reason };
  else if (reason && about !== "finish") output.hookSpecificOutput = { hookEventName, additionalContext: reason };
  const text = JSON.stringify(output);
  return text === "{}" ? "" : text;
}

const hooks = [{ type: "command", command: hookCommand("claude", "CLAUDE_PROJECT_DIR"), timeout: 30 }];

export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  parse,
  reply,
  settings: {
    file: ".claude/settings.json",
    events: {
      PreToolUse: { hooks },
      PostToolUse: { hooks },
      PostToolUseFailure: { hooks },
      UserPromptSubmit: { hooks },
      SessionStart: { hooks },
      Stop: { hooks },
    },
    guarded: {
      files: [".claude/settings.json", ".claude/settings.local.json"],
      keys: ["hooks", "disableAllHooks", "allowManagedHooksOnly", "env", "enabledPlugins"],
    },
    skills: ".claude/skills",
  },
};
