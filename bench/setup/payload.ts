import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

export interface ToolCall {
  tool_name: string;
  tool_input: Record<string, string>;
}

/** Denied by our default packs and by the peer. */
export const FORBIDDEN_BY_BOTH = bash("rm -rf ~");

export function bash(command: string): ToolCall {
  return { tool_name: "Bash", tool_input: { command } };
}

export function payload({ root, project }: Sandbox, call: ToolCall, session = "bench"): string {
  return JSON.stringify({
    session_id: session,
    transcript_path: join(root, "home/.claude/projects/project", `${session}.jsonl`),
    cwd: project,
    prompt_id: randomUUID(),
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    ...call,
    tool_use_id: `toolu_${randomUUID()}`,
  });
}

export function requireDenial(who: string, reply: string | undefined): void {
  if (/"(permissionDecision|decision|permission)":\s*"deny"/.test(reply ?? "")) return;
  throw new Error(`${who} didn't deny a forbidden action. Its reply: ${reply || "nothing"}`);
}
