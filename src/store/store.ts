import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import Database from "libsql";
import { type EventKind, type EventQuery, type NewEvent, RETENTION, type StoredEvent } from "../core/events/events.ts";
import { cached } from "../core/memo.ts";
import { type LevelCount, levelOf } from "../core/rule/compliance.ts";
import { DAY } from "../core/time.ts";
import type { BreakerStep } from "../core/verdict/breaker.ts";
import type { Violation } from "../core/verdict/violation.ts";
import { checkpointIfDue, emptyLog, MANUAL_CHECKPOINTS } from "./checkpoint.ts";
import { inodeOf, isDamage, moveAside, replaceDamaged } from "./damage.ts";
import { migrate } from "./migrations/index.ts";

/** Binding any other type aborts the process inside libsql. */
export type Bindable = string | number | null;

/** libsql is bundled, so the library's users don't have its types. */
export interface SqlStatement {
  run(values: Bindable[]): { changes: number; lastInsertRowid: number | bigint };
  get(values: Bindable[]): unknown;
  all(values: Bindable[]): unknown[];
  iterate(values: Bindable[]): IterableIterator<unknown>;
}

const BUSY_MS = 5_000;
const FILTERS = {
  repository: "repository = ?",
  kind: "kind = ?",
  session: "session = ?",
  rule: "rule = ?",
  dir: "data ->> 'dir' = ?",
  since: "time >= ?",
  after: "seq > ?",
  through: "seq <= ?",
  id: "id = ?",
};

function connect(file: string): Database.Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // The daemon may still hold the journal of a file that was deleted.
  if (existsSync(`${file}-shm`) && !existsSync(file)) moveAside(file);
  // SQLite would make it readable by all; its journal files copy this mode. Closing a file drops the process's locks on it, so an existing one is left alone.
  if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
  const database = new Database(file);
  try {
    database.exec(
      `PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -1000`,
    );
    database.exec(MANUAL_CHECKPOINTS);
    migrate(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function where(query: EventQuery<EventKind>): [string, Bindable[]] {
  const keys = (Object.keys(FILTERS) as (keyof typeof FILTERS)[]).filter((key) => query[key] !== undefined);
  const index = query.session !== undefined ? "session" : query.rule !== undefined ? "rule" : "time";
  return [
    `events ${query.id === undefined ? `INDEXED BY events_by_${index}` : ""} WHERE ${keys.map((key) => FILTERS[key]).join(" AND ")}`,
    keys.map((key) => query[key] ?? null),
  ];
}

/** The append-only history, in one SQLite file. */
export class Store {
  private readonly database: Database.Database;
  private readonly statements = new Map<string, SqlStatement>();

  private readonly file: string;
  private readonly inode: number | undefined;

  private constructor(file: string) {
    this.database = connect(file);
    this.file = file;
    this.inode = inodeOf(file);
  }

  /** Switching a new file to WAL ignores the busy timeout, so processes that open it together must retry. */
  static async open(file: string): Promise<Store> {
    for (let attempt = 1; ; attempt++) {
      const inode = inodeOf(file);
      try {
        return new Store(file);
      } catch (error) {
        if (isDamage(error)) throw replaceDamaged(file, inode);
        if (attempt === 3 || !/locked|busy/i.test(String(error))) throw error;
        await new Promise((resolve) => setTimeout(resolve, attempt * 25 * (1 + Math.random())));
      }
    }
  }

  /** False once its file has been moved, deleted or replaced: nobody else would see what it wrote. */
  get isCurrent(): boolean {
    return inodeOf(this.file) === this.inode;
  }

  /** False if the event was already there. */
  append({ id, time, repository, kind, session, rule, data }: NewEvent): boolean {
    const sql =
      "INSERT OR IGNORE INTO events (id, time, repository, kind, session, rule, data) VALUES (?, ?, ?, ?, ?, ?, ?)";
    const values = [id, time, repository, kind, session ?? null, rule ?? null, JSON.stringify(data)];
    return this.writing(() => this.statement(sql).run(values).changes > 0);
  }

  /** Newest first. */
  events<Kind extends EventKind>(query: EventQuery<Kind>): StoredEvent<Kind>[] {
    const [from, values] = where(query);
    const event =
      "json_object('seq', seq, 'id', id, 'time', time, 'repository', repository, 'kind', kind, 'session', session, 'rule', rule, 'data', json(data))";
    // One row of JSON: libsql's row cursors hold native memory until the next full garbage collection.
    const rows = query.asStored
      ? `events WHERE seq IN (SELECT seq FROM ${from} ORDER BY +seq DESC LIMIT ?) ORDER BY seq DESC`
      : `${from} ORDER BY time DESC, seq DESC LIMIT ?`;
    const sql = `SELECT json_group_array(${event}) AS value FROM (SELECT * FROM ${rows})`;
    const events: StoredEvent<Kind>[] = JSON.parse(this.value(sql, [...values, query.limit ?? -1]));
    return events.map((each) => ({ ...each, session: each.session ?? undefined, rule: each.rule ?? undefined }));
  }

  count(query: EventQuery<EventKind>): number {
    const [from, values] = where(query);
    return this.value(`SELECT count(*) AS value FROM ${from}`, values);
  }

  /** The steps of circuit breakers, oldest first; with a limit, those that were stored first. There may be many. */
  steps(query: Omit<EventQuery<"breaker">, "kind">): (BreakerStep & { seq: number; rule: string })[] {
    const [from, values] = where({ ...query, kind: "breaker" });
    const step = "json_object('seq', seq, 'time', time, 'rule', rule, 'step', data ->> 'step')";
    const rows = `SELECT * FROM events WHERE seq IN (SELECT seq FROM ${from} ORDER BY +seq LIMIT ?) ORDER BY time, seq`;
    return JSON.parse(
      this.value(`SELECT json_group_array(${step}) AS value FROM (${rows})`, [...values, query.limit ?? -1]),
    );
  }

  /** For each rule: how many events it has, and when the last one was. */
  tally(query: EventQuery<EventKind>): Map<string, { count: number; last: number }> {
    const [from, values] = where(query);
    const rules = `SELECT rule, count(*) AS count, max(time) AS last FROM ${from} GROUP BY rule`;
    const sql = `SELECT json_group_array(json_array(rule, json_object('count', count, 'last', last))) AS value FROM (${rules})`;
    return new Map(JSON.parse(this.value(sql, values)));
  }

  /** For each rule, its violations at each level. */
  levels(query: Omit<EventQuery<"violation">, "kind">): LevelCount[] {
    const [from, values] = where({ ...query, kind: "violation" });
    const grade = "json_extract(data, '$.severity', '$.response', '$.level')";
    const groups = `SELECT rule, ${grade} AS grade, count(*) AS count FROM ${from} GROUP BY rule, grade`;
    const sql = `SELECT json_group_array(json_array(rule, count, json(grade))) AS value FROM (${groups})`;
    const rows: [string, number, [Violation["severity"], Violation["response"], string?]][] = JSON.parse(
      this.value(sql, values),
    );
    return rows.map(([rule, count, [severity, response, level]]) => ({
      rule,
      count,
      level: levelOf({ severity, response, level }),
    }));
  }

  /** The `seq` up to which events are in the tallies. */
  tallied(): number {
    return this.value("SELECT seq AS value FROM tallied", []);
  }

  /** The kinds of event that each repository stored after one `seq`, up to another. */
  kindsBetween(after: number, last: number): { repository: string; kind: EventKind }[] {
    const kinds = "SELECT DISTINCT repository, kind FROM events NOT INDEXED WHERE seq > ? AND seq <= ?";
    const sql = `SELECT json_group_array(json_object('repository', repository, 'kind', kind)) AS value FROM (${kinds})`;
    return JSON.parse(this.value(sql, [after, last]));
  }

  /** Runs `work` while no other process can write. The system frees the lock if this one dies. */
  exclusively<Result>(work: () => Result): Result {
    const { database } = this;
    return this.writing(() => {
      database.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        database.exec("COMMIT");
        return result;
      } finally {
        // A full disk has rolled it back already, and libsql's own helper would hide that error behind another.
        if (database.inTransaction) database.exec("ROLLBACK");
      }
    });
  }

  /** Drops expired events, a bounded number at a time. The newest stays, so that no `seq` is used twice. */
  prune(now: number): void {
    const statement = this.statement(
      "DELETE FROM events WHERE seq IN (SELECT seq FROM events WHERE kind = ? AND time < ? AND +seq < ? LIMIT 2000)",
    );
    const newest = this.newest();
    for (const [kind, days] of Object.entries(RETENTION))
      this.writing(() => statement.run([kind, now - days * DAY, newest]));
  }

  /** The `seq` of the event that was stored last. */
  newest(): number {
    return this.value("SELECT coalesce(max(seq), 0) AS value FROM events", []);
  }

  /** False if the write-ahead log still holds earlier writes. */
  emptyLog(): boolean {
    return emptyLog(this.database, this.file);
  }

  close(): void {
    this.database.close();
  }

  /** The column `value` of a query's one row. */
  value<Value>(sql: string, values: Bindable[]): Value {
    return this.watched(() => this.statement(sql).get(values) as { value: Value }).value;
  }

  statement(sql: string): SqlStatement {
    return cached(this.statements, sql, () => this.prepare(sql));
  }

  /** For SQL whose text varies too much to be kept. */
  prepare(sql: string): SqlStatement {
    return this.database.prepare<[Bindable[]]>(sql);
  }

  private writing<Result>(work: () => Result): Result {
    return this.watched(() => {
      checkpointIfDue(this.database, this.file);
      return work();
    });
  }

  /** Runs a query and handles a damaged database, since most damage shows only when a query reaches it. */
  private watched<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error) || this.database.inTransaction) throw error;
      throw new Error(`the history at ${this.file} can't be used: ${replaceDamaged(this.file, this.inode).message}`);
    }
  }
}
