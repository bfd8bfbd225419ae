import { basename, join } from "node:path";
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
import { claude } from "./index.ts";

/** Lines that hold no step. */
const BOOKKEEPING =
  /^(system|attachment|summary|queue-operation|file-history-.*|last-prompt|.*-title|.*mode|agent-.*|tag|pr-link|api-request.*|.*-latch|tools-used|call-.*|.*-state)$/;
/** Messages that the host records as the user's, but that no person typed. */
const NOT_TYPED = /^\s*(\[Request interrupted|<(local-command|command|bash|ide)[-_]|Operation stopped by hook)/;
const REJECTED = /^The user doesn't want to (proceed|take this action)/;
const BLOCKED = /^(PreToolUse:|Hook PreToolUse|Permission (to use|for this)|Claude requested permissions)/;

function endingOf(block: Fields, line: Fields): CallResult {
  const output = textOf(block.content);
  if (block.is_error !== true) {
    const { outcome } = claude.endOf({ tool_response: line.toolUseResult }, { kind: "finish" });
    return { outcome: output.startsWith("Command running in background") ? "background" : outcome, output };
  }
  if (REJECTED.test(output))
    return { outcome: "rejected", output: /the user said:\s*(.*)/s.exec(output)?.[1]?.split("\n\nNote: ")[0] };
  if (line.toolDenialKind !== undefined || BLOCKED.test(output)) return { outcome: "blocked", output };
  if (/^<tool_use_error>(Sibling|Cancelled)|^(Exit code \d+\n)?\[Request interrupted/.test(output))
    return { outcome: "unknown" };
  const [heading = "", code] = /^Exit code (\d+)\n?/.exec(output) ?? [];
  return { outcome: "failed", exitCode: code ? Number(code) : undefined, output: output.slice(heading.length) };
}

function reader(file: string): StepReader {
  const waiting = new Map<unknown, [Origin, Fields]>();

  /** `own` is the line itself, or the sub-agent's line that it wraps. */
  function originOf(line: Fields, own: Fields, id: unknown): Origin {
    const session = optional(line, "sessionId") ?? basename(file, ".jsonl");
    const time = timeOf(own);
    const helper = line.agentId ?? fieldsOf(line.data).agentId ?? "sub-agent";
    return {
      id: typeof id === "string" ? id : `${session} ${time}`,
      session,
      time,
      cwd: optional(line, "cwd") ?? "/",
      branch: optional(line, "gitBranch"),
      agent: own !== line || line.isSidechain === true ? String(helper) : undefined,
    };
  }

  function said(line: Fields, own: Fields): Step[] {
    const blocks = blocksOf(fieldsOf(own.message).content);
    const steps: Step[] = [];
    for (const block of blocks) {
      if (block.type === "tool_use")
        waiting.set(block.id, [originOf(line, own, block.id), { tool_name: block.name, tool_input: block.input }]);
      const call = block.type === "tool_result" ? waiting.get(block.tool_use_id) : undefined;
      if (!call) continue;
      steps.push(...callSteps(claude, call[0], call[1], endingOf(block, own)));
      waiting.delete(block.tool_use_id);
    }
    const isTyped = line.type === "user" && !line.isMeta && !line.isCompactSummary && !line.isSidechain;
    if (!isTyped || blocks.some(({ type }) => type === "tool_result")) return steps;
    const prompt = textOf(blocks.filter(({ text }) => !NOT_TYPED.test(String(text))));
    return promptSteps(claude, originOf(line, own, line.uuid), { hook_event_name: "UserPromptSubmit", prompt });
  }

  return {
    read(line) {
      const { type } = line;
      // A sub-agent's messages may come wrapped in its parent's progress lines.
      if (type === "progress") return said(line, fieldsOf(fieldsOf(line.data).message));
      if (type === "user" || type === "assistant") return line.message === undefined ? undefined : said(line, line);
      return line.payload === undefined && BOOKKEEPING.test(String(type)) ? [] : undefined;
    },
    end: () => [...waiting.values()].flatMap((call) => callSteps(claude, ...call)),
  };
}

export const transcripts: Transcripts = {
  folder: (place) => join(folderFrom(place, claude, "CLAUDE_CONFIG_DIR"), "projects"),
  mayHold: (name, roots) => roots.some((root) => name.startsWith(root.replace(/[^a-z\d]/gi, "-").slice(0, 200))),
  reader,
};
