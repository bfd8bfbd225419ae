import type { Action } from "../../core/action.ts";
import type { Host, Moment } from "../host.ts";
import { splitMcpName } from "../mcp.ts";
import { type Fields, fieldsOf, lookUp, numberIn, optional, required, unpacked } from "../payload.ts";
import { pluginReply } from "../plugin-protocol.ts";
import { anyOf, outcomeOfStatus, patch, shell, singleQuoted, type Tools, toolCall, withPaths } from "../tools.ts";
import { asOpenClawReads } from "./paths.ts";
import { typedText } from "./prompt.ts";

// A payload is a plugin hook's name and its two arguments, `event` and `context`, with the workspace as `cwd`.

const EVENTS: Record<string, Moment> = {
  before_tool_call: "before",
  after_tool_call: "after",
  before_prompt_build: "prompt",
  session_start: "start",
  before_agent_finalize: "finish",
};

const pathIn = (input: Fields) => anyOf(input, "path", "file_path");

/** The variables that a call sets are a part of its command. */
function command(input: Fields): Action {
  const action = shell(input, input.background === true);
  const exports = Object.entries(fieldsOf(input.env))
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => `export ${name}=${singleQuoted(String(value))}; `);
  return { ...action, command: exports.join("") + action.command };
}

function edit(input: Fields): Action {
  const edits = [unpacked(input.edits) ?? input].flat().map(fieldsOf);
  const replacements = edits.map((each) => ({
    old: anyOf(each, "oldText", "old_string"),
    new: anyOf(each, "newText", "new_string"),
  }));
  return { kind: "edit", path: pathIn(input), replacements };
}

const TOOLS: Tools = {
  exec: command,
  bash: command,
  write: (input) => ({ kind: "write", path: pathIn(input), content: required(input, "content") }),
  edit,
  apply_patch: (input) => patch(anyOf(input, "input", "patch", "command")),
  read: (input) => ({ kind: "read", path: pathIn(input) }),
  memory_get: (input) => ({ kind: "read", path: pathIn(input) }),
};

const isSubAgent = (context: Fields) => /(^|:)subagent:/.test(optional(context, "sessionKey") ?? "");

/** A call that was malformed, blocked or not approved gets an after-event too. */
function neverRan(event: Fields): boolean {
  const { status } = fieldsOf(fieldsOf(event.result).details);
  return (
    status === "blocked" ||
    /^(Plugin approval|Approval|Denied by user|Validation failed for tool)/.test(optional(event, "error") ?? "")
  );
}

export const openclaw: Host = {
  name: "openclaw",
  title: "OpenClaw",
  // Our plugin keeps a warning, and adds it to the call's result.
  can: { ask: true, warnBefore: true, tell: false, recallAt: "prompt" },
  variables: {
    agent: ["OPENCLAW_SHELL"],
    moved: { OPENCLAW_HOME: "", OPENCLAW_STATE_DIR: ".openclaw", OPENCLAW_CONFIG_PATH: ".openclaw/openclaw.json" },
  },
  guarded: [
    { files: ["~/.openclaw/openclaw.json"], keys: ["plugins"] },
    { files: [".openclaw/extensions/constraint-engine"] },
  ],
  momentOf(payload) {
    const moment = lookUp(EVENTS, optional(payload, "hook_event_name") ?? "before_tool_call");
    if (moment === "after" && neverRan(fieldsOf(payload.event))) return undefined;
    return moment === "finish" && isSubAgent(fieldsOf(payload.context)) ? undefined : moment;
  },
  callerOf(payload) {
    const context = fieldsOf(payload.context);
    return {
      cwd: optional(payload, "cwd"),
      session: optional(context, "sessionId") ?? optional(context, "sessionKey"),
      agent: optional(context, "agentId"),
      scope: optional(context, "sessionKey"),
      guest: fieldsOf(payload.event).senderIsOwner === false || undefined,
      callId: optional(fieldsOf(payload.event), "toolCallId"),
    };
  },
  projectOf: (payload) => optional(payload, "cwd"),
  /** Schedules, heartbeats and other sessions send prompts too. */
  promptOf(payload) {
    const [event, context] = [fieldsOf(payload.event), fieldsOf(payload.context)];
    const source = fieldsOf(context.inputProvenance).kind ?? "external_user";
    if (isSubAgent(context) || (context.trigger ?? "user") !== "user" || source !== "external_user") return undefined;
    return typedText(event);
  },
  closingMessageOf: (payload) => optional(fieldsOf(payload.event), "lastAssistantMessage"),
  toolOf(payload, { cwd }) {
    const event = fieldsOf(payload.event);
    const name = required(event, "toolName");
    // In code mode `exec` takes JavaScript, whose own tool calls are hooked one by one.
    const isCode = (event.toolKind ?? fieldsOf(payload.context).toolKind) === "code_mode_exec";
    const mcp = splitMcpName(name, "__", name.startsWith("mcp__") ? [] : name.split("__").slice(0, 1));
    const call = toolCall(isCode ? {} : TOOLS, mcp ?? name, event.params, "workdir");
    return { ...call, action: withPaths(call.action, (path) => asOpenClawReads(path, cwd)) };
  },
  endOf(payload, action) {
    const event = fieldsOf(payload.event);
    const { status, exitCode } = fieldsOf(fieldsOf(event.result).details);
    const durationMs = numberIn(event, "durationMs");
    if (event.error) return { outcome: "failed", durationMs };
    if (action.kind !== "shell") return { outcome: "ok", durationMs };
    return { outcome: status === "running" ? "background" : outcomeOfStatus(exitCode), durationMs };
  },
  reply: pluginReply,
};
