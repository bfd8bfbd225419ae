import type { EventKind, StoredEvent } from "../../../core/events/events.ts";
import type { Store } from "../../../store/store.ts";

/** The last event that was sent. Pruning can reuse its `seq`, so its id is kept too. */
export interface Cursor {
  seq: number;
  id: string;
}

export interface Unsent {
  repository: string;
  kinds: readonly EventKind[];
  since: number;
  cursor?: Cursor;
}

function where(store: Store, { repository, kinds, since, cursor }: Unsent): [string, (string | number)[]] {
  const holds =
    cursor && store.value("SELECT count(*) AS value FROM events WHERE seq = ? AND id = ?", [cursor.seq, cursor.id]);
  return [
    `events ${holds ? "NOT INDEXED" : "INDEXED BY events_by_time"}
     WHERE seq > ? AND repository = ? AND time >= ? AND kind IN (${kinds.map(() => "?")})`,
    [holds ? cursor.seq : 0, repository, since, ...kinds],
  ];
}

/** Oldest first. The history is the outbox, so recording an event costs nothing more for being shared. */
export function unsentEvents(store: Store, unsent: Unsent, limit: number): StoredEvent[] {
  const [from, values] = where(store, unsent);
  const event =
    "json_object('seq', seq, 'id', id, 'time', time, 'kind', kind, 'session', session, 'rule', rule, 'data', json(data))";
  const sql = `SELECT json_group_array(${event}) AS value FROM (SELECT * FROM ${from} ORDER BY seq LIMIT ?)`;
  return JSON.parse(store.value(sql, [...values, limit]));
}

export function countUnsent(store: Store, unsent: Unsent): number {
  const [from, values] = where(store, unsent);
  return store.value(`SELECT count(*) AS value FROM ${from}`, values);
}
