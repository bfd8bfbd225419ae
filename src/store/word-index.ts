import { wordsOf } from "../core/words.ts";
import type { Store } from "./store.ts";

/** Rows of the index that a search may see. */
export interface Span {
  first: number;
  last: number;
}

const MOST_WORDS = 200;
/** How many rows a search reads, in all and for one word. A word in more rows than its share says too little. */
const MOST_ROWS = { search: 24_000, word: 2_500 };

/** What each connection's temporary index holds. */
const passing = new WeakMap<Store, string>();

/** A long prompt is mostly pasted text, with the request before or after it. */
function queryWords(text: string): string[] {
  const words = wordsOf(text.length > 8_000 ? `${text.slice(0, 4_000)} ${text.slice(-4_000)}` : text);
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
    if (passing.get(store) === joined) return index;
    const columns = "words, detail = none, tokenize = 'porter unicode61 remove_diacritics 2'";
    store.statement(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.passing_words USING fts5(${columns})`).run([]);
    store.statement("DELETE FROM passing_words").run([]);
    store
      .statement("INSERT INTO passing_words (rowid, words) SELECT key, value FROM json_each(?)")
      .run([JSON.stringify(texts.map((text) => wordsOf(text).join(" ")))]);
    passing.set(store, joined);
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
   * The rows that share words with the text, each with the sum of those words' BM25 weights. FTS5's own `bm25()` would
   * weigh a word by rows outside the spans, and look up the length of every row that has a common word.
   */
  scores(text: string, spans: Span[]): Map<number, number> {
    const phrases = queryWords(text).map((word) => `"${word}"`);
    const size = spans.reduce((sum, { first, last }) => sum + last - first + 1, 0);
    const most = Math.floor(Math.min(MOST_ROWS.word, MOST_ROWS.search / phrases.length));
    const found = this.rows(phrases, spans, most);
    const common = phrases.filter((_, at) => found[at] === null);
    // Words that are common alone may be rare together.
    if (common.length > 1) found.push(...this.rows([common.join(" AND ")], spans, most));
    const scores = new Map<number, number>();
    for (const ids of found.filter((each) => each !== null)) {
      const weight = Math.log(1 + (size - ids.length + 0.5) / (ids.length + 0.5));
      for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + weight);
    }
    return scores;
  }

  /** For each query, the rows that match, or null if there are more than `most`. */
  private rows(queries: string[], spans: Span[], most: number): (number[] | null)[] {
    const hits = `SELECT words.rowid AS id FROM json_each(?2) span CROSS JOIN ${this.table} words
      WHERE ${this.table} MATCH query.value AND words.rowid BETWEEN span.value ->> 0 AND span.value ->> 1 LIMIT ?3 + 1`;
    const sql = `SELECT json_group_array(json((SELECT iif(count(*) > ?3, NULL, json_group_array(id)) FROM (${hits})))) AS value
      FROM json_each(?1) query`;
    const ranges = JSON.stringify(spans.map(({ first, last }) => [first, last]));
    return JSON.parse(this.store.value(sql, [JSON.stringify(queries), ranges, most]));
  }
}
