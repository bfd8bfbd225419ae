import { setImmediate } from "node:timers/promises";
import type { CompiledQuery } from "kysely";
import { DAY } from "../../../core/time.ts";
import type { Bindable, Store } from "../../../store/store.ts";
import type { Database } from "./tables.ts";
import { addTallies, type Countable, MOST_DAYS, TALLIED, talliesOf } from "./tallies.ts";

/** Hooks wait while one batch of events is written to the tallies. */
const BATCH = 10_000;
const ROWS_AT_ONCE = 50;

/**
 * Similar events are grouped by the quarter hour, which fits every time zone's days. Those too old for any trend form
 * one group.
 */
const UNTALLIED = `
  SELECT json_group_array(json_object('time', last, 'count', count, 'repository', repository, 'kind', kind, 'rule', rule,
    'data', json_object('severity', grade ->> 0, 'response', grade ->> 1, 'level', grade ->> 2))) AS value
  FROM (
    SELECT max(time) AS last, count(*) AS count, repository, kind, rule,
      iif(kind = 'violation', json_extract(data, '$.severity', '$.response', '$.level'), NULL) AS grade
    FROM events NOT INDEXED WHERE seq > ? AND seq <= ? AND kind IN ('${TALLIED.join("', '")}')
    GROUP BY repository, kind, rule, grade, iif(kind = 'violation' AND time > ?, time / 900000, 0))`;

/**
 * Counts the events that were stored since the last time. Another process may be doing the same, and an `unattended`
 * one then leaves the work to it.
 */
export async function catchUp(store: Store, db: Database, now: number, { unattended = false } = {}): Promise<void> {
  const run = ({ sql, parameters }: CompiledQuery) => store.statement(sql).run(parameters as Bindable[]);
  const newest = store.newest();
  for (let from = store.tallied(); from < newest; from = store.tallied()) {
    const to = Math.min(newest, from + BATCH);
    const events: Countable[] = JSON.parse(store.value(UNTALLIED, [from, to, now - (MOST_DAYS + 1) * DAY]));
    if (events.length === 0 && to < from + BATCH) return;
    const rows = talliesOf(events, now);
    const queries: CompiledQuery[] = [];
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE)
      queries.push(addTallies(db, rows.slice(at, at + ROWS_AT_ONCE)).compile());
    const isOurs = store.exclusively(() => {
      if (store.tallied() !== from) return false;
      queries.forEach(run);
      store.statement("UPDATE tallied SET seq = ?").run([to]);
      return true;
    });
    if (unattended && !isOurs) return;
    if (to < newest) await setImmediate();
  }
}
