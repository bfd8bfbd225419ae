import Database from "libsql";

/** The repositories that have events or remembered entries. Unlike `Store`, this never migrates or repairs the file. */
export function storedRepositories(file: string): string[] {
  const database = new Database(file);
  const column = (sql: string) => database.prepare(sql).pluck().all() as string[];
  try {
    const tables = column("SELECT name FROM sqlite_master WHERE name IN ('events', 'memory_scopes')");
    const names = tables.flatMap((table) => column(`SELECT DISTINCT repository FROM ${table} WHERE repository <> ''`));
    return [...new Set(names)];
  } finally {
    database.close();
  }
}
