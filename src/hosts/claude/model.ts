import type { Client } from "../../model/client.ts";
import { jsonLines } from "../../model/json.ts";

interface Result {
  type?: string;
  is_error?: boolean;
  result?: string;
}

export const modelClient: Client = {
  program: "claude",
  marker: "CLAUDECODE",

  // `--bare` would do most of this, but it also turns off a subscription's login.
  command: async ({ instructions, thorough, name = thorough ? undefined : "haiku" }) => ({
    args: [
      ...["-p", ...(name ? ["--model", name] : []), "--system-prompt", instructions],
      // Without `--verbose`, the shape of the output would depend on the person's settings.
      ...["--output-format", "stream-json", "--verbose"],
      ...["--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
      ...["--settings", JSON.stringify({ disableAllHooks: true, alwaysThinkingEnabled: thorough ? undefined : false })],
    ],
    env: {
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
      // Its retries take minutes, and would turn every failure into a timeout.
      CLAUDE_CODE_MAX_RETRIES: "1",
      // These tie a process to the calling session.
      CLAUDECODE: undefined,
      CLAUDE_CODE_SESSION_ID: undefined,
      CLAUDE_CODE_SSE_PORT: undefined,
      CLAUDE_PROJECT_DIR: undefined,
    },
  }),

  read({ stdout }) {
    const { is_error, result } = jsonLines<Result>(stdout).findLast(({ type }) => type === "result") ?? {};
    return is_error ? { error: result } : { text: result };
  },
};
