import { stops } from "../../core/verdict/verdict.ts";
import * as claude from "../claude/protocol.ts";
import type { Host, Moment } from "../host.ts";
import { type Fields, fieldsOf, lookUp, numberIn, optional, required, unpacked } from "../payload.ts";
import { briefed, outcomeOfStatus } from "../tools.ts";
import { lastRecord } from "../transcript-tail.ts";
import { callOf, isMcp } from "./tools.ts";

export const EVENTS: Record<string, Moment> = {
  preToolUse: "before",
  beforeMCPExecution: "before",
  postToolUse: "after",
  postToolUseFailure: "after",
  beforeSubmitPrompt: "prompt",
  sessionStart: "start",
  preCompact: "compaction",
  stop: "finish",
};

/** `preToolUse` covers these, so `init` leaves them out, but a hook that is set up by hand may use them. */
const NARROW_EVENTS: Record<string, Moment> = { beforeShellExecution: "before", beforeReadFile: "before" };

const rootOf = ({ workspace_roots: roots }: Fields) => optional({ root: [roots].flat()[0] }, "root");

const taskOf = (payload: Fields) => fieldsOf(unpacked(payload.tool_input));

export const cursor: Host = {
  name: "cursor",
  title: "Cursor",
  usesPowerShell: () => true,
  // `preToolUse` doesn't enforce an `ask`.
  can: { ask: false, warnBefore: false, tell: false, recallAt: "after" },
  // `permission` may be left out, and `allow` could skip its own prompt.
  needsReply: true,
  variables: { agent: ["CURSOR_AGENT"], project: "CURSOR_PROJECT_DIR" },
  borrows: {
    from: "claude",
    isSender: (payload) => payload.cursor_version !== undefined || payload.conversation_id !== undefined,
  },
  guarded: [{ files: [".cursor/hooks.json"] }],
  momentOf(payload) {
    const event = optional(payload, "hook_event_name");
    const moment = lookUp(EVENTS, event) ?? lookUp(NARROW_EVENTS, event) ?? claude.momentOf(payload);
    if (payload.failure_type === "permission_denied") return undefined;
    // A turn that the person stopped isn't sent back to work.
    return moment === "finish" && (payload.status ?? "completed") !== "completed" ? undefined : moment;
  },
  callerOf: (payload) => ({
    cwd: optional(payload, "cwd") ?? rootOf(payload),
    session:
      optional(payload, "parent_conversation_id") ??
      optional(payload, "conversation_id") ??
      optional(payload, "session_id"),
    agent: optional(payload, "subagent_type"),
    // An MCP call comes as two events, and only one of them has its id.
    callId: isMcp(payload) ? undefined : optional(payload, "tool_use_id"),
    route: optional(payload, "hook_event_name"),
  }),
  projectOf: (payload) => ([payload.workspace_roots].flat().length === 1 ? rootOf(payload) : undefined),
  promptOf: (payload) => (optional(payload, "parent_conversation_id") ? undefined : required(payload, "prompt")),
  closingMessageOf(payload) {
    const { role, message } = lastRecord(optional(payload, "transcript_path"), (record) => "role" in record);
    const texts = [fieldsOf(message).content].flat().flatMap((part) => optional(fieldsOf(part), "text") ?? []);
    return role === "assistant" ? texts.join("\n") : undefined;
  },
  delegateOf: (payload) => (payload.tool_name === "Task" ? optional(taskOf(payload), "subagent_type") : undefined),
  toolOf: callOf,
  endOf(payload, action) {
    const durationMs = numberIn(payload, "duration");
    if (/Failure$/.test(optional(payload, "hook_event_name") ?? ""))
      return { outcome: payload.is_interrupt === true ? "unknown" : "failed", durationMs };
    const { exitCode } = fieldsOf(unpacked(payload.tool_output));
    if (action.kind !== "shell") return { outcome: "ok", durationMs };
    return { outcome: action.background ? "background" : outcomeOfStatus(exitCode), durationMs };
  },
  reply({ verdict, reason, briefing }, moment, payload) {
    if (moment === "before" && briefing) return { updated_input: briefed(taskOf(payload), briefing) };
    if (!stops(verdict)) return moment === "start" || moment === "after" ? { additional_context: reason } : {};
    if (moment === "finish") return { followup_message: reason };
    return moment === "prompt"
      ? { continue: false, user_message: reason }
      : { permission: "deny", user_message: reason, agent_message: reason };
  },
};
