import { InputError } from "../core/errors.ts";
import { resolvePath } from "../core/paths.ts";
import type { CallStep, Step } from "../core/transcript.ts";
import { eventOf } from "./event.ts";
import type { Host } from "./host.ts";
import { type Fields, fieldsOf, optional } from "./payload.ts";

/** Reads one transcript, a line at a time. */
export interface StepReader {
  /** The steps that the line completes, or nothing if it isn't a line of this host's. */
  read(line: Fields): Step[] | undefined;
  /** The calls that never got a result. */
  end(): Step[];
}

/** Where a host keeps its past sessions, and how they are read. */
export type Origin = Pick<Step, "id" | "session" | "time" | "cwd" | "branch" | "agent">;
export type CallResult = Pick<CallStep, "outcome" | "exitCode" | "output">;

const KEPT = 1000;

/** Errors are at the start of an output, or at its end. */
export function clipped(output: string): string {
  return output.length > 2 * KEPT ? `${output.slice(0, KEPT)}\n\u2026\n${output.slice(-KEPT)}` : output;
}

export function blocksOf(content: unknown): Fields[] {
  return Array.isArray(content) ? content.map(fieldsOf) : [{ type: "text", text: content }];
}

export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return blocksOf(content)
    .flatMap((block) => optional(block, "text") ?? [])
    .join("\n");
}

export function timeOf(line: Fields): number {
  return Date.parse(optional(line, "timestamp") ?? "") || 0;
}

/** What a person typed, given as the payload that the host's hook would have been sent. */
export function promptSteps(host: Host, origin: Origin, payload: Fields): Step[] {
  const event = eventOf(host, payload, origin);
  const text = event.kind === "before" && event.action.kind === "prompt" ? event.action.text : "";
  return text.trim() ? [{ kind: "prompt", host: host.name, text, ...origin }] : [];
}

/** The same for a tool call. None if the host wouldn't have run it. Spreading objects here would double the time of reading. */
export function callSteps(
  host: Host,
  origin: Origin,
  payload: Fields,
  ending: CallResult = { outcome: "unknown" },
): Step[] {
  try {
    const { name, input, action, directory } = host.toolOf(payload, origin);
    const { id, session, time, branch, agent } = origin;
    const { outcome, exitCode } = ending;
    const cwd = directory ? resolvePath(origin.cwd, directory) : origin.cwd;
    const output = ending.output && (action.kind === "shell" || outcome !== "ok") ? clipped(ending.output) : undefined;
    const tool = { name, input };
    return [
      { kind: "call", id, host: host.name, session, time, cwd, branch, agent, action, tool, outcome, exitCode, output },
    ];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
