import { sql } from "kysely";
import { DAY } from "../../core/time.ts";
import { addTallies, type Database, expireTallies, talliesOf } from "../../features/insights/shared.ts";
import { type Batch, LIMITS } from "../../features/team/protocol.ts";
import { announce } from "./changes.ts";
import { type HubDatabase, inTransaction, LOCKS } from "./schema.ts";

type Countable = Parameters<typeof talliesOf>[0][number];

const AT_ONCE = { tallied: 25_000, expired: 10_000 };
/** In every time zone, hours and days begin on one of these. */
const QUARTER_HOUR = 900_000;

/** The tables that have the same shape on a hub and in a machine's own store. */
export const history = (db: HubDatabase) => db as unknown as Database;

/**
 * Stores a batch in one statement, so all of it or none, and returns how many events were new. Ids and sessions are
 * the person's own, so nobody can take another's. A clock that runs ahead can't put an event in the future.
 */
export async function storeBatch(db: HubDatabase, person: string, { repository, events }: Batch): Promise<number> {
  const { rows } = await sql<{ stored: number }>`
    WITH stored AS (
      INSERT INTO events (person, repository, id, time, kind, session, rule, data)
      SELECT ${person}::text, ${repository}, id, least(time, ${Date.now()}), kind, ${person}::text || ':' || session, rule, data
      FROM jsonb_to_recordset(${JSON.stringify(events)}) AS batch (id text, time bigint, kind text, session text, rule text, data jsonb)
      ON CONFLICT (person, id) DO NOTHING
      RETURNING seq
    )
    INSERT INTO untallied (seqs) SELECT array_agg(seq) FROM stored HAVING count(*) > 0
    RETURNING cardinality(seqs) AS stored`.execute(db);
  return rows[0]?.stored ?? 0;
}

/**
 * Counts stored batches into the tallies, and tells open pages. Every batch touches the same totals, so doing this
 * as it arrives would make all machines wait for each other. True if it is far behind.
 */
export function tallyBatches(db: HubDatabase): Promise<boolean> {
  return inTransaction(db, async (trx) => {
    const lock = await sql<{ held: boolean }>`SELECT pg_try_advisory_xact_lock(${LOCKS.tallying}) AS held`.execute(trx);
    if (!lock.rows[0]?.held) return false;
    const { rows: events } = await sql<Countable>`
      WITH queue AS (
        SELECT id, sum(cardinality(seqs)) OVER (ORDER BY id) AS so_far FROM untallied ORDER BY id LIMIT ${AT_ONCE.tallied}
      ), taken AS (
        DELETE FROM untallied WHERE id IN (SELECT id FROM queue WHERE so_far <= ${AT_ONCE.tallied}) RETURNING seqs
      )
      SELECT repository, person, kind, rule, count(*), max(time) AS time,
        json_build_object('severity', data ->> 'severity', 'response', data ->> 'response') AS data
      FROM events WHERE seq = any(ARRAY(SELECT unnest(seqs) FROM taken))
      GROUP BY repository, person, kind, rule, data ->> 'severity', data ->> 'response', time / ${QUARTER_HOUR}`.execute(
      trx,
    );
    if (events.length === 0) return false;
    const rows = JSON.stringify(talliesOf(events, Date.now()));
    await addTallies(history(trx), sql`SELECT * FROM json_populate_recordset(NULL::tallies, ${rows})`).execute();
    const distinct = <Key extends "repository" | "kind">(key: Key) => [...new Set(events.map((event) => event[key]))];
    await announce(trx, { repositories: distinct("repository"), kinds: distinct("kind") });
    return events.reduce((sum, { count = 1 }) => sum + count, 0) > AT_ONCE.tallied - LIMITS.events;
  });
}

/** Repositories may use one id for different rules, so name the repository where it is known. */
export async function statements(db: HubDatabase, repository = ""): Promise<{ id: string; message: string }[]> {
  const { rows } = await sql<{ id: string; message: string }>`
    SELECT id, statement AS message FROM rules
    UNION ALL
    SELECT broken.rule, latest.statement
    FROM (
      SELECT DISTINCT rule FROM tallies
      WHERE repository = ${repository} AND person = '' AND kind = 'violation' AND span = 'all'
    ) AS broken, LATERAL (
      SELECT data ->> 'statement' AS statement FROM events
      WHERE rule = broken.rule AND kind = 'violation'
        ${repository ? sql`AND repository = ${repository}` : sql``}
      ORDER BY time DESC LIMIT 1
    ) AS latest
    WHERE broken.rule NOT IN (SELECT id FROM rules)`.execute(db);
  return rows;
}

/** Overrides are audit entries, and are never dropped. True if there may be more to do. */
export async function expire(db: HubDatabase, days: number): Promise<boolean> {
  const before = Date.now() - days * DAY;
  const old = db.selectFrom("events").select("seq").where("kind", "=", "violation").where("time", "<", before);
  const { numDeletedRows } = await db
    .deleteFrom("events")
    .where("seq", "in", old.limit(AT_ONCE.expired).forUpdate().skipLocked())
    .executeTakeFirstOrThrow();
  if (Number(numDeletedRows) === AT_ONCE.expired) return true;
  await expireTallies(history(db), Date.now()).execute();
  await db.deleteFrom("machines").where("checked_in", "<", before).execute();
  return false;
}
