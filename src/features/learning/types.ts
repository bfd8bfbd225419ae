import type { Counts, Occurrence, Vote } from "../../core/events/observation.ts";
import type { Problem, State } from "../../core/rule/constraint.ts";
import type { AuditProgress } from "../audit/audit.ts";
import type { Draft } from "../drafting/drafts.ts";

/** A mistake, with each time that it was made. `r`, `c` and `d` count occurrences, confirmations and dismissals. */
export interface Observation extends Counts {
  id: string;
  pattern: string;
  eligible: boolean;
  /** Each criterion for eligibility that it doesn't meet. */
  missing: string[];
  /** The rules that came from it or, once it has recurred, those that cover it. */
  constraints: { id: string; state: State }[];
  /** A person on this machine asked never to be asked about it. It is still counted, but never drafted unasked. */
  muted?: true;
  /** Absent until it has recurred. */
  file?: string;
  occurrences: (Omit<Occurrence, "time"> & { time: string; verdict?: Vote["verdict"] })[];
}

export interface Generated extends Draft {
  observation: string;
  pattern: string;
  advice: string;
  /** What to know before activating it, such as successful work that it would have stopped. */
  warnings: string[];
}

/** An observation after a change, with the draft that was made if the change made it eligible, and what is wrong with its files. */
export type Revised = Observation & { draft?: Generated; problems?: Problem[] };

/** `changed` has the ids of the occurrences that got the vote: none, if all had one. */
export type Voted = Revised & { changed: string[] };

export interface VoteOptions {
  /** The ids of the occurrences. By default, one that has no verdict yet. */
  occurrences?: string[];
  /** Every occurrence that has no verdict yet. */
  all?: boolean;
  /** The person's name. */
  by?: string;
}

export interface LearnOptions {
  /** Transcripts, or folders of them. By default, this project's sessions. */
  paths?: string[];
  /** Read unchanged transcripts too. */
  again?: boolean;
  onProgress?: (progress: AuditProgress) => void;
}

export interface Learned {
  transcripts: number;
  unchanged: number;
  bytes: number;
  steps: number;
  /** Lines that were cut short or unknown. */
  skipped: number;
  /** How many of git's commits were read, and whether the clone lacks older ones. */
  commits: number;
  shallow: boolean;
  /** New ones. */
  occurrences: number;
  /** Those that have recurred. */
  observations: Observation[];
  drafts: Generated[];
  problems: Problem[];
}

export interface GenerateOptions {
  /** Draft it even if it isn't eligible. */
  force?: boolean;
  /** Ask the configured model, not the built-in proposer. */
  model?: boolean;
}

/** How often a learned rule's mistake was made before it came into force and after, and how often the rule caught it. */
export interface LearnedRule {
  constraint_id: string;
  observation: string;
  before: number;
  after: number;
  caught: number;
  dismissed: number;
}
