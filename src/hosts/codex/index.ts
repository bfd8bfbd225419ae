import type { Action } from "../../core/action.ts";
import { callerOf, closingMessageOf, momentOf, promptOf, reply, resumes } from "../claude/protocol.ts";
import type { Host } from "../host.ts";
import { type Fields, fieldsOf, numberIn, optional, required } from "../payload.ts";
import { anyOf, outcomeOfStatus, patch, shell, type Tools, toolCall } from "../tools.ts";
import { commandRecord } from "./transcript.ts";

/** Codex delivers such a command a second time as a patch. Reading it as a patch both times makes it one call. */
function patchOrShell(input: Fields): Action {
  const [first = "", ...lines] = required(input, "command").trim().split("\n");
  const delimiter = /^apply_patch <<\s*(['"])(\w+)\1$/.exec(first)?.[2];
  const isWhole = delimiter !== undefined && lines.length > 0 && lines.indexOf(delimiter) === lines.length - 1;
  return isWhole ? patch(lines.slice(0, -1).join("\n")) : shell(input);
}

const BARE_SHELL =
  /(?:^|&&|;|\n) *(?:(?:exec|env|sudo|\w+=\S*) +){0,5}(?:\/[\w/]*\/)?(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?(?: +(?:-[ilfs]+|--(?:login|interactive|norc|noprofile|no-rcs)|-No(?:Logo|Profile|Exit)))*$/;

/** Codex calls no hook for text that it types into a running program, so the guard keeps it from opening a shell. */
const opensShell = (action: Action) => action.kind === "shell" && BARE_SHELL.test(action.command.trim().slice(-300));

const TOOLS: Tools = {
  Bash: patchOrShell,
  apply_patch: (input) => patch(anyOf(input, "command", "input", "patch")),
  view_image: (input) => ({ kind: "read", path: required(input, "path") }),
};

/** PostToolUse fires for a failed command too, but not for another tool that fails. */
const endOf: Host["endOf"] = (payload, action) => {
  if (action.kind !== "shell") return { outcome: "ok" };
  const record = commandRecord(optional(payload, "transcript_path"), optional(payload, "tool_use_id"));
  const seconds = numberIn(fieldsOf(record.duration), "secs");
  return {
    outcome: outcomeOfStatus(record.exit_code),
    durationMs: seconds === undefined ? undefined : (seconds + 1) * 1000,
  };
};

export const codex: Host = {
  name: "codex",
  title: "Codex",
  usesPowerShell: () => true,
  // An `ask` counts as a failed hook, and the call runs.
  can: { ask: false, warnBefore: true, tell: true, recallAt: "prompt" },
  variables: {
    agent: ["CODEX_THREAD_ID", "CODEX_SANDBOX"],
    session: "CODEX_THREAD_ID",
    moved: { CODEX_HOME: ".codex" },
  },
  modelProvider: "codex",
  sandboxSetting: "sandbox_workspace_write.writable_roots",
  guarded: [
    { files: [".codex/hooks.json"] },
    { files: [".codex/config.toml"], keys: ["hooks", "codex_hooks", "projects", "trust_level", "trusted_hash"] },
  ],
  momentOf,
  resumes,
  callerOf: (payload) => ({
    ...callerOf(payload),
    callId: optional(payload, "parent_tool_use_id") ?? optional(payload, "tool_use_id"),
  }),
  // A skill is called as `$ce`.
  promptOf: (payload) => promptOf(payload)?.replace(/^\s*\$(?=ce\s)/, ""),
  closingMessageOf,
  toolOf(payload) {
    const call = toolCall(TOOLS, required(payload, "tool_name"), payload.tool_input);
    return opensShell(call.action) ? { ...call, name: "interactive_shell" } : call;
  },
  endOf,
  reply,
};
