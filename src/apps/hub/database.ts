import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { InputError, messageOf } from "../../core/errors.ts";
import { type HubDatabase, type HubTables, migrate } from "./schema.ts";

const CONNECTIONS = 10;

// Our whole numbers all fit in a JavaScript number.
pg.types.setTypeParser(pg.types.builtins.INT8, Number);

export function connectionOf(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: "constraint-engine",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  };
}

/** Connects, and brings the tables up to date. */
export async function openDatabase(url: string): Promise<HubDatabase> {
  if (!/^postgres(ql)?:\/\//.test(url))
    throw new InputError("The database's address must look like postgres://USER:PASSWORD@HOST/DATABASE");
  // A lost connection fails its query, if it has one, and the pool makes another.
  const pool = new pg.Pool({ ...connectionOf(url), max: CONNECTIONS })
    .on("error", () => {})
    .on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<HubTables>({ dialect: new PostgresDialect({ pool }) });
  try {
    await migrate(db);
    return db;
  } catch (error) {
    await db.destroy();
    throw new InputError(`The database can't be used: ${messageOf(error) || (error as NodeJS.ErrnoException).code}`);
  }
}
