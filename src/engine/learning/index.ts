import { type Problem, STATES, type State } from "../../core/constraint.ts";
import type { Counts, Occurrence, Vote } from "../../core/observation.ts";
import { Area } from "../area.ts";
import type { Progress } from "../audit/audit.ts";
import type { Draft } from "../drafting/drafts.ts";

/** A mistake, with each time that it was made. `r`, `c` and `d` count occurrences, confirmations and dismissals. */
export interface Observation extends Counts {
  id: string;
  pattern: string;
  eligible: boolean;
  /** Each criterion for eligibility that it doesn't meet. */
  missing: string[];
  /** The rules that came from it. */
  constraints: { id: string; state: State }[];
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
  onProgress?: (progress: Progress) => void;
}

export interface Learned {
  transcripts: number;
  unchanged: number;
  bytes: number;
  steps: number;
  /** Lines that were cut short or unknown. */
  skipped: number;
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

/**
 * Turns mistakes into observations, and observations into drafts. An observation is named by its id, or by words that fit just one.
 *
 * @example
 * const { observations } = await engine.learning.learn();
 * const { draft } = await engine.learning.confirm(observations[0].id, { all: true });
 */
export class Learning extends Area {
  async learn(options: LearnOptions = {}): Promise<Learned> {
    return (await import("./past.ts")).learn(await this.open(STATES), options);
  }

  /** The most frequent first. With `query`, those that have each of its words. */
  async list(query?: string): Promise<{ observations: Observation[]; problems: Problem[] }> {
    const book = await (await import("./book.ts")).Book.open(await this.open(STATES));
    const groups = query === undefined ? book.groups : book.search(query);
    return { observations: (await import("./observations.ts")).ranked(book, groups), problems: book.problems };
  }

  /** Adds an occurrence, to the matching observation if there is one. `source` defaults to the person, or to the agent's session. */
  async record(text: string, source?: string): Promise<Revised> {
    return (await import("./observations.ts")).record(await this.open(STATES), text, source);
  }

  /** Speaks for a person. */
  async confirm(observation: string, options: VoteOptions = {}): Promise<Voted> {
    return (await import("./observations.ts")).vote(await this.open(STATES), observation, "confirmed", options);
  }

  /** Speaks for a person. */
  async dismiss(observation: string, options: VoteOptions = {}): Promise<Voted> {
    return (await import("./observations.ts")).vote(await this.open(STATES), observation, "dismissed", options);
  }

  async merge(into: string, others: string[]): Promise<Revised> {
    return (await import("./observations.ts")).merge(await this.open(STATES), into, others);
  }

  async generate(observation: string, options: GenerateOptions = {}): Promise<Generated> {
    return (await import("./generate.ts")).generate(await this.open(STATES), observation, options);
  }
}
