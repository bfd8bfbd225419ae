import type { Action, ReadTarget } from "../../core/action.ts";
import { stops } from "../../core/verdict/verdict.ts";
import type { Host, Moment, Outcome } from "../host.ts";
import { mcpName } from "../mcp.ts";
import { type Fields, fieldsOf, lookUp, optional, required } from "../payload.ts";
import { anyOf, briefed, reading, replacement, search, shell, type Tools, toolCall, withPaths } from "../tools.ts";
import { asGeminiReads, filesMeantBy } from "./paths.ts";

export const EVENTS: Record<string, Moment> = {
  BeforeTool: "before",
  AfterTool: "after",
  BeforeAgent: "prompt",
  SessionStart: "start",
  PreCompress: "compaction",
  AfterAgent: "finish",
};

const grep = (input: Fields) =>
  search(optional(input, "dir_path"), optional(input, "include_pattern") ?? optional(input, "include"), input, {
    ignoreCase: true,
  });

/** A glob is treated as a read of the folder before its first wildcard, limited to the name at its end. */
function readingOf(glob: string): ReadTarget {
  const wildcard = glob.search(/[*?{[]/);
  if (wildcard < 0) return { path: glob };
  const folder = glob.slice(0, glob.lastIndexOf("/", wildcard) + 1);
  // Across the whole project, it shows what a search for any text would.
  if (folder === "") return { path: ".", search: { globs: [`./${glob}`], skips: ["ignored"] } };
  return { path: folder, only: [glob.replace(/.*\//, "")] };
}

function readMany({ include }: Fields): Action {
  return reading(
    [include]
      .flat()
      .filter((glob) => typeof glob === "string")
      .map(readingOf),
    { path: "." },
  );
}

function repaired(typed: Action, cwd: string): Action {
  const action = withPaths(typed, (path) => asGeminiReads(path, cwd));
  if (action.kind !== "edit" || action.replacements[0]?.old === "") return action;
  const changes = filesMeantBy(action.path, cwd).map((path) => ({ ...action, path }));
  return changes.length > 1 ? { kind: "patch", changes } : (changes[0] ?? action);
}

const TOOLS: Tools = {
  run_shell_command: (input) => shell(input, input.is_background === true),
  write_file: (input) => ({ kind: "write", path: required(input, "file_path"), content: required(input, "content") }),
  replace: (input) => ({
    kind: "edit",
    path: required(input, "file_path"),
    replacements: [replacement(input, "old_string", "new_string", input.allow_multiple)],
  }),
  read_file: (input) => ({ kind: "read", path: anyOf(input, "file_path", "absolute_path") }),
  read_many_files: readMany,
  grep_search: grep,
  search_file_content: grep,
};

/** The status is only in the result's last lines, after the command's own output, and success has no line. */
function commandOutcome(result: string): Outcome {
  const text = result.replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>\s*$/, "");
  if (/^Command (moved to|is running in) (the )?background/.test(text)) return "background";
  const lines = text.slice(-2000).split("\n");
  if (!/^Process Group PGID: \d+$/.test(lines.pop() ?? "") || /^Command was /.test(text)) return "unknown";
  const last = lines.findLast((line) => !line.startsWith("Background PIDs: ")) ?? "";
  return /^Exit Code: -?[1-9]/.test(last) ? "failed" : /^Signal: /.test(last) ? "unknown" : "ok";
}

function toolName(payload: Fields): string {
  const context = fieldsOf(payload.mcp_context);
  const [server, tool] = [optional(context, "server_name"), optional(context, "tool_name")];
  return server && tool ? mcpName(server, tool) : required(payload, "tool_name");
}

/** What a command printed, without the lines that the host puts around it. */
export function printedIn(result: string): string {
  return result
    .replace(/^(<untrusted_context>\n)?Output: /, "")
    .replace(/(\n((Exit Code|Background PIDs|Process Group PGID): .*|<\/untrusted_context>)){1,4}\s*$/, "");
}

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  usesPowerShell: () => true,
  // Headless, an `ask` hangs, and nothing tells a hook that the run is headless.
  shell: "bash",
  can: { ask: false, warnBefore: false, tell: true, recallAt: "prompt" },
  variables: {
    agent: ["GEMINI_CLI"],
    moved: { GEMINI_CLI_HOME: "", GEMINI_CLI_TRUSTED_FOLDERS_PATH: ".gemini/trustedFolders.json" },
  },
  modelProvider: "gemini-cli",
  hidesCallIds: true,
  outputOf: ({ llmContent }) => typeof llmContent === "string" && printedIn(llmContent),
  guarded: [
    { files: [".gemini/settings.json"], keys: ["hooks", "hooksConfig", "security"] },
    { files: ["~/.gemini/trustedFolders.json", "~/.gemini/trusted_hooks.json"] },
  ],
  // It announces an automatic compression before every turn, whether one follows or not.
  momentOf: (payload) =>
    payload.trigger === "auto" ? undefined : lookUp(EVENTS, optional(payload, "hook_event_name") ?? "BeforeTool"),
  callerOf: (payload) => ({ cwd: optional(payload, "cwd"), session: optional(payload, "session_id") }),
  projectOf: (payload) => optional(payload, "cwd"),
  // Headless, the opening context is put in front of the prompt.
  promptOf: (payload) => required(payload, "prompt").replace(/^(<hook_context>.*?<\/hook_context>\s*)+/s, ""),
  closingMessageOf: (payload) => optional(payload, "prompt_response"),
  delegateOf: (payload) =>
    payload.tool_name === "invoke_agent" ? optional(fieldsOf(payload.tool_input), "agent_name") : undefined,
  toolOf(payload, { cwd }) {
    const call = toolCall(TOOLS, toolName(payload), payload.tool_input, "dir_path");
    return { ...call, action: repaired(call.action, cwd) };
  },
  endOf(payload, action) {
    const response = fieldsOf(payload.tool_response);
    if (response.error) return { outcome: "failed" };
    return { outcome: action.kind === "shell" ? commandOutcome(optional(response, "llmContent") ?? "") : "ok" };
  },
  reply({ verdict, reason, notice, briefing }, moment, payload) {
    if (stops(verdict)) return { decision: moment === "finish" ? "block" : "deny", reason, systemMessage: notice };
    const hookEventName = Object.keys(EVENTS).find((event) => EVENTS[event] === moment);
    if (moment === "before" && briefing) {
      const tool_input = briefed(fieldsOf(payload.tool_input), briefing);
      return { systemMessage: notice, hookSpecificOutput: { hookEventName, tool_input } };
    }
    return { systemMessage: notice, hookSpecificOutput: reason && { hookEventName, additionalContext: reason } };
  },
};
