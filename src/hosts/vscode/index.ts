import { stops } from "../../core/verdict/verdict.ts";
import * as claude from "../claude/protocol.ts";
import { closingMessageIn } from "../copilot/transcript.ts";
import type { Host, Moment } from "../host.ts";
import { type Fields, optional, required } from "../payload.ts";
import { callOf } from "./tools.ts";

/** Earlier versions spell two of the keys in camel case. */
const eventIn = (payload: Fields) => optional(payload, "hook_event_name") ?? optional(payload, "hookEventName");

/** The news of a command in the background arrives as a prompt, with the command's output in it. */
const TERMINAL_NOTICE = /^\s*\[Terminal \S+ notification/;

function momentOf(payload: Fields): Moment | undefined {
  const event = eventIn(payload);
  return event === "PreCompact" ? "compaction" : claude.momentOf({ hook_event_name: event });
}

/** Copilot CLI sends Claude Code's hook much the same, but with no id for a call, and keeps its transcripts elsewhere. */
function isSender(payload: Fields, addressee: string): boolean {
  if (payload.timestamp === undefined || eventIn(payload) === undefined) return false;
  if (payload.conversation_id !== undefined || payload.permission_mode !== undefined) return false;
  if (payload.tool_name !== undefined) return payload.tool_use_id !== undefined;
  return addressee === "copilot" || /copilot-chat/i.test(optional(payload, "transcript_path") ?? "");
}

export const vscode: Host = {
  name: "vscode",
  title: "VS Code",
  usesPowerShell: () => true,
  can: { ask: true, warnBefore: true, tell: true, recallAt: "after" },
  variables: { agent: ["COPILOT_AGENT"] },
  borrows: { from: "claude", isSender },
  // It reads the same hook folders as Copilot CLI, so a second file would have each of them call us twice.
  sharesHookOf: "copilot",
  guarded: [
    {
      files: [
        ".vscode/settings.json",
        ...[".config", "Library/Application Support", "AppData/Roaming"].map(
          (top) => `~/${top}/Code/User/settings.json`,
        ),
      ],
      keys: ["chat.useHooks", "chat.useClaudeHooks", "chat.hookFilesLocations"],
    },
  ],
  hidesSuccess: true,
  momentOf,
  callerOf: (payload) => ({
    ...claude.callerOf(payload),
    session: optional(payload, "session_id") ?? optional(payload, "sessionId"),
  }),
  projectOf: (payload) => optional(payload, "cwd"),
  instantOf: ({ timestamp }) => new Date(timestamp as string).getTime() || undefined,
  promptOf: (payload) => (TERMINAL_NOTICE.test(required(payload, "prompt")) ? undefined : claude.promptOf(payload)),
  closingMessageOf: (payload) => closingMessageIn(optional(payload, "transcript_path")),
  toolOf: callOf,
  endOf(payload, action) {
    if (action.kind !== "shell") return { outcome: "ok" };
    if (action.background) return { outcome: "background" };
    // It reports a failure only where shell integration works, so the lack of a report proves nothing.
    const end = optional(payload, "tool_response")?.slice(-200) ?? "";
    return { outcome: /Command exited with code [1-9]\d*\s*$/.test(end) ? "failed" : "unknown" };
  },
  reply(answer, moment, payload) {
    const { verdict, reason, notice: systemMessage } = answer;
    if (!stops(verdict) || moment === "before") return claude.reply(answer, moment, payload);
    if (moment === "prompt") return { systemMessage, continue: false, stopReason: reason };
    return { systemMessage, hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason } };
  },
};
