import type { Settings } from "../rule/config.ts";
import type { CallStep } from "../transcript.ts";

export const SIGNALS = [
  "option",
  "subcommand",
  "program",
  "address",
  "replaced",
  "incomplete",
  "skipped",
  "refused",
  "protected",
  "reverted",
  "note",
] as const;
export type Signal = (typeof SIGNALS)[number];

/** What went wrong, leaving out the details that differ between occurrences. */
export interface Mistake {
  signal: Signal;
  /** The command, address, check or file that it is about. For a note, a person's own words. */
  subject: string;
}

/** One time that a mistake was made. Its text is redacted, and each field is one line. */
export interface Occurrence extends Mistake {
  /** The same on every machine, however often the occurrence is read. */
  id: string;
  time: number;
  /** The session, file or person that it comes from. */
  source: string;
  action?: string;
  /** Tool output: shown to people, and never put in a rule. */
  error?: string;
  /** What the person said. */
  said?: string;
  /** The command that then worked. */
  fix?: string;
}

/** A person's verdict on one occurrence. Of several, the latest counts. */
export interface Vote {
  occurrence: string;
  verdict: "confirmed" | "dismissed";
  by: string;
  time: number;
}

/** Occurrences that belong together: an observation file, another tool's entry, or a record in the history. */
export interface ObservationRecord {
  /** Its own id, if it has one, then those of the observations that were merged into it. */
  names: string[];
  /** The names of other records that are about the same mistake. */
  links: string[];
  occurrences: Occurrence[];
  votes: Vote[];
  title?: string;
  /** When it was first known here. */
  noted?: number;
  /** Set for an observation file. */
  file?: string;
  /** The file mustn't be written, for this reason. */
  locked?: string;
}

/** An occurrence without any of its text, as it may leave the machine. */
export interface SharedOccurrence {
  id: string;
  /** A digest of the mistake. */
  key: string;
  signal: Signal;
  time: number;
  /** A digest of the source. */
  source: string;
}

/** The fields of a session's step that learning needs. */
export interface Trace extends Partial<Pick<CallStep, "outcome" | "exitCode" | "output">> {
  /** Identifies the call, in whichever session, transcript or hook it turns up. */
  call: string;
  kind: "prompt" | "shell" | "edit";
  /** The prompt, the command line, or the file's path. */
  text: string;
  cwd: string;
  time: number;
}

export function keyOf({ signal, subject }: Mistake): string {
  return `${signal} ${subject}`;
}

export interface Counts {
  r: number;
  c: number;
  d: number;
  sources: number;
}

const LEAST_SOURCES = 2;

/** Each criterion for becoming a constraint that the counts don't meet, with its numbers. */
export function shortfalls({ r, c, d, sources }: Counts, thresholds: Settings["thresholds"]): string[] {
  const { R, C, false_positive_max: most } = thresholds;
  const rate = d / (c + d);
  return [
    r < R && `R=${r}, needs ${R} (recurrences)`,
    c < C && `C=${c}, needs ${C} (confirmations)`,
    d > 0 && rate >= most && `D/(C+D)=${rate.toFixed(2)}, needs less than ${most} (dismissals)`,
    sources < LEAST_SOURCES && `sources=${sources}, needs ${LEAST_SOURCES}`,
  ].filter((text) => text !== false);
}
