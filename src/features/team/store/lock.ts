import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "libsql";

/** Runs `work` while no other process does, or nothing if its turn doesn't come in time. The system frees SQLite's lock when its holder dies. */
export async function inTurn(file: string, patienceMs: number, work: () => Promise<unknown>): Promise<boolean> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const lock = new Database(file, { timeout: 0 });
  try {
    for (const end = Date.now() + patienceMs; !lock.inTransaction; ) {
      try {
        lock.exec("BEGIN IMMEDIATE");
      } catch (error) {
        if (!/locked|busy/i.test(String(error))) throw error;
        if (Date.now() > end) return false;
        await setTimeout(50);
      }
    }
    await work();
    return true;
  } finally {
    if (lock.inTransaction) lock.exec("ROLLBACK");
    lock.close();
  }
}
