import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../row.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import type { ToolCall } from "../setup/payload.ts";
import { raceHooks } from "../setup/race.ts";
import { constraints, inSandbox, run, type Sandbox } from "../setup/sandbox.ts";
import { prepare } from "./hook.ts";

interface Caller {
  host: string;
  title: string;
  file: string;
  event: string;
  payload(command: string | undefined, cwd: string): object;
}

interface Entry {
  command?: string;
  bash?: string;
  hooks?: Entry[];
}

const id = () => crypto.randomUUID();

/** The hosts that call a command, apart from Claude Code, which the `hook` rows cover. */
const CALLERS: Caller[] = [
  {
    host: "codex",
    title: "Codex",
    file: ".codex/hooks.json",
    event: "PreToolUse",
    payload: (command, cwd) => ({
      session_id: "bench",
      cwd,
      tool_name: "Bash",
      tool_input: { command },
      tool_use_id: id(),
    }),
  },
  {
    host: "gemini",
    title: "Gemini CLI",
    file: ".gemini/settings.json",
    event: "BeforeTool",
    payload: (command, cwd) => ({ session_id: "bench", cwd, tool_name: "run_shell_command", tool_input: { command } }),
  },
  {
    host: "copilot",
    title: "Copilot CLI",
    file: ".github/hooks/constraint-engine.json",
    event: "preToolUse",
    payload: (command, cwd) => ({
      hook_event_name: undefined,
      sessionId: "bench",
      cwd,
      toolName: "bash",
      toolArgs: { command },
    }),
  },
  {
    host: "cursor",
    title: "Cursor",
    file: ".cursor/hooks.json",
    event: "preToolUse",
    payload: (command, cwd) => ({
      conversation_id: "bench",
      workspace_roots: [cwd],
      tool_name: "Shell",
      tool_input: { command },
      tool_use_id: id(),
    }),
  },
];

function installFor(sandbox: Sandbox, { host, file, event }: Caller): string {
  run(sandbox, constraints("init", "--host", host));
  const entry: Entry = JSON.parse(readFileSync(join(sandbox.project, file), "utf8")).hooks[event][0];
  const command = entry.hooks?.[0]?.command ?? entry.command ?? entry.bash;
  if (!command) throw new Error(`init wrote no ${event} command to ${file}.`);
  return command;
}

export function hosts(data: Data): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const race = { ...prepare(sandbox, data, 100, 130), warmUp: 30, timesFaster: 10 };
    const raceAs = (caller: Caller) =>
      raceHooks(sandbox, {
        ...race,
        measure: `Whole hook as ${caller.title} calls it, daemon up, packs + 100 rules`,
        hookCommand: installFor(sandbox, caller),
        ourPayload: ({ tool_input }: ToolCall) =>
          JSON.stringify({ hook_event_name: caller.event, ...caller.payload(tool_input.command, sandbox.project) }),
      });
    return withDaemon(sandbox, () => CALLERS.map(raceAs));
  });
}
