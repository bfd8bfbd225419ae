import { appendFileSync } from "node:fs";

// For each host: the payloads that it sends, and how it reads a reply. Tools are [name, input]. `at` has the
// session, the project's folder (`cwd`), the call's id, and the sub-agent's name if there is one.

export const patchText = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

const snake = ({ session, cwd }, hook_event_name) => ({ session_id: session, cwd, hook_event_name });
const inSubAgent = ({ agent }) => agent && { agent_id: "a1", agent_type: agent };

function readClaude(reply) {
  const output = reply.hookSpecificOutput ?? {};
  return {
    verdict: output.permissionDecision ?? (reply.decision === "block" ? "deny" : "pass"),
    text: output.permissionDecisionReason ?? reply.reason ?? output.additionalContext,
    notice: reply.systemMessage,
  };
}

const readPlugin = (reply) => ({
  verdict: reply.decision ?? "pass",
  text: reply.reason ?? reply.context,
  notice: reply.systemMessage,
});

const claude = {
  asks: true,
  keys: ["systemMessage", "hookSpecificOutput", "decision", "reason"],
  read: readClaude,
  start: (at) => ({ ...snake(at, "SessionStart"), source: "startup" }),
  prompt: (at, prompt) => ({ ...snake(at, "UserPromptSubmit"), ...inSubAgent(at), prompt }),
  finish: (at) => snake(at, "Stop"),
  before: (at, [tool_name, tool_input]) => ({
    ...snake(at, "PreToolUse"),
    ...inSubAgent(at),
    tool_name,
    tool_input,
    tool_use_id: at.id,
  }),
  after: (at, tool, status) => ({
    ...claude.before(at, tool),
    hook_event_name: status ? "PostToolUseFailure" : "PostToolUse",
    tool_response: status === undefined ? { backgroundTaskId: "b1" } : {},
  }),
  shell: (command) => ["Bash", { command }],
  write: (file_path, content) => ["Write", { file_path, content }],
  edit: (file_path, old_string, new_string) => ["Edit", { file_path, old_string, new_string }],
  view: (file_path) => ["Read", { file_path }],
  mcp: (server, tool) => [`mcp__${server}__${tool}`, {}],
};

const codex = {
  ...claude,
  asks: false,
  after(at, tool, status) {
    const transcript_path = `${at.home}/rollout.jsonl`;
    const item = { type: "CommandExecution", id: at.id, exit_code: status };
    if (status !== undefined)
      appendFileSync(transcript_path, `${JSON.stringify({ payload: { type: "item_completed", item } })}\n`);
    return { ...claude.before(at, tool), hook_event_name: "PostToolUse", transcript_path, tool_response: "" };
  },
  patch: (command) => ["apply_patch", { command }],
  write: (path, content) => codex.patch(patchText(`*** Add File: ${path}`, `+${content}`)),
  edit: (path, old, next) => codex.patch(patchText(`*** Update File: ${path}`, "@@", `-${old}`, `+${next}`)),
  view: (path) => claude.shell(`cat ${path}`),
};

const gemini = {
  asks: false,
  namesAgents: false,
  keys: claude.keys,
  read: (reply) => ({
    verdict: reply.decision ? "deny" : "pass",
    text:
      reply.reason ??
      (reply.hookSpecificOutput?.hookEventName === "BeforeTool"
        ? undefined
        : reply.hookSpecificOutput?.additionalContext),
    notice: reply.systemMessage,
  }),
  start: claude.start,
  prompt: (at, prompt) => ({ ...snake(at, "BeforeAgent"), prompt: `<hook_context>Rules</hook_context>\n\n${prompt}` }),
  finish: (at) => snake(at, "AfterAgent"),
  before: (at, [tool_name, tool_input, mcp_context]) => ({
    ...snake(at, "BeforeTool"),
    tool_name,
    tool_input,
    mcp_context,
  }),
  after(at, tool, status) {
    const ended = `Output: done\n${status ? `Exit Code: ${status}\n` : ""}Process Group PGID: 7`;
    const text = status === undefined ? "Command moved to background (PID: 7)." : ended;
    const llmContent = `<untrusted_context>\n${text}\n</untrusted_context>`;
    return { ...gemini.before(at, tool), hook_event_name: "AfterTool", tool_response: { llmContent } };
  },
  shell: (command, dir_path) => ["run_shell_command", { command, dir_path }],
  hasDirectory: true,
  write: (file_path, content) => ["write_file", { file_path, content }],
  edit: (file_path, old_string, new_string) => ["replace", { file_path, old_string, new_string }],
  view: (file_path) => ["read_file", { file_path }],
  mcp: (server_name, tool_name) => [`mcp_${server_name}_${tool_name}`, {}, { server_name, tool_name }],
};

const copilotResult = (status) =>
  status === undefined
    ? "<command started in background with shellId: 2>"
    : `<shellId: 9 completed with exit code 0>\n<shellId: 2 completed with exit code ${status}>`;
const camel = ({ session, cwd, agent, time }) =>
  agent
    ? { sessionId: "a1", cwd, timestamp: time, agentId: "a1", agentType: agent, parentAgentId: session }
    : { sessionId: session, cwd, timestamp: time };

const copilot = {
  asks: true,
  // `systemMessage` is for VS Code, which runs the same entries.
  keys: ["permissionDecision", "permissionDecisionReason", "additionalContext", "decision", "reason", "systemMessage"],
  read: (reply) => ({
    verdict: reply.permissionDecision ?? (reply.decision === "block" ? "deny" : "pass"),
    text: reply.permissionDecisionReason ?? reply.reason ?? reply.additionalContext,
  }),
  start: (at) => ({ ...camel(at), source: "new" }),
  prompt: (at, prompt) => ({ ...camel(at), prompt }),
  finish: (at) => ({ ...camel(at), stopReason: "end_turn" }),
  before: (at, [toolName, toolArgs]) => ({ ...camel(at), toolName, toolArgs }),
  after: (at, tool, status) => ({
    ...copilot.before(at, tool),
    toolResult: { resultType: "success", textResultForLlm: copilotResult(status) },
  }),
  shell: (command) => ["bash", { command }],
  write: (path, file_text) => ["create", { path, file_text }],
  edit: (path, old_str, new_str) => ["edit", { path, old_str, new_str }],
  patch: (text) => ["apply_patch", text],
  view: (path) => ["view", { path }],
  mcp: (server, tool) => [`${server}-${tool}`, {}],
};

const CLAUDE_NAMES = { bash: "Bash", create: "Write", edit: "Edit", apply_patch: "Edit", view: "Read" };
const borrowed = (at, event) => ({
  ...snake(at, event),
  timestamp: new Date(at.time).toISOString(),
  ...(at.agent && { ...inSubAgent(at), session_id: "a1", parent_agent_id: at.session }),
});

const copilotViaClaude = {
  ...copilot,
  route: "claude",
  keys: [...copilot.keys, ...claude.keys],
  read: readClaude,
  start: (at) => borrowed(at, "SessionStart"),
  prompt: (at, prompt) => ({ ...borrowed(at, "UserPromptSubmit"), prompt }),
  finish: (at) => borrowed(at, "Stop"),
  before: (at, [name, tool_input]) => ({
    ...borrowed(at, "PreToolUse"),
    tool_name: CLAUDE_NAMES[name] ?? name,
    tool_input,
  }),
  after: (at, tool, status) => ({
    ...copilotViaClaude.before(at, tool),
    hook_event_name: "PostToolUse",
    tool_result: { result_type: "success", text_result_for_llm: copilotResult(status) },
  }),
};

const inCursor = ({ session, cwd, agent }, hook_event_name) => ({
  conversation_id: session,
  cursor_version: "3.0.0",
  workspace_roots: [cwd],
  hook_event_name,
  ...(agent && { conversation_id: "a1", parent_conversation_id: session, subagent_type: agent }),
});

const cursor = {
  asks: false,
  keys: ["permission", "user_message", "agent_message", "additional_context", "followup_message", "continue"],
  read: (reply) => ({
    verdict: reply.permission ?? (reply.followup_message || reply.continue === false ? "deny" : "pass"),
    text: reply.agent_message ?? reply.followup_message ?? reply.additional_context ?? reply.user_message,
  }),
  start: (at) => inCursor(at, "sessionStart"),
  prompt: (at, prompt) => ({ ...inCursor(at, "beforeSubmitPrompt"), prompt }),
  finish: (at) => ({ ...inCursor(at, "stop"), status: "completed" }),
  before: (at, [tool_name, tool_input, more]) => ({
    ...inCursor(at, "preToolUse"),
    tool_name,
    tool_input,
    tool_use_id: at.id,
    ...more,
  }),
  after: (at, tool, exitCode) => ({
    ...cursor.before(at, tool),
    hook_event_name: "postToolUse",
    tool_output: JSON.stringify({ exitCode }),
  }),
  shell: (command, working_directory) => ["Shell", { command, working_directory }],
  hasDirectory: true,
  write: claude.write,
  edit: (file_path, old_string, new_string) => ["Write", { file_path, old_string, new_string }],
  view: claude.view,
  mcp: (server, tool) => [tool, "{}", { hook_event_name: "beforeMCPExecution", command: server }],
};

const inOpenCode = ({ session, cwd, agent, id }, hook_event_name, input = {}) => ({
  hook_event_name,
  cwd,
  servers: ["notes"],
  input: { sessionID: agent ? "a1" : session, ...input, callID: input.tool && id },
  ...(agent && { parent: session, agent }),
});

const opencode = {
  asks: false,
  keys: ["decision", "reason", "context", "systemMessage", "shellFolder"],
  read: readPlugin,
  start: (at) => inOpenCode(at, "event.session.created"),
  prompt: (at, text) => ({
    ...inOpenCode(at, "chat.message"),
    output: { parts: [{ type: "text", text: `"${text}"` }] },
  }),
  finish: (at) => inOpenCode(at, "event.session.idle"),
  before: (at, [tool, args]) => ({ ...inOpenCode(at, "tool.execute.before", { tool }), output: { args } }),
  after: (at, [tool, args], exit = null) => ({
    ...inOpenCode(at, "tool.execute.after", { tool, args }),
    output: { metadata: { exit } },
  }),
  shell: (command, workdir) => ["bash", { command, workdir }],
  hasDirectory: true,
  write: (filePath, content) => ["write", { filePath, content }],
  edit: (filePath, oldString, newString) => ["edit", { filePath, oldString, newString }],
  patch: (patchText) => ["apply_patch", { patchText }],
  view: (filePath) => ["read", { filePath }],
  mcp: (server, tool) => [`${server}_${tool}`, {}],
};

const inOpenClaw = ({ session, cwd, agent }, hook_event_name, event = {}) => ({
  hook_event_name,
  cwd,
  event,
  context: {
    sessionId: session,
    agentId: agent ?? "main",
    sessionKey: agent ? `agent:${agent}:subagent:1` : "agent:main",
  },
});

const openclaw = {
  asks: true,
  keys: opencode.keys,
  read: readPlugin,
  start: (at) => inOpenClaw(at, "session_start"),
  prompt: (at, prompt) => inOpenClaw(at, "before_prompt_build", { prompt }),
  finish: (at) => inOpenClaw(at, "before_agent_finalize"),
  before: (at, [toolName, params]) => inOpenClaw(at, "before_tool_call", { toolName, params, toolCallId: at.id }),
  after: (at, [toolName, params], exitCode) =>
    inOpenClaw(at, "after_tool_call", {
      toolName,
      params,
      toolCallId: at.id,
      result: { details: { status: exitCode === undefined ? "running" : "completed", exitCode } },
    }),
  shell: (command, workdir) => ["exec", { command, workdir }],
  hasDirectory: true,
  write: (path, content) => ["write", { path, content }],
  edit: (path, oldText, newText) => ["edit", { path, edits: [{ oldText, newText }] }],
  patch: (input) => ["apply_patch", { input }],
  view: (path) => ["read", { path }],
  mcp: (server, tool) => [`${server}__${tool}`, {}],
};

const inVsCode = (at, event) => ({
  ...snake(at, event),
  timestamp: new Date(at.time ?? 0).toISOString(),
  transcript_path: `${at.home}/workspaceStorage/1/GitHub.copilot-chat/transcripts/${at.session}.jsonl`,
});

const vscode = {
  asks: true,
  namesAgents: false,
  reportsSuccess: false,
  keys: ["systemMessage", "hookSpecificOutput", "continue", "stopReason"],
  read: ({ hookSpecificOutput: output = {}, continue: goesOn, stopReason, systemMessage }) => ({
    verdict: output.permissionDecision ?? (output.decision === "block" || goesOn === false ? "deny" : "pass"),
    text: output.permissionDecisionReason ?? output.reason ?? stopReason ?? output.additionalContext,
    notice: systemMessage,
  }),
  start: (at) => ({ ...inVsCode(at, "SessionStart"), source: "new" }),
  prompt: (at, prompt) => ({ ...inVsCode(at, "UserPromptSubmit"), prompt }),
  finish: (at) => inVsCode(at, "Stop"),
  before: (at, [tool_name, tool_input]) => ({
    ...inVsCode(at, "PreToolUse"),
    tool_name,
    tool_input,
    tool_use_id: at.id,
  }),
  after: (at, tool, status) => ({
    ...vscode.before(at, tool),
    hook_event_name: "PostToolUse",
    tool_response: status ? `\n\nCommand exited with code ${status}` : "",
  }),
  shell: (command) => ["run_in_terminal", { command, mode: "sync" }],
  write: (filePath, content) => ["create_file", { filePath, content }],
  edit: (filePath, oldString, newString) => ["replace_string_in_file", { filePath, oldString, newString }],
  patch: (input) => ["apply_patch", { input }],
  view: (filePath) => ["read_file", { filePath }],
  mcp: (server, tool) => [`mcp_${server}_${tool}`, {}],
};

export const DIALECTS = {
  claude,
  codex,
  gemini,
  copilot,
  opencode,
  openclaw,
  cursor,
  vscode,
  "vscode via copilot": { ...vscode, route: "copilot", keys: [...vscode.keys, ...copilot.keys] },
  "vscode via claude": { ...vscode, route: "claude", keys: [...vscode.keys, ...claude.keys] },
  "copilot via claude": copilotViaClaude,
  "cursor via claude": { ...cursor, route: "claude", keys: [...cursor.keys, ...claude.keys] },
};
