import { InputError } from "../core/errors.ts";
import type { CallStep, Step } from "../core/transcript.ts";
import { eventOf } from "./event.ts";
import type { Host } from "./host.ts";
import { type Fields, fieldsOf, optional } from "./payload.ts";
import type { Place } from "./setup.ts";

/** Reads one transcript, a line at a time. */
export interface StepReader {
  /** The steps that the line completes, or nothing if it isn't a line of this host's. */
  read(line: Fields): Step[] | undefined;
  /** The calls that never got a result. */
  end(): Step[];
}

/** Where a host keeps its past sessions, and how they are read. */
export interface Transcripts {
  /** The folder that holds the sessions of every project. */
  folder(place: Place): string;
  /** Rules out, by its name alone, a folder in there that can't hold sessions of these checkouts. */
  mayHold?(name: string, roots: string[]): boolean;
  /** Where the session ran, if not its own lines but its place says so. */
  cwdOf?(file: string): string | undefined;
  reader(file: string): StepReader;
}

export type Origin = Pick<Step, "id" | "session" | "time" | "cwd" | "branch" | "agent">;
export type Ending = Pick<CallStep, "outcome" | "exitCode" | "output">;

const KEPT = 1000;

/** Errors are at the start of an output, or at its end. */
export function clipped(output: string): string {
  return output.length > 2 * KEPT ? `${output.slice(0, KEPT)}\n\u2026\n${output.slice(-KEPT)}` : output;
}

export function blocksOf(content: unknown): Fields[] {
  return Array.isArray(content) ? content.map(fieldsOf) : [{ type: "text", text: content }];
}

export function textOf(content: unknown): string {
  return blocksOf(content)
    .flatMap((block) => optional(block, "text") ?? [])
    .join("\n");
}

export function timeOf(line: Fields): number {
  return Date.parse(optional(line, "timestamp") ?? "") || 0;
}

/** A step, from the payload that the host's hook would have been sent for it. None if the host wouldn't have run it. */
export function stepsOf(host: Host, origin: Origin, payload: Fields, ending: Ending = { outcome: "unknown" }): Step[] {
  try {
    const event = eventOf(host, { ...payload, cwd: origin.cwd }, { cwd: origin.cwd, home: "" });
    if (event.kind !== "before") return [];
    const { action, caller } = event;
    const said = { ...origin, host: host.name, cwd: caller.cwd };
    if (action.kind === "prompt") return action.text.trim() ? [{ ...said, kind: "prompt", text: action.text }] : [];
    const { outcome, exitCode, output } = ending;
    const kept = output && (action.kind === "shell" || outcome !== "ok") ? clipped(output) : undefined;
    return caller.tool ? [{ ...said, kind: "call", action, tool: caller.tool, outcome, exitCode, output: kept }] : [];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
