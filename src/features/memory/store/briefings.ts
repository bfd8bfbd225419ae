import type { Store } from "../../../store/store.ts";

/** What each agent session has been told, as a text that the engine reads. */
export class Briefings {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  read(session: string): string | null {
    return this.store.value("SELECT (SELECT data FROM briefings WHERE session = ?) AS value", [session]);
  }

  write(session: string, data: string, time: number): void {
    this.store.statement("REPLACE INTO briefings (session, time, data) VALUES (?, ?, ?)").run([session, time, data]);
  }

  /** False if it is no longer as it was read: another hook has had the same event. */
  replace(session: string, old: string | null, data: string, time: number): boolean {
    const sql = `INSERT INTO briefings (session, time, data) VALUES (?1, ?2, ?3)
      ON CONFLICT (session) DO UPDATE SET time = ?2, data = ?3 WHERE data = ?4`;
    return this.store.statement(sql).run([session, time, data, old]).changes > 0;
  }

  dropBefore(time: number): void {
    this.store.statement("DELETE FROM briefings WHERE time < ?").run([time]);
  }
}
