import type { Draft } from "../../drafting/index.ts";
import type { WorkerText } from "./worker.ts";

export interface Worker extends WorkerText {
  file: string;
  /** Unix milliseconds. */
  updated_at: number;
}

export type NewWorker = Pick<WorkerText, "name"> & Partial<WorkerText>;

/** Only what is given changes. */
export interface WorkerChanges {
  /** Its rules are drafted anew for that name. */
  name?: string;
  description?: string;
  /** Replaces the whole text. */
  constraints?: string;
  /** Is appended, on a line of its own. */
  add?: string;
  /** Its `updated_at` as the caller saw it. If it has changed since, nothing is saved. */
  seen?: number;
}

export interface WorkerRules {
  /** The rules for its checkable sentences, each limited to it. A new one is a draft until a person activates it. */
  drafts: Draft[];
  /** The ids of rules from sentences that it no longer has, or from workers that are gone. They are the person's to retire. */
  outdated: string[];
}

export interface WorkerList {
  workers: Worker[];
  /** Files that can't be read. */
  problems: string[];
}
