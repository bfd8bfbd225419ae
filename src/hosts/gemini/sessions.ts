import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestors } from "../../core/paths.ts";
import type { Step } from "../../core/transcript.ts";
import { type Fields, fieldsOf, optional } from "../payload.ts";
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
import { gemini, printedIn } from "./index.ts";

const ENDED = ["success", "error", "cancelled"];

function cwdOf(file: string): string | undefined {
  const notes = [...ancestors(dirname(file))].slice(0, 3).map((folder) => join(folder, ".project_root"));
  const note = notes.find(existsSync);
  return note && readFileSync(note, "utf8").trim();
}

function endingOf(call: Fields): CallResult {
  const response = fieldsOf(fieldsOf(blocksOf(call.result)[0]?.functionResponse).response);
  const [error, result = ""] = [optional(response, "error"), optional(response, "output")];
  if (call.status === "cancelled")
    return { outcome: /User (denied|did not allow)/.test(error ?? "") ? "rejected" : "unknown" };
  if (error) return { outcome: /^Tool execution (blocked|denied)/.test(error) ? "blocked" : "failed", output: error };
  if (call.name !== "run_shell_command") return { outcome: "ok" };
  const { outcome } = gemini.endOf({ tool_response: { llmContent: result } }, { kind: "shell", command: "" });
  const exitCode = outcome === "failed" ? Number(/.*^Exit Code: (-?\d+)/ms.exec(result.slice(-2000))?.[1]) : undefined;
  return { outcome, exitCode, output: printedIn(result) };
}

function reader(file: string): StepReader {
  const context: Omit<Origin, "id" | "time"> = { session: basename(file, ".jsonl"), cwd: cwdOf(file) ?? "/" };
  /** A message is written again each time that it progresses. */
  const done = new Set<unknown>();
  const isNew = (id: unknown) => !done.has(id) && Boolean(done.add(id));

  function prompt(line: Fields): Step[] {
    const text = textOf(line.displayContent ?? line.content);
    if (text.startsWith("<session_context>")) {
      context.cwd = /Workspace Directories:\*\*\s+- (.+)/.exec(text)?.[1] ?? context.cwd;
      return [];
    }
    if (context.agent || !isNew(line.id)) return [];
    const origin = { ...context, id: String(line.id), time: timeOf(line) };
    return promptSteps(gemini, origin, { hook_event_name: "BeforeAgent", prompt: text });
  }

  function called(call: Fields): Step[] {
    if (!ENDED.includes(String(call.status)) || !isNew(call.id)) return [];
    const origin = { ...context, id: String(call.id), time: timeOf(call) };
    return callSteps(gemini, origin, { tool_name: call.name, tool_input: call.args }, endingOf(call));
  }

  return {
    read(line) {
      if (line.projectHash !== undefined) {
        const isHelper = line.kind === "subagent";
        context.session = isHelper ? basename(dirname(file)) : (optional(line, "sessionId") ?? context.session);
        context.agent = isHelper ? "sub-agent" : undefined;
        return [];
      }
      if (Object.keys(line)[0]?.startsWith("$")) return [];
      if (typeof line.id !== "string" || line.content === undefined) return undefined;
      return line.type === "user" ? prompt(line) : blocksOf(line.toolCalls).flatMap(called);
    },
    end: () => [],
  };
}

export const transcripts: Transcripts = {
  folder: (place) => join(folderFrom(place, gemini, "GEMINI_CLI_HOME"), ".gemini/tmp"),
  cwdOf,
  reader,
};
