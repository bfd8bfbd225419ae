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
  trail: readonly Trace[];
  /** A shell command's parts. Parsing is the slow part of learning, so it is asked for last. */
  runs(trace: Trace): Run[];
}

/** A possible mistake, which the steps that follow may explain, put right or clear. */
export interface Suspicion {
  /** What is reported if nothing more comes of it. */
  finding?: Detection;
  /** How many more shell commands can bear on it. */
  patience: number;
  /** Its final form, `cleared` if it was no mistake, or nothing to keep waiting. */
  follow?(trace: Trace): Detection | "cleared" | undefined;
}

export type Detector = (trace: Trace, past: Past) => Suspicion[];

export const certain = (finding: Detection): Suspicion => ({ finding, patience: 0 });
