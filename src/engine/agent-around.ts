import type { Variables } from "./environment.ts";

/** What each host sets for the commands that its agent runs. */
export const AGENT_VARIABLES = {
  CODEX_THREAD_ID: "codex",
  CODEX_SANDBOX: "codex",
  GEMINI_CLI: "gemini",
  COPILOT_CLI: "copilot",
  OPENCODE: "opencode",
  OPENCLAW_SHELL: "openclaw",
  CURSOR_AGENT: "cursor",
  CLAUDECODE: "claude",
};

/** The agent that is running this command, if one is. */
export function agentAround(variables: Variables): { host: string; session?: string } | undefined {
  const host = Object.entries(AGENT_VARIABLES).find(([variable]) => variables[variable])?.[1];
  return host ? { host, session: variables.CODEX_THREAD_ID || variables.CLAUDE_CODE_SESSION_ID } : undefined;
}
