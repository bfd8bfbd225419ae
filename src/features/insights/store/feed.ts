import { type SqlBool, sql } from "kysely";
import type { EventData } from "../../../core/events/events.ts";
import { DOUBT_IDS } from "../../../core/verdict/doubts.ts";
import { type LaterEvent, NEXT_ACTION_KINDS, nextActionOf } from "../next-action.ts";
import type { FeedPage, FeedQuery, Stop } from "../types.ts";
import { type Database, eventsIn, field, type Tables } from "./tables.ts";
import { HOUR } from "./tallies.ts";

/** A page looks through this many violations at most, so that a rare match costs no more in a long history. */
const WINDOW = 5_000;

type Place = { time: number; seq: number };

const dataText = sql<string>`cast(events.data as text)`.as("data");
const cursorOf = ({ time, seq }: Place) => `${time}-${seq}`;

/** The bound on `time` alone is what an index can use. */
const olderThan = (time: number, seq: number) => sql<SqlBool>`(time <= ${time} and (time < ${time} or seq < ${seq}))`;
const asNewAs = ({ time, seq }: Place) => sql<SqlBool>`(time >= ${time} and (time > ${time} or seq >= ${seq}))`;

/** The `seq` of each violation that might fit a query, if they are known to be at most `most`. */
export type Shortlist = (query: FeedQuery, most: number) => Promise<number[] | undefined>;

export const wordsIn = ({ search }: FeedQuery): string[] => search?.match(/\S+/g) ?? [];

export const searchedText = sql.join(
  [sql`rule`, field("action"), field("statement"), sql`events.data -> 'evidence' ->> 'observed'`].map(
    (part) => sql`coalesce(${part}, '')`,
  ),
  sql` || ' ' || `,
);

const holds = (word: string) =>
  sql<SqlBool>`lower(${searchedText}) like lower(${`%${word.replace(/[!%_]/g, "!$&")}%`}) escape '!'`;

/** SQL for SQLite only. Without it, SQLite would scan the whole history in time order. */
const among = (seqs: number[]) =>
  sql<Tables["events"]>`(select * from events not indexed
    where seq in (select value from json_each(${JSON.stringify(seqs)})))`.as("events");

/** The first event of a kind in the hour after a stop, in its session. The stop's own call doesn't follow it. */
function following(kind: (typeof NEXT_ACTION_KINDS)[number]) {
  const sameRule = sql`coalesce(later.rule, '') = events.rule`;
  const also = {
    violation: sql`coalesce(${field("call", "later")}, '') <> coalesce(${field("call")}, '')`,
    sequel: sql`${field("action", "later")} <> ${field("action")}`,
    kept: sameRule,
    overridden: sameRule,
  }[kind as string];
  return sql<number | null>`(
    select later.seq from events as later
    where later.session = events.session and later.kind = ${sql.lit(kind)}
      and later.time between events.time and events.time + ${sql.lit(HOUR)} and later.seq > events.seq
      and ${also ?? sql`true`}
    order by later.time, later.seq limit 1)`.as(kind);
}

async function eventsAt(db: Database, seqs: unknown[]) {
  const wanted = [...new Set(seqs.filter((seq) => seq !== null).map(Number))];
  const query = db.selectFrom("events").select(["seq", "rule", dataText]).where("seq", "in", wanted);
  const rows = wanted.length > 0 ? await query.execute() : [];
  return new Map(rows.map(({ seq, rule, data }) => [Number(seq), { seq: Number(seq), rule, data: JSON.parse(data) }]));
}

/** `people` says that the events have a person, as a hub's do. */
export async function feed(db: Database, query: FeedQuery, people: boolean, shortlist?: Shortlist): Promise<FeedPage> {
  const { rule, session, severity, response, cursor, limit = 50 } = query;
  const [time = 0, seq = 0] = cursor?.split("-").map(Number) ?? [];
  // A rule is indexed only within its repository.
  const [indexedRule, otherRule] = query.repository === undefined ? [undefined, rule] : [rule, undefined];
  const filters = [
    ...Object.entries({ severity, response }).flatMap(([key, value]) =>
      value ? sql<SqlBool>`${field(key)} = ${value}` : [],
    ),
    ...(otherRule === undefined ? [] : [sql<SqlBool>`rule = ${otherRule}`]),
    ...wordsIn(query).map(holds),
  ];
  const listed = filters.length > 0 ? await shortlist?.(query, WINDOW) : undefined;
  const indexed = eventsIn(db, query, "violation", listed && among(listed))
    .where((eb) => eb.and({ rule: indexedRule, session }))
    .$if(cursor !== undefined, (all) => all.where(olderThan(time, seq)))
    .orderBy("time", "desc")
    .orderBy("seq", "desc");
  const edge =
    filters.length > 0 && !listed
      ? await indexed.select(["time", "seq"]).limit(1).offset(WINDOW).executeTakeFirst()
      : undefined;
  const found = await indexed
    .where((eb) => eb.and(edge ? [asNewAs(edge), ...filters] : filters))
    .select(["time", "seq"])
    .limit(limit + 1)
    .execute();
  const shown = found.slice(0, limit);
  const end = found.length > limit ? shown.at(-1) : edge;
  return { stops: shown.length > 0 ? await stopsAt(db, shown, people) : [], next: end && cursorOf(end) };
}

async function stopsAt(db: Database, places: Place[], people: boolean): Promise<Stop[]> {
  const rows = await db
    .selectFrom("events")
    .where(
      "seq",
      "in",
      places.map(({ seq }) => seq),
    )
    .select(["id", "time", "repository", "session", "rule", dataText, ...NEXT_ACTION_KINDS.map(following)])
    .$if(people, (all) => all.select("person"))
    .orderBy("time", "desc")
    .orderBy("seq", "desc")
    .execute();
  const later = await eventsAt(
    db,
    rows.flatMap((row) => NEXT_ACTION_KINDS.map((kind) => row[kind])),
  );
  return rows.map((row) => {
    const data: EventData["violation"] = JSON.parse(row.data);
    const after: LaterEvent = Object.fromEntries(NEXT_ACTION_KINDS.map((kind) => [kind, later.get(Number(row[kind]))]));
    const { call, digest, countable, path, ...shown } = data;
    return {
      ...shown,
      // A hub isn't sent these.
      message: data.message ?? data.statement,
      evidence: data.evidence ?? { observed: "", expected: "" },
      constraint_id: row.rule ?? "",
      id: row.id,
      timestamp: new Date(Number(row.time)).toISOString(),
      repository: row.repository,
      session: row.session ?? undefined,
      person: row.person,
      doubt: DOUBT_IDS.includes(row.rule ?? "") || undefined,
      next: nextActionOf({ rule: row.rule ?? undefined, data }, after),
    };
  });
}
