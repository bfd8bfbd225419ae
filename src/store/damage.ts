import { existsSync, linkSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import Database from "libsql";
import { RETENTION } from "../core/events/events.ts";
import { migrate } from "./migrations/index.ts";

const EXPIRING = Object.keys(RETENTION).map((kind) => `'${kind}'`);
const COLUMNS = "id, time, repository, kind, session, rule, data";
const MEMORY = ["memory_scopes", "memories", "memory_history"].concat(
  ["data", "idx", "docsize", "config"].map((part) => `memory_words_${part}`),
);

const auditEntries = (access: string) =>
  `INSERT INTO events (${COLUMNS}) SELECT ${COLUMNS} FROM old.events ${access} WHERE kind NOT IN (${EXPIRING}) ORDER BY +seq`;

/**
 * The data that can't be recreated, and how to read it. Each kind is copied whole or not at all, since trust without
 * its later withdrawal would be wrong.
 */
const PRECIOUS = {
  "audit entries": [auditEntries("NOT INDEXED"), auditEntries("INDEXED BY events_by_age")],
  "remembered entries": [MEMORY.map((table) => `INSERT OR REPLACE INTO ${table} SELECT * FROM old.${table}`).join(";")],
};

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)$/.test((error as { code?: string })?.code ?? "");
}

export const inodeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.ino;

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

/** Fills a new database from a damaged one, and names what it got. */
function salvage(damaged: string, fresh: string): string[] {
  writeFileSync(fresh, "", { mode: 0o600 });
  const database = new Database(fresh);
  try {
    migrate(database);
    database.prepare("ATTACH ? AS old").run([damaged]);
    const copies = (sql: string) => succeeds(database.transaction(() => database.exec(sql)));
    const saved = Object.entries(PRECIOUS).flatMap(([name, ways]) => (ways.some(copies) ? name : []));
    database.exec("DETACH old");
    return saved;
  } finally {
    database.close();
  }
}

/** Moves a database, or what is left of one, out of the way. Nothing is ever deleted. */
export function moveAside(file: string): string {
  const kept = `${file}.damaged-${Date.now()}`;
  for (const ending of ["-wal", "-shm", ""]) if (existsSync(file + ending)) renameSync(file + ending, kept + ending);
  return kept;
}

/** Replaces the damaged file that has this inode, and gives the error that tells the person. */
export function replaceDamaged(file: string, inode: number | undefined): Error {
  const fresh = `${file}.${process.pid}.tmp`;
  let saved: string[] = [];
  try {
    succeeds(() => {
      if (inodeOf(file) === inode) saved = salvage(file, fresh);
    });
    if (inodeOf(file) !== inode)
      return new Error(`it was damaged, and another process has moved it to ${file}.damaged-*`);
    const kept = moveAside(file);
    // Unlike a rename, a link never replaces a database that another process has just started.
    const carried = saved.length > 0 && succeeds(() => linkSync(fresh, file));
    const rest = carried ? `has its ${saved.join(" and ")}` : "will be started";
    return new Error(`it is damaged, and was moved to ${kept}. A new one ${rest}`);
  } finally {
    rmSync(fresh, { force: true });
  }
}
