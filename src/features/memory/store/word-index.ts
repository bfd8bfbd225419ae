import type { Store } from "../../../store/store.ts";
import { type ScoredText, WordScores } from "./scoring.ts";
import { topicsOf, wordsOf } from "./words.ts";

/** Rows of the index that a search may see. */
export interface Span {
  first: number;
  last: number;
}

const MOST_WORDS = 200;
/** How many rows a search reads in one pass: in all, and for a rare or a common word. A commoner one says too little. */
const MOST_ROWS = { search: 12_000, rare: 150, common: 2_500 };

const sizeOf = (spans: Span[]) => spans.reduce((sum, { first, last }) => sum + last - first + 1, 0);

/** What each connection's temporary index holds. */
const temporaryTexts = new WeakMap<Store, string>();

/** A long prompt is mostly pasted text, with the request before or after it. */
function queryWords(text: string): string[] {
  const words = topicsOf(text.length > 8_000 ? `${text.slice(0, 4_000)} ${text.slice(-4_000)}` : text);
  return words.length > MOST_WORDS ? [...words.slice(0, MOST_WORDS / 2), ...words.slice(-MOST_WORDS / 2)] : words;
}

/** An FTS5 table of texts. */
export class WordIndex {
  private readonly store: Store;
  private readonly table: string;

  constructor(store: Store, table: string) {
    this.store = store;
    this.table = table;
  }

  /** An index that lasts as long as the connection, of just these texts. Their ids are their places in the list. */
  static temporary(store: Store, texts: string[]): WordIndex {
    const joined = texts.join("\n");
    const index = new WordIndex(store, "passing_words");
    if (temporaryTexts.get(store) === joined) return index;
    const columns = "words, detail = none, tokenize = 'porter unicode61 remove_diacritics 2'";
    store.statement(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.passing_words USING fts5(${columns})`).run([]);
    store.statement("DELETE FROM passing_words").run([]);
    store
      .statement("INSERT INTO passing_words (rowid, words) SELECT key, value FROM json_each(?)")
      .run([JSON.stringify(texts.map((text) => wordsOf(text).join(" ")))]);
    temporaryTexts.set(store, joined);
    return index;
  }

  add(id: number, text: string): void {
    this.store
      .statement(`INSERT INTO ${this.table} (rowid, words) VALUES (CAST(? AS INTEGER), ?)`)
      .run([id, wordsOf(text).join(" ")]);
  }

  remove(id: number): void {
    this.store.statement(`DELETE FROM ${this.table} WHERE rowid = CAST(? AS INTEGER)`).run([id]);
  }

  /**
   * The rows that best match a text, best first, each scored by the BM25 weights of the words that it shares. FTS5's own
   * `bm25()` would weigh a word by rows outside the spans, and look up the length of every row that has a common word.
   */
  best(text: string, spans: Span[], most: number): ScoredText[] {
    const offsets = spans.map((_, at) => sizeOf(spans.slice(0, at)));
    const table = JSON.stringify(spans.map(({ first, last }, at) => [first, last, first - (offsets[at] ?? 0)]));
    const tally = new WordScores(sizeOf(spans));
    /** Counts the queries that few enough rows match, and returns the others. */
    const count = (queries: string[], limit: number) => {
      const found = this.places(queries, table, Math.min(limit, Math.floor(MOST_ROWS.search / queries.length)));
      for (const places of found) if (places) tally.add(places);
      return queries.filter((_, at) => found[at] === null);
    };
    const phrases = queryWords(text).map((word) => `"${word}"`);
    if (phrases.length === 0) return [];
    const common = count(phrases, MOST_ROWS.rare);
    if (common.length > 0 && !tally.isDecided) {
      const everywhere = count(common, MOST_ROWS.common);
      // Words that are common alone may be rare together.
      if (everywhere.length > 1) count([everywhere.join(" AND ")], MOST_ROWS.common);
    }
    return tally.best(most).map(({ id: place, score }) => {
      const at = offsets.findLastIndex((offset) => offset <= place);
      return { id: place - (offsets[at] ?? 0) + (spans[at]?.first ?? 0), score };
    });
  }

  /** For each query, the places in the spans of the rows that match, or null if there are more than `limit`. */
  private places(queries: string[], spans: string, limit: number): (number[] | null)[] {
    const hits = `SELECT words.rowid - span.shift AS place FROM span CROSS JOIN ${this.table} words
      WHERE ${this.table} MATCH query.value AND words.rowid BETWEEN span.low AND span.high LIMIT ?3 + 1`;
    const sql = `WITH span (low, high, shift) AS MATERIALIZED (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?2))
      SELECT '[' || group_concat((SELECT iif(count(*) > ?3, 'null', json_group_array(place)) FROM (${hits}))) || ']' AS value
      FROM json_each(?1) query`;
    return JSON.parse(this.store.value(sql, [JSON.stringify(queries), spans, limit]));
  }
}
