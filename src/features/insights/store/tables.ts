import { type AliasedExpression, type Kysely, sql } from "kysely";
import type { EventKind } from "../../../core/events/events.ts";
import type { HistoryScope } from "../types.ts";

export interface TallyRow {
  /** "" stands for all of them, here and in `person`. */
  repository: string;
  person: string;
  kind: EventKind;
  /** A `week` has all severities, and a `whole day` all rules. One person's rows are too few to need them. */
  span: "hour" | "day" | "week" | "whole day" | "all";
  /** Hours, days or weeks since 1970. */
  period: number;
  rule: string;
  severity: string;
  level: string;
  count: number;
  last: number;
}

/** The same in SQLite and PostgreSQL, where `data` is `jsonb` and whole numbers may arrive as text. */
export interface Tables {
  events: {
    seq: number;
    id: string;
    time: number;
    repository: string;
    kind: EventKind;
    session: string | null;
    rule: string | null;
    data: unknown;
    /** Only a hub has this column. */
    person: string;
  };
  tallies: TallyRow;
}

export type Database = Kysely<Tables>;

/** A key of an event's data, as text. */
export const field = (key: string, table = "events") =>
  sql<string | null>`(${sql.ref(`${table}.data`)} ->> ${sql.lit(key)})`;

export function eventsIn(
  db: Database,
  { repository, person }: HistoryScope,
  kind: EventKind,
  part?: AliasedExpression<Tables["events"], "events">,
) {
  return db
    .selectFrom((part ?? "events") as "events")
    .where("kind", "=", kind)
    .where((eb) => eb.and({ repository, person }));
}

export function talliesIn(db: Database, scope: HistoryScope, span: TallyRow["span"], kind: EventKind = "violation") {
  const { repository = "", person = "" } = scope;
  return db.selectFrom("tallies").where((eb) => eb.and({ repository, person, kind, span }));
}
