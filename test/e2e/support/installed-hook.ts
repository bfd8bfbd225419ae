import { randomUUID } from "node:crypto";
import { run } from "./run.ts";

/** Runs the hook that the project's Claude Code settings name, as the client would before a Bash call. */
export async function callInstalledHook(project, command, event = "PreToolUse") {
  const [{ hooks }] = JSON.parse(project.read(".claude/settings.json")).hooks[event];
  const payload = {
    session_id: randomUUID(),
    cwd: project.cwd,
    hook_event_name: event,
    permission_mode: "default",
    tool_name: "Bash",
    tool_input: { command },
    tool_use_id: `toolu_${randomUUID()}`,
  };
  const { status, stdout, stderr } = await run(["sh", "-c", hooks[0].command], {
    cwd: project.cwd,
    env: { ...project.env, CLAUDE_PROJECT_DIR: project.cwd },
    input: JSON.stringify(payload),
  });
  return { status, reply: stdout.trim() ? JSON.parse(stdout) : undefined, stderr };
}
