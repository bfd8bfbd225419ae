import { setTimeout } from "node:timers/promises";
import { InputError, messageOf } from "../../core/errors.ts";
import { isLoopback } from "../../core/loopback.ts";
import { serve } from "../web/server.ts";
import { type HubSettings, hubBackend } from "./backend.ts";
import { openDatabase } from "./database.ts";
import { expire, tallyBatches } from "./events.ts";
import { Tokens } from "./tokens.ts";

export type { TokenSummary } from "./tokens.ts";

export interface HubOptions extends HubSettings {
  port: number;
  host: string;
  /** A proxy in front of the hub speaks HTTPS. */
  proxied: boolean;
  /** For how long violations are kept. */
  retentionDays: number;
  /** The folder of the built dashboard. */
  app?: string;
}

export interface Hub {
  url: string;
  close(): Promise<void>;
}

const EVERY = { tally: 1_000, expiry: 3_600_000, report: 10_000 };
const LONGEST_REST = 10_000;

/** Limits repeated log lines, since every request fails in the same way while the database is down. */
function sparingly(report: HubSettings["report"]): HubSettings["report"] {
  let last = 0;
  return (problem) => {
    if (Date.now() - last < EVERY.report) return;
    last = Date.now();
    report(problem);
  };
}

export async function startHub(options: HubOptions): Promise<Hub> {
  const { port, host, proxied, app } = options;
  if (!isLoopback(host) && !proxied)
    throw new InputError(
      `The hub speaks plain HTTP, which is refused except on loopback. To listen on ${host}, put an HTTPS proxy in front of it, and add --behind-proxy.`,
    );
  const db = await openDatabase(options.database);
  const report = sparingly(options.report);
  const site = { port, host, proxied, app, setting: "--port" };
  const serving = await serve(hubBackend(db, { ...options, report }), [site]).catch(async (error) => {
    await db.destroy();
    throw error;
  });

  const closing = new AbortController();
  const repeat = async (pause: number, chore: () => Promise<boolean>) => {
    while (!closing.signal.aborted) {
      const start = performance.now();
      const more = await chore().catch((error) => report(messageOf(error)));
      // On a busy hub, background work takes at most a fifth of the time, by running less often on larger batches.
      const rest = Math.max(pause, Math.min(4 * (performance.now() - start), LONGEST_REST));
      if (!more) await setTimeout(rest, undefined, closing).catch(() => {});
    }
  };
  const chores = [
    repeat(EVERY.tally, () => tallyBatches(db)),
    repeat(EVERY.expiry, () => expire(db, options.retentionDays)),
  ];
  return {
    url: serving.urls[0] ?? "",
    close: async () => {
      closing.abort();
      await Promise.all([serving.close(), ...chores]);
      await db.destroy();
    },
  };
}

export async function withTokens<Result>(database: string, work: (tokens: Tokens) => Promise<Result>): Promise<Result> {
  const db = await openDatabase(database);
  try {
    return await work(new Tokens(db));
  } finally {
    await db.destroy();
  }
}
