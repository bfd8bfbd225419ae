import type { Host, Outcome } from "../host.ts";
import { type Fields, fieldsOf, numberIn, required } from "../payload.ts";
import { toolCall } from "../tools.ts";
import { dropsAsk } from "./protected.ts";
import { callerOf, closingMessageOf, momentOf, promptOf, reply, resumes } from "./protocol.ts";
import { TOOLS } from "./tools.ts";

/** PostToolUse also fires when a command goes to the background, and for statuses that the host finds normal. */
function outcomeOf(payload: Fields): Outcome {
  const response = fieldsOf(payload.tool_response);
  if (payload.hook_event_name === "PostToolUseFailure") return payload.is_interrupt === true ? "unknown" : "failed";
  if (response.backgroundTaskId !== undefined || payload.tool_name === "Monitor") return "background";
  return response.interrupted === true ||
    response.returnCodeInterpretation !== undefined ||
    response.exitMeaning !== undefined
    ? "unknown"
    : "ok";
}

export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  can: { ask: true, warnBefore: true, tell: true, recallAt: "prompt" },
  // A skill can't wait for approval of an inline command.
  dropsAsk: (payload) => payload.hook_event_name === "PreSkillShellCommand" || dropsAsk(payload),
  variables: {
    agent: ["CLAUDECODE"],
    session: "CLAUDE_CODE_SESSION_ID",
    project: "CLAUDE_PROJECT_DIR",
    shellStartup: "CLAUDE_ENV_FILE",
    shell: "CLAUDE_CODE_SHELL",
    temp: "CLAUDE_CODE_TMPDIR",
    moved: { CLAUDE_CONFIG_DIR: ".claude" },
    guarded: [
      "CLAUDE_CODE_SIMPLE",
      "CLAUDE_CODE_SAFE_MODE",
      "CLAUDE_CODE_RESTRICTED",
      "CLAUDE_CODE_SHELL_PREFIX",
      "CLAUDE_PROJECT_DIR",
      "CLAUDE_CONFIG_DIR",
    ],
  },
  modelProvider: "claude",
  sandboxSetting: "sandbox.filesystem.allowWrite",
  sandboxFolders: (temp, { CLAUDE_CODE_TMPDIR }) =>
    [...new Set([CLAUDE_CODE_TMPDIR ?? temp, "/tmp"])].map((folder) => `${folder}/claude-${process.getuid?.()}`),
  guarded: [
    {
      files: [".claude/settings.json", ".claude/settings.local.json"],
      keys: ["hooks", "disableAllHooks", "allowManagedHooksOnly", "env", "enabledPlugins"],
    },
  ],
  momentOf,
  resumes,
  callerOf,
  promptOf,
  closingMessageOf,
  toolOf: (payload) => toolCall(TOOLS, required(payload, "tool_name"), payload.tool_input),
  endOf: (payload) => ({ outcome: outcomeOf(payload), durationMs: numberIn(payload, "duration_ms") }),
  reply,
};
