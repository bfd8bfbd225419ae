import type { StoredEvent } from "../core/events/events.ts";
import { cleanEvent, KINDS_WITH_TEXT } from "../core/events/stored-text.ts";
import { Store } from "./store.ts";

const BATCH = 500;
/** A hook may be waiting, so a long history is cleaned over several openings. */
const BUDGET_MS = 1_000;
/** What `unclean.seq` holds when the events are clean, and then when the file is. */
const [EVENTS_DONE, FILE_DONE] = [0, -1];
const NEXT_BATCH = `SELECT json_group_array(json_object('seq', seq, 'kind', kind, 'rule', rule, 'data', data)) AS value
  FROM (SELECT * FROM events NOT INDEXED WHERE seq <= ? AND kind IN (SELECT value FROM json_each(?)) ORDER BY seq DESC LIMIT ?)`;

type Row = Pick<StoredEvent, "seq" | "kind" | "rule"> & { data: string };

const progressOf = (store: Store) => store.value<number | null>("SELECT max(seq) AS value FROM unclean", []);

function cleanRow(store: Store, row: Row): void {
  let clean: { rule?: string; data: unknown };
  try {
    clean = cleanEvent({ ...row, data: JSON.parse(row.data) });
  } catch {
    // An event that lacks a field of its kind is kept as it is, so that it can't hold up the others.
    return;
  }
  const data = JSON.stringify(clean.data);
  if (data !== row.data || clean.rule !== row.rule)
    store.statement("UPDATE events SET rule = ?, data = ? WHERE seq = ?").run([clean.rule ?? null, data, row.seq]);
}

function cleanBatch(store: Store): void {
  // Another process may have gone on since this one looked.
  const from = progressOf(store) ?? FILE_DONE;
  if (from <= EVENTS_DONE) return;
  const rows: Row[] = JSON.parse(store.value(NEXT_BATCH, [from, JSON.stringify(KINDS_WITH_TEXT), BATCH]));
  for (const row of rows) cleanRow(store, row);
  const next = (rows[BATCH - 1]?.seq ?? 1) - 1;
  store.statement("UPDATE unclean SET seq = ?").run([next]);
  if (
    next > EVENTS_DONE ||
    !store.value("SELECT count(*) AS value FROM sqlite_master WHERE name = 'stop_text_end'", [])
  )
    return;
  // The next search fills the index again.
  store.statement("INSERT INTO stop_text (stop_text) VALUES ('delete-all')").run([]);
  store.statement("UPDATE stop_text_end SET seq = 0").run([]);
}

/**
 * Removes secrets from the events that earlier versions stored, newest first. Then it rewrites the file and empties
 * the write-ahead log, because both still hold the old text. What is left undone is taken up at the next opening.
 */
export function cleanUp(store: Store, budget = BUDGET_MS): void {
  if (progressOf(store) === null) return;
  const end = performance.now() + budget;
  do store.exclusively(() => cleanBatch(store));
  while ((progressOf(store) ?? FILE_DONE) > EVENTS_DONE && performance.now() < end);
  if (progressOf(store) === EVENTS_DONE) {
    store.prepare("VACUUM").run([]);
    store.statement("UPDATE unclean SET seq = ?").run([FILE_DONE]);
  }
  if (progressOf(store) === FILE_DONE && store.emptyLog()) store.statement("DELETE FROM unclean").run([]);
}

export async function openCleaned(file: string): Promise<Store> {
  const store = await Store.open(file);
  try {
    cleanUp(store);
  } catch {
    // A full disk or a busy file mustn't keep the history from being read, and the next opening tries again.
  }
  return store;
}
