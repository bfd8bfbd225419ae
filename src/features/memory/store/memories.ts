import type { Bindable, Store } from "../../../store/store.ts";
import type { Author, MemoryEntry, MemoryVersion } from "../remembered.ts";
import type { ScoredText } from "./scoring.ts";
import { type Span, WordIndex } from "./word-index.ts";

/** An entry as it is stored. A deleted one has no value. */
export interface StoredEntry extends MemoryVersion {
  id: number;
  scope: string;
  key: string;
}

export type LiveEntry = StoredEntry & MemoryEntry;

const IDS_PER_SCOPE = 2 ** 32;
const FIRST_ID = `s.id * ${IDS_PER_SCOPE}`;
const LAST_ID = `coalesce((SELECT max(id) FROM memories WHERE id BETWEEN ${FIRST_ID} AND ${FIRST_ID} + ${IDS_PER_SCOPE - 1}), ${FIRST_ID})`;
const version = (table: string) =>
  ["revision", "value", "updated_at", "saved_by", "name"].map((column) => `'${column}', ${table}.${column}`).join(", ");
const entry = (table: string) => `json_object('id', m.id, 'scope', s.name, 'key', m.key, ${version(table)})`;
const ENTRIES = "memory_scopes s CROSS JOIN memories m ON m.scope = s.id";
/** With the repository as ?1, and the names as ?2. */
const IN_SCOPES = "s.repository IN ('', ?1) AND s.name IN (SELECT value FROM json_each(?2))";

/** Remembered entries as one repository sees them: the scope `project` is its own, and the others are shared. */
export class Memories {
  private readonly store: Store;
  private readonly repository: string;
  private readonly index: WordIndex;

  constructor(store: Store, repository: string) {
    this.store = store;
    this.repository = repository;
    this.index = new WordIndex(store, "memory_words");
  }

  /** The newest change to any entry. */
  get revision(): number {
    return this.store.value("SELECT coalesce(max(revision), 0) AS value FROM memory_history", []);
  }

  scopes(): string[] {
    return this.all("json_quote(name)", "memory_scopes WHERE repository IN ('', ?) ORDER BY name", [this.repository]);
  }

  find(scope: string, key: string): StoredEntry | undefined {
    const from = `${ENTRIES} WHERE s.name = ? AND s.repository = ? AND m.key = ?`;
    return (
      JSON.parse(
        this.store.value(`SELECT (SELECT ${entry("m")} FROM ${from}) AS value`, [scope, this.ownerOf(scope), key]),
      ) ?? undefined
    );
  }

  /** Newest first. */
  list(scopes: string[]): LiveEntry[] {
    return this.within(scopes, "m.value IS NOT NULL ORDER BY m.updated_at DESC, m.revision DESC");
  }

  /** Newest first. */
  deleted(scopes: string[], limit: number): StoredEntry[] {
    return this.within(scopes, "m.value IS NULL ORDER BY m.revision DESC LIMIT ?3", limit);
  }

  newest(scope: string, author: Author["saved_by"], limit: number): LiveEntry[] {
    const from = `memories m INDEXED BY memories_by_rank CROSS JOIN memory_scopes s ON s.id = m.scope
      WHERE m.scope = (SELECT id FROM memory_scopes WHERE name = ? AND repository = ?)
      AND m.saved_by = ? AND m.value IS NOT NULL ORDER BY m.updated_at DESC LIMIT ?`;
    return this.all(entry("m"), from, [scope, this.ownerOf(scope), author, limit]);
  }

  count(scopes: string[]): number {
    const sql = `SELECT count(*) AS value FROM memory_scopes s CROSS JOIN memories m INDEXED BY memories_by_rank
      WHERE ${IN_SCOPES} AND m.scope = s.id AND m.value IS NOT NULL`;
    return this.store.value(sql, [this.repository, JSON.stringify(scopes)]);
  }

  /** Newest first, deletions too. */
  changedSince(scopes: string[], revision: number, limit: number): StoredEntry[] {
    return this.within(scopes, "m.revision > ?3 ORDER BY m.revision DESC LIMIT ?4", revision, limit);
  }

  withIds(ids: number[]): StoredEntry[] {
    const from = `json_each(?) wanted CROSS JOIN memories m ON m.id = wanted.value
      CROSS JOIN memory_scopes s ON s.id = m.scope`;
    return this.all(entry("m"), from, [JSON.stringify(ids)]);
  }

  /** The entries that best match a text, best first. */
  matches(scopes: string[], text: string, most: number): ScoredText[] {
    const span = `json_object('first', ${FIRST_ID} + 1, 'last', ${LAST_ID})`;
    const spans = this.all<Span>(span, `memory_scopes s WHERE ${IN_SCOPES}`, [this.repository, JSON.stringify(scopes)]);
    return this.index.best(text, spans, most);
  }

  /** Newest first. */
  history({ id }: StoredEntry): MemoryVersion[] {
    return this.all(`json_object(${version("h")})`, "memory_history h WHERE entry = ? ORDER BY revision DESC", [id]);
  }

  /** Agents' changes to these scopes, in this repository, that the person is yet to see. Each is handed out once. */
  takeUnseen(scopes: string[]): StoredEntry[] {
    const from = `memory_history h CROSS JOIN memories m ON m.id = h.entry CROSS JOIN memory_scopes s ON s.id = m.scope
      WHERE h.unseen_in = ?1 AND ${IN_SCOPES} ORDER BY h.revision`;
    const hash = this.store.statement(
      "UPDATE memory_history SET unseen_in = NULL WHERE revision = ? AND unseen_in IS NOT NULL",
    );
    const changes = this.all<StoredEntry>(entry("h"), from, [this.repository, JSON.stringify(scopes)]);
    return changes.length === 0
      ? []
      : this.store.exclusively(() => changes.filter(({ revision }) => hash.run([revision]).changes > 0));
  }

  /** Gives an entry a new state. The caller holds the store's lock, and has found `old` under it. */
  write(old: StoredEntry | undefined, next: Omit<StoredEntry, "id" | "revision">, isUnseen: boolean): void {
    const { scope, key, value, updated_at, saved_by, name } = next;
    const id = old?.id ?? this.newId(scope);
    const state = [id, value, updated_at, saved_by, name];
    const { lastInsertRowid } = this.store
      .statement(
        "INSERT INTO memory_history (entry, value, updated_at, saved_by, name, unseen_in) VALUES (?, ?, ?, ?, ?, ?)",
      )
      .run([...state, isUnseen ? this.repository : null]);
    this.store
      .statement(
        "REPLACE INTO memories (id, value, updated_at, saved_by, name, scope, key, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      )
      .run([...state, Math.floor(id / IDS_PER_SCOPE), key, Number(lastInsertRowid)]);
    if (old && old.value !== null) this.index.remove(id);
    if (value !== null) this.index.add(id, `${key} ${value}`);
  }

  /** Notes that an entry still holds. */
  touch({ id }: StoredEntry, time: number): void {
    this.store.statement("UPDATE memories SET updated_at = ? WHERE id = ?").run([time, id]);
  }

  eraseValues({ id }: StoredEntry): void {
    this.store.statement("DELETE FROM memory_history WHERE entry = ? AND value IS NOT NULL").run([id]);
  }

  private ownerOf(scope: string): string {
    return scope === "project" ? this.repository : "";
  }

  private newId(scope: string): number {
    const values = [scope, this.ownerOf(scope)];
    this.store.statement("INSERT OR IGNORE INTO memory_scopes (name, repository) VALUES (?, ?)").run(values);
    const sql = `SELECT ${LAST_ID} + 1 AS value FROM memory_scopes s WHERE name = ? AND repository = ?`;
    return this.store.value(sql, values);
  }

  private within<Row = StoredEntry>(scopes: string[], rest: string, ...values: Bindable[]): Row[] {
    const from = `${ENTRIES} WHERE ${IN_SCOPES} AND ${rest}`;
    return this.all(entry("m"), from, [this.repository, JSON.stringify(scopes), ...values]);
  }

  /** Rows come as one text of JSON, which keeps a NUL in a value and needs no cursor. */
  private all<Row>(json: string, from: string, values: Bindable[]): Row[] {
    const sql = `SELECT '[' || coalesce(group_concat(item), '') || ']' AS value FROM (SELECT ${json} AS item FROM ${from})`;
    return JSON.parse(this.store.value(sql, values));
  }
}
