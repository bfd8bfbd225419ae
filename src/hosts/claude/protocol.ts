import type { Caller } from "../../core/action.ts";
import { stops } from "../../core/verdict/verdict.ts";
import type { Answer, Moment } from "../host.ts";
import { type Fields, lookUp, optional, required } from "../payload.ts";

// The parts of Claude Code's hook protocol that other hosts have adopted.

export const EVENTS = {
  PreToolUse: "before",
  // A skill's inline commands fire this instead of PreToolUse.
  PreSkillShellCommand: "before",
  PostToolUse: "after",
  PostToolUseFailure: "after",
  UserPromptSubmit: "prompt",
  SessionStart: "start",
  SubagentStart: "task",
  Stop: "finish",
} satisfies Record<string, Moment>;

const eventIn = (payload: Fields) => optional(payload, "hook_event_name") ?? "PreToolUse";

export function momentOf(payload: Fields): Moment | undefined {
  return lookUp<Moment>(EVENTS, eventIn(payload));
}

export function callerOf(payload: Fields): Partial<Caller> {
  return {
    cwd: optional(payload, "cwd"),
    session: optional(payload, "session_id"),
    agent: optional(payload, "agent_type"),
    callId: optional(payload, "tool_use_id"),
  };
}

export function resumes(payload: Fields): boolean {
  return payload.source === "resume";
}

/** A sub-agent's task also arrives as a prompt. */
export function promptOf(payload: Fields): string | undefined {
  return optional(payload, "agent_id") ? undefined : required(payload, "prompt");
}

export function closingMessageOf(payload: Fields): string | undefined {
  return optional(payload, "last_assistant_message");
}

export function reply({ verdict, reason, notice }: Answer, moment: Moment, payload: Fields): Fields {
  const own = momentOf(payload) === moment ? eventIn(payload) : undefined;
  const hookEventName = own ?? Object.entries(EVENTS).find(([, each]) => each === moment)?.[0];
  if (stops(verdict) && moment !== "before") return { systemMessage: notice, decision: "block", reason };
  const specific = stops(verdict)
    ? { permissionDecision: verdict, permissionDecisionReason: reason }
    : reason && { additionalContext: reason };
  return { systemMessage: notice, hookSpecificOutput: specific ? { hookEventName, ...specific } : undefined };
}
