import type { Caller } from "../../core/action.ts";
import { stops } from "../../core/decide.ts";
import { hookCommand } from "../hook-command.ts";
import type { Answer, HookEvent, Host } from "../host.ts";
import { type Fields, optional, required } from "../payload.ts";
import { actionOf } from "./tools.ts";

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
  if (name === "UserPromptSubmit") {
    const text = required(payload, "prompt");
    // A background task's result also arrives as a prompt.
    return text.startsWith("<task-notification>")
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
    durationMs: typeof payload.duration_ms === "number" ? payload.duration_ms : undefined,
  };
}

/** A pass says nothing: `allow` would switch off the host's own permission prompt. */
function reply({ verdict, reason, notice }: Answer, event?: HookEvent): string {
  const isPrompt = event?.kind === "before" && event.action.kind === "prompt";
  const hookEventName = isPrompt ? "UserPromptSubmit" : event?.kind === "start" ? "SessionStart" : "PreToolUse";
  const output: Fields = { systemMessage: notice };
  if (stops(verdict) && isPrompt) Object.assign(output, { decision: "block", reason });
  else if (stops(verdict))
    output.hookSpecificOutput = { hookEventName, permissionDecision: verdict, permissionDecisionReason: reason };
  else if (reason) output.hookSpecificOutput = { hookEventName, additionalContext: reason };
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
      PostToolUse: { matcher: "Bash", hooks },
      PostToolUseFailure: { matcher: "Bash", hooks },
      UserPromptSubmit: { hooks },
      SessionStart: { hooks },
    },
  },
};
