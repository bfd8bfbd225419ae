import type { EventKind } from "../../../core/events/events.ts";
import type { Store } from "../../../store/store.ts";
import type { Tally } from "../types.ts";

/** Rule by rule, since the index has them in that order: grouping would sort every event. */
const TOTALS = `
  WITH RECURSIVE rules(id) AS (
    SELECT min(rule) FROM events INDEXED BY events_by_rule WHERE repository = ?1 AND rule IS NOT NULL
    UNION ALL
    SELECT (SELECT min(rule) FROM events INDEXED BY events_by_rule WHERE repository = ?1 AND rule > rules.id)
    FROM rules WHERE id IS NOT NULL)
  SELECT json_group_array(json_array(id, json((
    SELECT json_object('count', count(*), 'last', max(time)) FROM events INDEXED BY events_by_rule
    WHERE repository = ?1 AND rule = rules.id AND kind = ?2)))) AS value
  FROM rules WHERE id IS NOT NULL`;

/** For each rule, its events of one kind over all time, without the tallies. */
export function countEvents(store: Store, repository: string, kind: EventKind): Tally {
  const all: Tally = new Map(JSON.parse(store.value(TOTALS, [repository, kind])));
  return new Map([...all].filter(([, { count }]) => count > 0));
}
