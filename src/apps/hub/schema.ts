import { type Generated, type Kysely, sql } from "kysely";
import { InputError } from "../../core/errors.ts";
import type { SharedOccurrence, Vote } from "../../core/events/observation.ts";
import type { Tables } from "../../features/insights/shared.ts";
import type { AccessRole } from "../web/route.ts";

/** Times are in milliseconds. */
export interface HubTables extends Tables {
  /** Each row lists the events of one batch that aren't in the tallies yet. */
  untallied: { id: Generated<number>; seqs: number[] };
  tokens: { id: string; hash: string; person: string; role: AccessRole; created: number; revoked: number | null };
  occurrences: SharedOccurrence & { repository: string; person: string };
  votes: Omit<Vote, "by"> & { repository: string; person: string };
  repositories: { fingerprint: string; name: string };
  machines: {
    repository: string;
    person: string;
    id: string;
    name: string;
    version: string;
    host: string | null;
    last_call: number | null;
    joined: number;
    checked_in: number;
  };
  rules: { id: string; statement: string; text: string; person: string; published: number };
  /** With no text, the rule was withdrawn. */
  rule_changes: { time: number; person: string; rule: string; text: string | null };
}

export type HubDatabase = Kysely<HubTables>;

/** Advisory locks, which the database frees when a hub dies. */
export const LOCKS = { migrating: 7_461_001, tallying: 7_461_002, publishing: 7_461_003 };

/** The nth entry takes the database from version n to n + 1. Released entries never change. */
const MIGRATIONS = [
  `CREATE TABLE events (
     seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     time bigint NOT NULL,
     person text COLLATE "C" NOT NULL,
     id text COLLATE "C" NOT NULL,
     repository text COLLATE "C" NOT NULL,
     kind text COLLATE "C" NOT NULL,
     session text COLLATE "C",
     rule text COLLATE "C",
     data jsonb NOT NULL,
     UNIQUE (person, id)
   );
   CREATE INDEX events_by_age ON events (kind, time);
   CREATE INDEX events_by_repository ON events (repository, kind, time);
   CREATE INDEX events_by_person ON events (person, kind, time);
   CREATE INDEX events_by_rule ON events (rule, kind, time);
   CREATE INDEX events_by_session ON events (session, kind, time) WHERE session IS NOT NULL;
   CREATE INDEX events_overrides ON events (time) WHERE kind IN ('override', 'overridden');
   CREATE TABLE untallied (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, seqs bigint[] NOT NULL);
   CREATE TABLE tallies (
     repository text COLLATE "C" NOT NULL,
     person text COLLATE "C" NOT NULL,
     kind text COLLATE "C" NOT NULL,
     span text COLLATE "C" NOT NULL,
     period bigint NOT NULL,
     rule text COLLATE "C" NOT NULL,
     severity text COLLATE "C" NOT NULL,
     level text COLLATE "C" NOT NULL,
     count bigint NOT NULL,
     last bigint NOT NULL,
     PRIMARY KEY (repository, person, kind, span, period, rule, severity, level)
   ) WITH (fillfactor = 80);
   CREATE TABLE tokens (
     id text PRIMARY KEY,
     hash text NOT NULL UNIQUE,
     person text NOT NULL,
     role text NOT NULL,
     created bigint NOT NULL,
     revoked bigint
   );
   CREATE TABLE occurrences (
     repository text COLLATE "C" NOT NULL,
     id text COLLATE "C" NOT NULL,
     key text COLLATE "C" NOT NULL,
     signal text NOT NULL,
     time bigint NOT NULL,
     source text NOT NULL,
     person text NOT NULL,
     PRIMARY KEY (repository, id)
   );
   CREATE INDEX occurrences_by_key ON occurrences (repository, key, time);
   CREATE TABLE votes (
     repository text COLLATE "C" NOT NULL,
     occurrence text COLLATE "C" NOT NULL,
     person text NOT NULL,
     time bigint NOT NULL,
     verdict text NOT NULL,
     PRIMARY KEY (repository, occurrence, person, time, verdict)
   );
   CREATE TABLE repositories (fingerprint text PRIMARY KEY, name text NOT NULL);
   CREATE TABLE machines (
     repository text COLLATE "C" NOT NULL,
     person text COLLATE "C" NOT NULL,
     id text NOT NULL,
     name text NOT NULL,
     version text NOT NULL,
     host text,
     last_call bigint,
     joined bigint NOT NULL,
     checked_in bigint NOT NULL,
     PRIMARY KEY (repository, person, id)
   ) WITH (fillfactor = 80);
   CREATE TABLE rules (
     id text PRIMARY KEY,
     statement text NOT NULL,
     text text NOT NULL,
     person text NOT NULL,
     published bigint NOT NULL
   );
   CREATE TABLE rule_changes (time bigint NOT NULL, person text NOT NULL, rule text NOT NULL, text text);
   CREATE INDEX rule_changes_by_time ON rule_changes (time);`,
];

/**
 * A hub that vanishes in a transaction mustn't keep its locks, so each has a time limit. It is set here because
 * PgBouncer refuses a connection that asks for one.
 */
export function inTransaction<Result>(db: HubDatabase, work: (trx: HubDatabase) => Promise<Result>): Promise<Result> {
  return db.transaction().execute(async (trx) => {
    await sql`SET LOCAL idle_in_transaction_session_timeout = 60000`.execute(trx);
    return work(trx);
  });
}

/** Hubs that start together take turns, and the first does the work. */
export function migrate(db: HubDatabase): Promise<void> {
  return inTransaction(db, async (trx) => {
    await sql`SELECT pg_advisory_xact_lock(${LOCKS.migrating})`.execute(trx);
    await sql`CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY)`.execute(trx);
    const { rows } = await sql`SELECT version FROM migrations`.execute(trx);
    if (rows.length > MIGRATIONS.length)
      throw new InputError("it was set up by a newer version of Constraint Engine. Upgrade this one");
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index < rows.length) continue;
      await sql.raw(migration).execute(trx);
      await sql`INSERT INTO migrations VALUES (${index + 1})`.execute(trx);
    }
  });
}
