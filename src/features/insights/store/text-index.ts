import { setTimeout } from "node:timers/promises";
import { sql } from "kysely";
import type { Store } from "../../../store/store.ts";
import type { FeedQuery } from "../types.ts";
import { searchedText, wordsIn } from "./feed.ts";
import { type Database, field } from "./tables.ts";

/** Made by the first search, so a history that nobody searches doesn't carry it. */
const TABLES = [
  `CREATE VIRTUAL TABLE IF NOT EXISTS stop_text
     USING fts5(text, content = '', contentless_delete = 1, detail = none, tokenize = trigram)`,
  "CREATE TABLE IF NOT EXISTS stop_text_end (seq INTEGER NOT NULL)",
  "INSERT INTO stop_text_end SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM stop_text_end)",
];
const DROP_EXPIRED = `DELETE FROM stop_text WHERE rowid IN (SELECT rowid FROM stop_text
  WHERE rowid < (SELECT seq FROM events NOT INDEXED WHERE kind = 'violation' ORDER BY seq LIMIT 1) LIMIT 500)`;
const MATCHING = `SELECT json_group_array(rowid) AS value
  FROM (SELECT rowid FROM stop_text WHERE stop_text MATCH ? LIMIT ?)`;

/** Hooks wait while one batch of events is indexed, and get their turn in the pause after it. */
const BATCH = 1_000;
const PAUSE_MS = 5;
/** A search waits for this many events to be indexed. More are left to the background. */
const FEW_BEHIND = 2_000;

/** A filter's value is indexed as one trigram that no text has. */
const MARKS = [
  ["severity", "\u0001"],
  ["response", "\u0002"],
] as const;

function trigramsOf(query: FeedQuery): string[] {
  const marks = MARKS.flatMap(([key, mark]) => (query[key] ? mark + query[key].slice(0, 2) : []));
  return [...wordsIn(query), query.rule ?? "", ...marks].flatMap((word) => {
    const letters = [...word];
    return letters.slice(2).map((_, at) => letters.slice(at, at + 3).join(""));
  });
}

/** A trigram index of violations, so that a rare word is found without reading them all. */
export class TextIndex {
  private readonly store: Store;
  private readonly insert: string;
  private isMade = false;
  private isBuilding = false;

  constructor(store: Store, db: Database) {
    const marks = MARKS.map(([key, mark]) => sql`${sql.lit(mark)} || substr(coalesce(${field(key)}, ''), 1, 2)`);
    const text = sql.join([searchedText, ...marks], sql` || `).compile(db).sql;
    this.store = store;
    this.insert = `INSERT INTO stop_text (rowid, text)
      SELECT seq, ${text} FROM events NOT INDEXED WHERE seq > ? AND seq <= ? AND kind = 'violation'`;
  }

  async shortlist(query: FeedQuery, most: number): Promise<number[] | undefined> {
    const trigrams = [...new Set(trigramsOf(query))];
    // The first window of a search is all of a short history.
    if (trigrams.length === 0 || this.store.newest() <= most || !this.catchUp()) return undefined;
    const match = trigrams.map((each) => `"${each.replaceAll('"', '""')}"`).join(" ");
    const seqs: number[] = JSON.parse(this.store.value(MATCHING, [match, most + 1]));
    return seqs.length > most ? undefined : seqs;
  }

  /** False while the index is being built. */
  private catchUp(): boolean {
    if (!this.isMade) for (const table of TABLES) this.store.statement(table).run([]);
    this.isMade = true;
    if (this.isBuilding) return false;
    if (this.behind() > FEW_BEHIND) {
      // If this fails, the next search tries again, and reads the events themselves meanwhile.
      this.build().catch(() => {});
      return false;
    }
    while (this.behind() > 0) this.addBatch();
    return true;
  }

  private async build(): Promise<void> {
    this.isBuilding = true;
    try {
      for (; this.behind() > 0; await setTimeout(PAUSE_MS, undefined, { ref: false })) this.addBatch();
    } finally {
      this.isBuilding = false;
    }
  }

  private end(): number {
    return this.store.value("SELECT seq AS value FROM stop_text_end", []);
  }

  private behind(): number {
    return this.store.newest() - this.end();
  }

  private addBatch(): void {
    const { store } = this;
    store.exclusively(() => {
      const from = this.end();
      const to = Math.min(store.newest(), from + BATCH);
      store.statement(DROP_EXPIRED).run([]);
      store.statement(this.insert).run([from, to]);
      store.statement("UPDATE stop_text_end SET seq = ?").run([to]);
    });
  }
}
