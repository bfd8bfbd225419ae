import { Kysely, SqliteDialect } from "kysely";
import type { Bindable, Store } from "../../../store/store.ts";
import type { HistoryQueries } from "../types.ts";
import { catchUp } from "./catch-up.ts";
import { insightOn } from "./index.ts";
import type { Database, Tables } from "./tables.ts";
import { dayOf, expireTallies } from "./tallies.ts";
import { TextIndex } from "./text-index.ts";

export function databaseOf(store: Store): Database {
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

export function localInsight(store: Store, now: () => number): HistoryQueries {
  const db = databaseOf(store);
  let expired: number | undefined;
  let turn: Promise<unknown> = Promise.resolve();
  const update = async () => {
    const before = store.tallied();
    await catchUp(store, db, now());
    // Expiring reads every tally, and they grow only when events are counted.
    if (store.tallied() === before || expired === dayOf(now())) return;
    expired = dayOf(now());
    const { sql, parameters } = expireTallies(db, now()).compile();
    store.statement(sql).run(parameters as Bindable[]);
  };
  const refresh = () => {
    const done = turn.then(update);
    turn = done.catch(() => {});
    return done;
  };
  const index = new TextIndex(store, db);
  return insightOn(db, { now, refresh, shortlist: (query, most) => index.shortlist(query, most) });
}
