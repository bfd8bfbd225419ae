import type { EventData, EventKind } from "../../core/events/events.ts";
import type { DayScore, Trajectory } from "../../core/rule/compliance.ts";
import type { Response, Severity } from "../../core/rule/constraint.ts";

export interface ProjectSummary {
  /** On one machine, its root. */
  id: string;
  name: string;
  /** What its events are filed under. */
  repository: string;
  /** The one that a request means when it names none. */
  current?: boolean;
}

/** Something was stored. Without `repositories` or `kinds`, it may have been anything. */
export interface StoreChange {
  repositories?: string[];
  kinds?: EventKind[];
}

/** Whose history. With neither key, all of it. Only a hub's events have a person. */
export interface HistoryScope {
  repository?: string;
  person?: string;
}

export interface FeedQuery extends HistoryScope {
  rule?: string;
  session?: string;
  severity?: Severity;
  response?: Response;
  /** Words that must all be in the action, the evidence, or the rule's id or statement. */
  search?: string;
  /** The `next` of the page before. */
  cursor?: string;
  limit?: number;
}

/** What followed a stop in its session. */
export interface NextAction {
  outcome: "approved" | "overridden" | "corrected" | "moved on" | "retried" | "stopped again" | "ended its turn";
  action?: string;
  /** The person's, for an override. */
  reason?: string;
}

export type Stop = Omit<EventData["violation"], "call" | "digest" | "countable" | "path"> & {
  id: string;
  timestamp: string;
  repository: string;
  session?: string;
  person?: string;
  next?: NextAction;
  /** It comes from no rule, but from an action that couldn't be checked. */
  doubt?: true;
};

export interface FeedPage {
  /** Newest first. */
  stops: Stop[];
  /** Present while there is older history to look through, even if this page is short or empty. */
  next?: string;
}

export type SeverityCounts = Record<Severity, number>;

export interface Trends {
  /** By the hour for one day, and otherwise by the day. */
  span: "hour" | "day";
  /** Oldest first. `start` is an instant for an hour, and a date for a day. `rules` has the first few of `rules`. */
  buckets: (SeverityCounts & { start: string; rules: number[] })[];
  /** The most broken first. */
  rules: { constraint_id: string; count: number }[];
}

export type Tally = Map<string, { count: number; last: number }>;

/** The questions that the dashboard asks of a history, on one machine or on a hub. */
export interface HistoryQueries {
  feed(query: FeedQuery): Promise<FeedPage>;
  trends(scope: HistoryScope, days: number): Promise<Trends>;
  /** `enabled` counts the rules that the score is about. Without it, they are all that have ever been met. */
  score(scope: HistoryScope, enabled?: (broken: Set<string>) => number): Promise<DayScore>;
  trajectory(scope: HistoryScope): Promise<Trajectory>;
  /** For each rule, over all time. Only violations, overridden and consented actions, and kept rules are counted. */
  tally(scope: HistoryScope, kind: EventKind): Promise<Tally>;
  /** Violations, over all time. */
  severities(scope: HistoryScope): Promise<SeverityCounts>;
  repositories(): Promise<string[]>;
}
