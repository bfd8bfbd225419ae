import type Database from "libsql";
import { INSIGHT_TABLES } from "./insights-schema.ts";
import { MEMORY_TABLES } from "./memory-schema.ts";

/** The nth entry takes the database from version n to n + 1. Released entries never change. */
export const MIGRATIONS = [
  `CREATE TABLE events (
     seq INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     time INTEGER NOT NULL,
     repository TEXT NOT NULL,
     kind TEXT NOT NULL,
     session TEXT,
     rule TEXT,
     data TEXT NOT NULL
   );
   CREATE INDEX events_by_time ON events (repository, kind, time, rule);
   CREATE INDEX events_by_session ON events (session, kind, time) WHERE session IS NOT NULL;
   CREATE INDEX events_by_rule ON events (repository, rule, kind, time) WHERE rule IS NOT NULL;
   CREATE INDEX events_by_age ON events (kind, time);`,
  MEMORY_TABLES,
  INSIGHT_TABLES,
  // The events up to this `seq` may hold secrets, which clean-up.ts removes.
  "CREATE TABLE unclean AS SELECT seq FROM events ORDER BY seq DESC LIMIT 1",
];

export function migrate(database: Database.Database, migrations = MIGRATIONS): void {
  const version = () => (database.prepare("PRAGMA user_version").get() as { user_version: number }).user_version;
  if (version() === migrations.length) return;
  database
    .transaction(() => {
      // Read again under the lock: another process may have migrated meanwhile.
      const from = version();
      if (from > migrations.length)
        throw new Error("it was written by a newer version of Constraint Engine. Upgrade this one");
      for (const migration of migrations.slice(from)) database.exec(migration);
      database.exec(`PRAGMA user_version = ${migrations.length}`);
    })
    .immediate();
}
