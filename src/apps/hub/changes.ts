import { sql } from "kysely";
import pg from "pg";
import type { StoreChange } from "../web/route.ts";
import { connectionOf } from "./database.ts";
import type { HubDatabase } from "./schema.ts";

const CHANNEL = "constraint_engine";
const RETRY_MS = 1_000;
/** A notification holds less than 8,000 bytes. */
const MOST_BYTES = 7_000;

/** Reaches every hub's open pages, once the transaction commits. */
export async function announce(db: HubDatabase, change: StoreChange = {}): Promise<void> {
  const text = JSON.stringify(change);
  await sql`SELECT pg_notify(${CHANNEL}, ${Buffer.byteLength(text) > MOST_BYTES ? "{}" : text})`.execute(db);
}

/** Listens until the returned function is called, through any restart of the database. */
export function listenForChanges(url: string, listener: (change: StoreChange) => void): () => void {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let stopped = false;
  const connect = async () => {
    const current = new pg.Client(connectionOf(url)).on("error", () => current.end());
    client = current;
    current.on("notification", ({ payload = "" }) => listener(payload.startsWith("{") ? JSON.parse(payload) : {}));
    const ended = new Promise((resolve) => current.once("end", resolve));
    try {
      await current.connect();
      await current.query(`LISTEN ${CHANNEL}`);
      // Anything may have changed while nobody listened.
      listener({});
      await ended;
    } catch {
      current.end();
    }
    if (!stopped) retry = setTimeout(connect, RETRY_MS);
  };
  connect();
  return () => {
    stopped = true;
    clearTimeout(retry);
    client.end();
  };
}
