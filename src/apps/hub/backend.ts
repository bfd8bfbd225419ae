import { HTTPException } from "hono/http-exception";
import { sql } from "kysely";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { insightOn } from "../../features/insights/shared.ts";
import { TooMany } from "../http/rates.ts";
import { type Backend, type Route, route } from "../web/route.ts";
import { historyRoutes } from "../web/routes/history.ts";
import { listenForChanges } from "./changes.ts";
import { history } from "./events.ts";
import { pooled } from "./pooled.ts";
import { eventRoutes } from "./routes/events.ts";
import { machineRoutes } from "./routes/machines.ts";
import { observationRoutes } from "./routes/observations.ts";
import { ruleRoutes } from "./routes/rules.ts";
import { Rules } from "./rules.ts";
import type { HubDatabase } from "./schema.ts";
import { Tokens } from "./tokens.ts";

export interface HubSettings {
  /** The database's URL. */
  database: string;
  /** A machine is quiet once no hook has been called on it for this long. */
  quietDays: number;
  /** Hears what went wrong. */
  report(problem: string): void;
}

export function hubBackend(db: HubDatabase, { database, quietDays, report }: HubSettings): Backend {
  const insight = insightOn(history(db), { people: true });
  const [rules, tokens] = [new Rules(db), new Tokens(db)];
  const ping = pooled(() => sql`SELECT 1`.execute(db));

  /** The cause may describe the database, so it goes to the log, and the caller is told to try again. */
  const guarded = async <Result>(work: () => Result): Promise<Awaited<Result>> => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof InputError || error instanceof HTTPException || error instanceof TooMany) throw error;
      report(messageOf(error));
      throw new HTTPException(503, { message: "The hub can't use its database now. Try again later." });
    }
  };

  const projects = async () => {
    const joined = await db.selectFrom("machines").select("repository").distinct().execute();
    const names = new Set([...(await insight.repositories()), ...joined.map(({ repository }) => repository)]);
    return [...names].sort().map((name) => ({ id: name, name, repository: name }));
  };

  const routes: Route[] = [
    ...historyRoutes({ insight, projects, people: true }),
    ...eventRoutes(db),
    ...machineRoutes(db, rules, quietDays),
    ...observationRoutes(db),
    ...ruleRoutes(rules),
    route({
      method: "GET",
      path: "/api/health",
      summary: "Answers 200 while this hub can reach its database",
      access: "public",
      // A proxy's health check comes from the same address as strangers do.
      uncounted: true,
      reply: z.object({ status: z.literal("healthy") }),
      handle: () => ping(undefined).then(() => ({ status: "healthy" as const })),
    }),
  ];
  return {
    routes: routes.map((each) => ({ ...each, handle: (call) => guarded(() => each.handle(call)) })),
    authenticate: (token, isSuspect) => guarded(() => (isSuspect ? tokens.doubtedHolder(token) : tokens.holder(token))),
    subscribe: (listener) => listenForChanges(database, listener),
  };
}
