import type { Host, Moment } from "../host.ts";
import { splitMcpName } from "../mcp.ts";
import { type Fields, fieldsOf, lookUp, numberIn, optional, required } from "../payload.ts";
import { pluginReply } from "../plugin-protocol.ts";
import { outcomeOfStatus, patch, replacement, search, shell, type Tools, toolCall } from "../tools.ts";

// A payload is a plugin callback's name and its two arguments, `input` and `output`, with what our plugin adds.

const EVENTS: Record<string, Moment> = {
  "tool.execute.before": "before",
  "tool.execute.after": "after",
  "chat.message": "prompt",
  "event.session.created": "start",
  "event.session.idle": "finish",
};

const edit = (input: Fields) => replacement(input, "oldString", "newString", input.replaceAll);
const applyPatch = (input: Fields) => patch(required(input, "patchText"));

const TOOLS: Tools = {
  bash: (input) => shell(input, input.background === true),
  write: (input) => ({ kind: "write", path: required(input, "filePath"), content: required(input, "content") }),
  edit: (input) => ({ kind: "edit", path: required(input, "filePath"), replacements: [edit(input)] }),
  multiedit: (input) => ({
    kind: "edit",
    path: required(input, "filePath"),
    replacements: [input.edits].flat().map((each) => edit(fieldsOf(each))),
  }),
  apply_patch: applyPatch,
  patch: applyPatch,
  read: (input) => ({ kind: "read", path: required(input, "filePath") }),
  grep: (input) => search(optional(input, "path"), optional(input, "include"), input),
};

/** `opencode run` puts quotes around a message that has spaces. */
function unquoted(text: string): string {
  return /^".*"$/s.test(text) ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  // Our plugin keeps a warning, and adds it to the call's result.
  can: { ask: false, warnBefore: true, tell: true, setShellVariables: true, recallAt: "prompt" },
  variables: { agent: ["OPENCODE"], moved: { XDG_CONFIG_HOME: ".config" } },
  guarded: [{ files: [".opencode/plugins/constraint-engine.js", "~/.config/opencode/plugins/constraint-engine.js"] }],
  momentOf(payload) {
    const moment = lookUp(EVENTS, optional(payload, "hook_event_name") ?? "tool.execute.before");
    if (!optional(payload, "parent")) return moment;
    return moment === "start" ? "task" : moment === "prompt" || moment === "finish" ? undefined : moment;
  },
  callerOf: (payload) => ({
    cwd: optional(payload, "cwd"),
    session: optional(payload, "parent") ?? optional(fieldsOf(payload.input), "sessionID"),
    agent: optional(payload, "agent"),
    callId: optional(fieldsOf(payload.input), "callID"),
  }),
  projectOf: (payload) => optional(payload, "cwd"),
  promptOf(payload) {
    const parts = [fieldsOf(payload.output).parts].flat().map(fieldsOf);
    const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
    return typed.length > 0 ? typed.map((part) => unquoted(required(part, "text"))).join("\n") : undefined;
  },
  closingMessageOf: (payload) => optional(payload, "closingMessage"),
  toolOf(payload) {
    const input = fieldsOf(payload.input);
    const name = required(input, "tool");
    const servers = lookUp(TOOLS, name) ? [] : [payload.servers ?? []].flat().map(String);
    const args = input.args ?? fieldsOf(payload.output).args;
    return toolCall(TOOLS, splitMcpName(name, "_", servers) ?? name, args, "workdir");
  },
  endOf(payload, action) {
    const { metadata, isError } = fieldsOf(payload.output);
    const outcome = action.kind === "shell" ? outcomeOfStatus(fieldsOf(metadata).exit) : isError ? "failed" : "ok";
    return { outcome, durationMs: numberIn(payload, "durationMs") };
  },
  reply: pluginReply,
};
