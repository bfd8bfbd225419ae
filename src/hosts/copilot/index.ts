import { stops } from "../../core/verdict/verdict.ts";
import * as claude from "../claude/protocol.ts";
import type { Host, Moment, Outcome } from "../host.ts";
import { type Fields, fieldsOf, optional, required, unpacked } from "../payload.ts";
import { anyOf, outcomeOfStatus } from "../tools.ts";
import { callOf } from "./tools.ts";
import { closingMessageIn, untilSaved } from "./transcript.ts";

/** A payload's keys are in camel case for Copilot's own hooks, and in snake case for Claude Code's. */
function either(fields: Fields, name: string): unknown {
  return fields[name] ?? fields[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

function textOf(fields: Fields, name: string): string | undefined {
  return optional({ value: either(fields, name) }, "value");
}

/** Copilot's own hooks aren't told the event's name, but each event has a field that no other has. */
function eventIn(payload: Fields): Moment | undefined {
  if (payload.hook_event_name !== undefined) return claude.momentOf(payload);
  if ("toolName" in payload || "toolArgs" in payload)
    return "toolResult" in payload || "error" in payload ? "after" : "before";
  if ("stopReason" in payload) return "finish";
  if ("source" in payload) return "start";
  if ("transformedPrompt" in payload) return "recall";
  if ("prompt" in payload) return "prompt";
  if ("agentName" in payload) return "task";
  if ("trigger" in payload) return "compaction";
  return "sessionId" in payload ? undefined : "before";
}

/** A failed command is a "success" too: its status is at the end of the text. */
function commandOutcome(text: string): Outcome {
  const last = /<[^<>]*>\s*$/.exec(text.slice(-500))?.[0] ?? "";
  const status = /(?:completed|exited) with exit code (-?\d+)>/.exec(last)?.[1];
  if (status !== undefined) return outcomeOfStatus(Number(status));
  return /background|still running/.test(last) ? "background" : "unknown";
}

export const copilot: Host = {
  name: "copilot",
  title: "Copilot CLI",
  shell: "bash",
  usesPowerShell: (tool) => tool === "Bash",
  can: { ask: true, warnBefore: true, tell: false, recallAt: "recall" },
  variables: { agent: ["COPILOT_CLI"], moved: { COPILOT_HOME: ".copilot" } },
  borrows: {
    from: "claude",
    // Of the hosts that call Claude Code's hook, only Copilot sends a time and none of these fields.
    isSender: (payload) =>
      payload.timestamp !== undefined &&
      ["tool_use_id", "permission_mode", "conversation_id", "cursor_version"].every(
        (key) => payload[key] === undefined,
      ),
  },
  outputOf: (result) => either(result, "textResultForLlm"),
  guarded: [
    { files: [".github/hooks/constraint-engine.json", "~/.copilot/hooks/constraint-engine.json"] },
    {
      files: [
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
        "~/.copilot/settings.json",
        "~/.copilot/config.json",
      ],
      keys: ["hooks", "disableAllHooks", "disabledHooks", "trustedFolders", "trusted_folders"],
    },
  ],
  momentOf(payload) {
    const moment = eventIn(payload);
    const concernsSubAgents = moment === "before" || moment === "after" || moment === "task";
    return textOf(payload, "agentId") && !concernsSubAgents ? undefined : moment;
  },
  callerOf: (payload) => ({
    cwd: optional(payload, "cwd"),
    // A sub-agent has a session of its own, but the person speaks in its parent's.
    session: textOf(payload, "parentAgentId") ?? textOf(payload, "sessionId"),
    agent: textOf(payload, "agentType") ?? textOf(payload, "agentName"),
  }),
  projectOf: (payload) => optional(payload, "cwd"),
  instantOf: ({ timestamp }) => new Date(timestamp as string | number).getTime() || undefined,
  promptOf: (payload) => required(payload, "prompt"),
  closingMessageOf: (payload) => closingMessageIn(textOf(payload, "transcriptPath")),
  closingMessageSaved: (payload) => untilSaved(textOf(payload, "transcriptPath")),
  toolOf: (payload, where) =>
    callOf(anyOf(payload, "toolName", "tool_name"), unpacked(payload.toolArgs ?? payload.tool_input), where),
  endOf(payload, action) {
    const result = fieldsOf(either(payload, "toolResult"));
    if (either(result, "resultType") !== "success") return { outcome: "failed" };
    return { outcome: action.kind === "shell" ? commandOutcome(textOf(result, "textResultForLlm") ?? "") : "ok" };
  },
  reply({ verdict, reason }, moment, payload) {
    const prompt = optional(payload, "transformedPrompt");
    if (moment === "recall") return { modifiedTransformedPrompt: prompt && reason && `${prompt}\n\n${reason}` };
    if (!stops(verdict)) return { additionalContext: reason };
    return moment === "before"
      ? { permissionDecision: verdict, permissionDecisionReason: reason }
      : { decision: "block", reason };
  },
};
