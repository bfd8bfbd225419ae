import { setImmediate } from "node:timers/promises";
import { type CompiledQuery, Kysely, SqliteDialect } from "kysely";
import type { Insight } from "../../core/insights.ts";
import { DAY } from "../../core/time.ts";
import type { Bindable, Store } from "../store.ts";
import { insightOn } from "./index.ts";
import type { Database, Tables } from "./tables.ts";
import { addTallies, type Countable, dayOf, expireTallies, MOST_DAYS, TALLIED, talliesOf } from "./tallies.ts";

/** Hooks wait while one batch of events is written to the tallies. */
const BATCH = 10_000;
const ROWS_AT_ONCE = 50;

/** Like events come as one: those of a quarter of an hour, at which any time zone's days end, or all that no trend shows. */
const UNTALLIED = `
  SELECT json_group_array(json_object('time', last, 'count', count, 'repository', repository, 'kind', kind, 'rule', rule,
    'data', json_object('severity', grade ->> 0, 'response', grade ->> 1, 'level', grade ->> 2))) AS value
  FROM (
    SELECT max(time) AS last, count(*) AS count, repository, kind, rule,
      iif(kind = 'violation', json_extract(data, '$.severity', '$.response', '$.level'), NULL) AS grade
    FROM events NOT INDEXED WHERE seq > ? AND seq <= ? AND kind IN ('${TALLIED.join("', '")}')
    GROUP BY repository, kind, rule, grade, iif(kind = 'violation' AND time > ?, time / 900000, 0))`;

function databaseOf(store: Store): Database {
  const prepare = (text: string) => {
    const statement = store.prepare(text);
    return {
      reader: true,
      all: (values: readonly unknown[]) => statement.all(values as Bindable[]),
      run: (values: readonly unknown[]) => statement.run(values as Bindable[]),
      iterate: (values: readonly unknown[]) => statement.iterate(values as Bindable[]),
    };
  };
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database: { prepare, close: () => {} } }) });
}

/** Counts the events that were stored since the last time. Another process may be doing the same. */
async function catchUp(store: Store, db: Database, now: number): Promise<void> {
  const run = ({ sql, parameters }: CompiledQuery) => store.statement(sql).run(parameters as Bindable[]);
  const tallied = () => store.value<number>("SELECT seq AS value FROM tallied", []);
  const newest = store.newest();
  for (let from = tallied(); from < newest; from = tallied()) {
    const to = Math.min(newest, from + BATCH);
    const events: Countable[] = JSON.parse(store.value(UNTALLIED, [from, to, now - (MOST_DAYS + 1) * DAY]));
    if (events.length === 0 && to < from + BATCH) return;
    const rows = talliesOf(events, now);
    const queries: CompiledQuery[] = [];
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE)
      queries.push(addTallies(db, rows.slice(at, at + ROWS_AT_ONCE)).compile());
    store.exclusively(() => {
      if (tallied() !== from) return;
      queries.forEach(run);
      store.statement("UPDATE tallied SET seq = ?").run([to]);
    });
    if (to < newest) await setImmediate();
  }
}

export function localInsight(store: Store, now: () => number): Insight {
  const db = databaseOf(store);
  let expired: number | undefined;
  let turn: Promise<unknown> = Promise.resolve();
  const update = async () => {
    await catchUp(store, db, now());
    if (expired === dayOf(now())) return;
    expired = dayOf(now());
    const { sql, parameters } = expireTallies(db, now()).compile();
    store.statement(sql).run(parameters as Bindable[]);
  };
  const refresh = () => {
    const done = turn.then(update);
    turn = done.catch(() => {});
    return done;
  };
  return insightOn(db, { now, refresh });
}
