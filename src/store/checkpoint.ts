import { statSync } from "node:fs";
import Database from "libsql";

// Before 3.51.3, SQLite can lose committed writes if one connection restarts the write-ahead log while another
// checkpoints it (sqlite.org/wal.html#walresetbug), and libsql bundles 3.45.1. Only a writer restarts the log, so a
// checkpoint is safe while the write lock is held. SQLite's automatic checkpoints don't hold it, and even its FULL,
// RESTART and TRUNCATE modes go ahead without it when it is busy. The checkpoint on closing is safe, because it runs
// only when no other connection is open.

export const MAX_LOG_BYTES = 4_000_000;

/** The size limit shrinks the log's file when it restarts, so that its size tells when a checkpoint is due. */
export const MANUAL_CHECKPOINTS = `PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = ${MAX_LOG_BYTES}`;

/** Call this before a write, which then restarts the log. */
export function checkpointIfDue(database: Database.Database, file: string): void {
  const size = statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= MAX_LOG_BYTES || database.inTransaction) return;
  database.exec("BEGIN IMMEDIATE");
  let second: Database.Database | undefined;
  try {
    // A connection can't checkpoint inside its own transaction.
    second = new Database(file);
    second.exec("PRAGMA wal_checkpoint(PASSIVE)");
  } catch {
    // The log still holds every write, and the next write tries again.
  } finally {
    second?.close();
    database.exec("ROLLBACK");
  }
}
