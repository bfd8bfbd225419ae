import type { HistoryQueries } from "../types.ts";
import { repositories, score, severities, tally, trajectory, trends } from "./counts.ts";
import { feed, type Shortlist } from "./feed.ts";
import type { Database } from "./tables.ts";

export interface InsightOptions {
  now?: () => number;
  /** The events have a `person`. */
  people?: boolean;
  /** Brings the tallies up to date, where they aren't written together with the events. */
  refresh?: () => Promise<void>;
  shortlist?: Shortlist;
}

/** The history's queries, on SQLite or PostgreSQL. */
export function insightOn(
  db: Database,
  { now = Date.now, people = false, refresh, shortlist }: InsightOptions = {},
): HistoryQueries {
  const fresh = async <Result>(query: () => Promise<Result>) => {
    await refresh?.();
    return query();
  };
  return {
    feed: (query) => feed(db, query, people, shortlist),
    trends: (scope, days) => fresh(() => trends(db, scope, days, now())),
    score: (scope, enabled) => fresh(() => score(db, scope, now(), enabled)),
    trajectory: (scope) => fresh(() => trajectory(db, scope, now())),
    tally: (scope, kind) => fresh(() => tally(db, scope, kind)),
    severities: (scope) => fresh(() => severities(db, scope)),
    repositories: () => repositories(db),
  };
}
