import { basename, join } from "node:path";
import type { Step } from "../../core/transcript.ts";
import { type Fields, fieldsOf, optional } from "../payload.ts";
import { folderFrom } from "../setup.ts";
import {
  blocksOf,
  type Ending,
  type Origin,
  type StepReader,
  stepsOf,
  type Transcripts,
  textOf,
  timeOf,
} from "../steps.ts";
import { claude } from "./index.ts";

/** Lines that hold no step. */
const BOOKKEEPING =
  /^(system|attachment|summary|queue-operation|file-history-.*|last-prompt|.*-title|.*mode|agent-.*|tag|pr-link|.*-state)$/;
/** What the host writes in the person's name. */
const NOT_TYPED = /^\s*(\[Request interrupted|<(local-command|command|bash|ide)[-_]|Operation stopped by hook)/;
const REJECTED = /^The user doesn't want to (proceed|take this action)/;
const BLOCKED = /^(PreToolUse:|Hook PreToolUse|Permission (to use|for this)|Claude requested permissions)/;

function endingOf(block: Fields, line: Fields): Ending {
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

  function said(line: Fields, origin: Origin): Step[] {
    const blocks = blocksOf(fieldsOf(line.message).content);
    const steps: Step[] = [];
    for (const block of blocks) {
      if (block.type === "tool_use")
        waiting.set(block.id, [
          { ...origin, id: String(block.id) },
          { tool_name: block.name, tool_input: block.input },
        ]);
      const call = block.type === "tool_result" ? waiting.get(block.tool_use_id) : undefined;
      if (call) steps.push(...stepsOf(claude, ...call, endingOf(block, line)));
      waiting.delete(block.tool_use_id);
    }
    const isTyped = line.type === "user" && !line.isMeta && !line.isCompactSummary && !origin.agent;
    if (!isTyped || blocks.some(({ type }) => type === "tool_result")) return steps;
    const prompt = textOf(blocks.filter(({ text }) => !NOT_TYPED.test(String(text))));
    return stepsOf(claude, origin, { hook_event_name: "UserPromptSubmit", prompt });
  }

  return {
    read(line) {
      const { type } = line;
      if (type !== "user" && type !== "assistant" && type !== "progress")
        return line.payload === undefined && BOOKKEEPING.test(String(type)) ? [] : undefined;
      // A sub-agent's messages may come wrapped in its parent's progress lines.
      const progress = fieldsOf(line.data);
      const own = type === "progress" ? fieldsOf(progress.message) : line;
      if (own.message === undefined) return type === "progress" ? [] : undefined;
      const session = optional(line, "sessionId") ?? basename(file, ".jsonl");
      const isHelper = type === "progress" || line.isSidechain === true;
      return said(own, {
        id: optional(own, "uuid") ?? `${session} ${timeOf(own)}`,
        session,
        time: timeOf(own),
        cwd: optional(line, "cwd") ?? "/",
        branch: optional(line, "gitBranch"),
        agent: isHelper ? (optional(line, "agentId") ?? optional(progress, "agentId") ?? "sub-agent") : undefined,
      });
    },
    end: () => [...waiting.values()].flatMap((call) => stepsOf(claude, ...call)),
  };
}

export const claudeTranscripts: Transcripts = {
  folder: (place) => join(folderFrom(place, "CLAUDE_CONFIG_DIR", ".claude"), "projects"),
  mayHold: (name, roots) => roots.some((root) => name.startsWith(root.replace(/[^a-z\d]/gi, "-").slice(0, 200))),
  reader,
};
