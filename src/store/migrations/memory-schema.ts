/**
 * An entry's id is its scope's id times 2^32, plus a count, so that a search reads one scope's rows as a range.
 * A deleted entry has no value. `unseen_in` is the repository where an agent made a change that the person is yet to see.
 */
export const MEMORY_TABLES = `
  CREATE TABLE memory_scopes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    repository TEXT NOT NULL,
    UNIQUE (name, repository)
  );
  CREATE TABLE memories (
    id INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT,
    updated_at INTEGER NOT NULL,
    saved_by TEXT NOT NULL,
    name TEXT NOT NULL,
    revision INTEGER NOT NULL,
    UNIQUE (scope, key)
  );
  CREATE INDEX memories_by_rank ON memories (scope, saved_by, updated_at) WHERE value IS NOT NULL;
  CREATE INDEX memories_by_revision ON memories (scope, revision);
  CREATE TABLE memory_history (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL,
    value TEXT,
    updated_at INTEGER NOT NULL,
    saved_by TEXT NOT NULL,
    name TEXT NOT NULL,
    unseen_in TEXT
  );
  CREATE INDEX memory_history_by_entry ON memory_history (entry);
  CREATE INDEX memory_history_unseen ON memory_history (unseen_in) WHERE unseen_in IS NOT NULL;
  CREATE VIRTUAL TABLE memory_words USING fts5(
    words, content = '', contentless_delete = 1, detail = none, tokenize = 'porter unicode61 remove_diacritics 2'
  );
  CREATE TABLE briefings (session TEXT PRIMARY KEY, time INTEGER NOT NULL, data TEXT NOT NULL);
  CREATE INDEX briefings_by_age ON briefings (time);`;
