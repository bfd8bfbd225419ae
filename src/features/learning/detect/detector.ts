import type { Mistake, Occurrence, Trace } from "../../../core/events/observation.ts";
import type { Run } from "./runs.ts";

/** An occurrence as a detector sees it, before it is redacted. */
export interface Detection extends Mistake, Pick<Occurrence, "action" | "error" | "said" | "fix"> {
  /** The call in which the mistake was made. */
  trace: Trace;
}

/** What a detector may look back on. */
export interface Past {
  /** The latest steps, oldest first, without the present one. */
  recent: readonly Trace[];
  /** A shell command's parts. Parsing is the slow part of learning, so it is asked for last. */
  runs(trace: Trace): Run[];
}

/** A possible mistake, which later steps may confirm, fix or rule out. */
export interface PossibleMistake {
  /** What is reported if no later step changes it. */
  finding?: Detection;
  /** How many more shell commands to wait for. */
  commandsLeft: number;
  /** Its final form, `cleared` if it was no mistake, or nothing to keep waiting. */
  follow?(trace: Trace): Detection | "cleared" | undefined;
}

export type Detector = (trace: Trace, past: Past) => PossibleMistake[];

export const certain = (finding: Detection): PossibleMistake => ({ finding, commandsLeft: 0 });
