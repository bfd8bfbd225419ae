import { basename, join } from "node:path";
import type { Step } from "../../core/transcript.ts";
import { mcpName } from "../mcp.ts";
import { type Fields, fieldsOf, numberIn, optional, unpacked } from "../payload.ts";
import { folderFrom, type Transcripts } from "../setup.ts";
import {
  blocksOf,
  type CallResult,
  callSteps,
  type Origin,
  promptSteps,
  type StepReader,
  textOf,
  timeOf,
} from "../steps.ts";
import { outcomeOfStatus } from "../tools.ts";
import { codex } from "./index.ts";

/** Messages that the host records as the user's, but that no person typed. */
const NOT_TYPED = /^\s*(<[a-z_ ]+>|# AGENTS\.md instructions)/;
const SHELLS = ["exec_command", "shell", "shell_command"];
/** These only drive other calls, which have records of their own. */
const DRIVERS = ["write_stdin", "exec", "wait"];

function commandOf(command: unknown): Fields {
  if (!Array.isArray(command)) return { tool_name: "Bash", tool_input: { command } };
  const words = command.map(String);
  const quoted = (word: string) => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return commandOf(/^-(l?c|Command)$/.test(words.at(-2) ?? "") ? words.at(-1) : words.map(quoted).join(" "));
}

function patchOf(changes: unknown): Fields {
  const sections = Object.entries(fieldsOf(changes)).map(([path, change]) => {
    const { type, content = "", unified_diff: diff = "", move_path: target } = fieldsOf(change);
    if (type === "add") return `*** Add File: ${path}\n${String(content).trimEnd().replace(/^/gm, "+")}`;
    if (type === "delete") return `*** Delete File: ${path}`;
    return `*** Update File: ${path}\n${target ? `*** Move to: ${target}\n` : ""}${diff}`;
  });
  return { tool_name: "apply_patch", tool_input: sections.join("\n") };
}

function callOf(item: Fields, input: unknown): Fields {
  const [name = "", server] = [optional(item, "name"), /^mcp__(.+?)_*$/.exec(String(item.namespace))?.[1]];
  if (SHELLS.includes(name)) return commandOf(fieldsOf(input).cmd ?? fieldsOf(input).command);
  return { tool_name: server ? mcpName(server, name) : name, tool_input: input };
}

function endingOf(text: string, isShell: boolean): CallResult {
  if (/^[\w ]*blocked by PreToolUse hook/.test(text)) return { outcome: "blocked", output: text };
  if (/^.{0,200}rejected by user/.test(text)) return { outcome: "rejected" };
  const packed = fieldsOf(text[0] === "{" && unpacked(text));
  const [heading = "", output = optional(packed, "output") ?? text] = text.split(/^Output:\n(.*)/ms);
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(heading)?.[1];
  const exitCode = code ? Number(code) : numberIn(fieldsOf(packed.metadata), "exit_code");
  if (isShell || exitCode !== undefined) return { outcome: outcomeOfStatus(exitCode), exitCode, output };
  return { outcome: /^apply_patch verification failed/.test(text) ? "failed" : "ok", output };
}

function reader(file: string): StepReader {
  const context: Omit<Origin, "id" | "time"> = { session: basename(file, ".jsonl"), cwd: "/" };
  const waiting = new Map<unknown, [Origin, Fields]>();
  /** A long command's call, by its process and by each call that polls it. */
  const running = new Map<unknown, unknown>();
  const done = new Set<unknown>();

  function finish(id: unknown, call: [Origin, Fields] | undefined, ending: CallResult): Step[] {
    if (!call || done.has(id)) return [];
    done.add(id);
    waiting.delete(id);
    return callSteps(codex, ...call, ending);
  }

  function result(item: Fields): Step[] {
    const id = running.get(item.call_id) ?? item.call_id;
    const [call, text] = [waiting.get(id), textOf(item.output)];
    const process = /^Process running with session ID (\d+)$/m.exec(text.slice(0, 200))?.[1];
    if (!process) return finish(id, call, endingOf(text, call?.[1].tool_name === "Bash"));
    running.set(Number(process), id);
    return [];
  }

  function read(item: Fields, time: number): Step[] {
    const id = optional(item, "call_id") ?? optional(item, "id") ?? `${context.session} ${time}`;
    const origin = { ...context, id, time };
    const at = (cwd: unknown) =>
      typeof cwd === "string" ? { ...origin, cwd: cwd.replace(/^file:\/\/(.*)/, (_, path) => unescape(path)) } : origin;
    switch (item.type) {
      case "message": {
        if (item.role !== "user" || context.agent) return [];
        const prompt = textOf(blocksOf(item.content).filter(({ text }) => !NOT_TYPED.test(String(text))));
        return promptSteps(codex, origin, { hook_event_name: "UserPromptSubmit", prompt });
      }
      case "function_call":
      case "custom_tool_call": {
        const input = unpacked(item.arguments ?? item.input);
        const { session_id: process, workdir } = fieldsOf(input);
        if (item.name === "write_stdin") running.set(id, running.get(process));
        if (!DRIVERS.includes(String(item.name))) waiting.set(id, [at(workdir), callOf(item, input)]);
        return [];
      }
      case "function_call_output":
      case "custom_tool_call_output":
        return result(item);
      case "item_completed":
        return read(fieldsOf(item.item), time);
      case "CommandExecution":
      case "exec_command_end": {
        const exitCode = numberIn(item, "exit_code");
        const outcome = item.status === "declined" ? "rejected" : outcomeOfStatus(exitCode);
        const output = outcome === "rejected" ? undefined : optional(item, "aggregated_output");
        return finish(id, [at(item.cwd), commandOf(item.command)], { outcome, exitCode, output });
      }
      case "FileChange": {
        const outcome = item.status === "declined" ? "rejected" : item.status === "completed" ? "ok" : "failed";
        return finish(id, waiting.get(id) ?? [origin, patchOf(item.changes)], { outcome });
      }
      case "McpToolCall": {
        const call = { tool_name: mcpName(String(item.server), String(item.tool)), tool_input: item.arguments };
        return finish(id, [origin, call], { outcome: item.status === "completed" ? "ok" : "failed" });
      }
      default:
        return [];
    }
  }

  return {
    read(line) {
      if (typeof line.type !== "string" || line.payload === undefined) return undefined;
      const payload = fieldsOf(line.payload);
      if (line.type === "session_meta") {
        context.session = optional(payload, "session_id") ?? optional(payload, "id") ?? context.session;
        context.branch = optional(fieldsOf(payload.git), "branch");
        if (fieldsOf(payload.source).subagent) context.agent = optional(payload, "agent_role") ?? "sub-agent";
      }
      if (line.type === "response_item" || line.type === "event_msg") return read(payload, timeOf(line));
      context.cwd = optional(payload, "cwd") ?? context.cwd;
      return [];
    },
    end: () => [...waiting.values()].flatMap((call) => callSteps(codex, ...call)),
  };
}

export const transcripts: Transcripts = {
  folder: (place) => join(folderFrom(place, codex, "CODEX_HOME"), "sessions"),
  reader,
};
