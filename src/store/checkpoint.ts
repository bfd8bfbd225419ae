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

/** The log's header and one page with its own header. */
const RESTARTED_LOG_BYTES = 32 + 24 + 4096;

const logSize = (file: string) => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0;

/** Call this before a write, which then restarts the log. */
export function checkpointIfDue(database: Database.Database, file: string): void {
  if (logSize(file) > MAX_LOG_BYTES && !database.inTransaction) checkpoint(database, file);
}

/** Removes every earlier write from the log's file. False if another connection was still using them. */
export function emptyLog(database: Database.Database, file: string): boolean {
  checkpoint(database, file);
  database.exec("PRAGMA journal_size_limit = 0");
  try {
    // Only a write restarts the log. This one sets a field that we don't use to the value that it has.
    database.exec("PRAGMA application_id = 0");
  } finally {
    database.exec(MANUAL_CHECKPOINTS);
  }
  return logSize(file) <= RESTARTED_LOG_BYTES;
}

function checkpoint(database: Database.Database, file: string): void {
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
