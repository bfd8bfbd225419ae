import { type SqlBool, sql } from "kysely";
import * as z from "zod";
import { time } from "../../../features/team/observation-schema.ts";
import { LIMITS, type SharedData } from "../../../features/team/protocol.ts";
import { tokenOf } from "../../http/access.ts";
import { Rate } from "../../http/rates.ts";
import { type Route, route } from "../../web/route.ts";
import { response, severity } from "../../web/routes/schemas.ts";
import { statements, storeBatch } from "../events.ts";
import type { HubDatabase } from "../schema.ts";
import { authorOf, batchOf, fromRepository, name, scoped, scopeOf, text } from "./fields.ts";

const PAGE = 100;

const line = text(LIMITS.text);
const duration = z.union([z.enum(["session", "once", "turn"]), z.int().positive()]);
const head = { id: name, time, session: name.optional(), rule: name, person: z.string().optional() };

/** Keys that aren't listed are dropped, so a newer client's events are still taken, and nothing else is stored. */
const event = z.discriminatedUnion("kind", [
  z.object({
    ...head,
    kind: z.literal("violation"),
    data: z.object({ statement: line, severity, response, verdict: response, host: name.optional(), action: line }),
  }),
  z.object({ ...head, kind: z.literal("override"), data: z.object({ reason: line, duration }) }),
  z.object({ ...head, kind: z.literal("overridden"), data: z.object({ reason: line, action: line }) }),
  z.object({ ...head, kind: z.literal("revoked"), data: z.object({ reason: line, override: name }) }),
]);

const withdrawal = sql<{ time: number; reason: string } | null>`(
  SELECT json_build_object('time', later.time, 'reason', later.data ->> 'reason') FROM events AS later
  WHERE later.rule = events.rule AND later.kind = 'revoked' AND later.person = events.person
    AND later.data ->> 'override' = events.id
  LIMIT 1)`.as("withdrawal");

export function eventRoutes(db: HubDatabase): Route[] {
  const ingest = new Rate("events");
  return [
    route({
      method: "POST",
      path: "/api/team/events",
      summary: "Stores a batch of events, all or none. One that was stored before is left as it is",
      access: "member",
      limit: LIMITS.bytes,
      body: fromRepository.extend({
        events: batchOf(event),
      }),
      reply: z.object({ stored: z.int(), duplicates: z.int() }),
      handle: async ({ principal, body, context }) => {
        await ingest.spend(tokenOf(context.env.incoming) ?? "", body.events.length);
        for (const each of body.events) authorOf({ principal, body: each });
        const stored = await storeBatch(db, authorOf({ principal, body }), body);
        return { stored, duplicates: body.events.length - stored };
      },
    }),
    route({
      method: "GET",
      path: "/api/team/statements",
      summary: "What each rule says: as it is published, or else as it was at its last violation",
      access: "viewer",
      query: scoped,
      reply: z.array(z.object({ id: z.string(), message: z.string() })),
      handle: ({ query }) => statements(db, scopeOf(query).repository),
    }),
    route({
      method: "GET",
      path: "/api/overrides",
      summary: "Who overrode what and why, and the actions that went through, newest first",
      access: "viewer",
      query: scoped.extend({
        cursor: z
          .string()
          .regex(/^\d{1,15}-\d{1,15}$/, "must be the `next` of an earlier page")
          .optional(),
      }),
      reply: z.object({
        overrides: z.array(
          z.object({
            id: z.string(),
            timestamp: z.string(),
            person: z.string(),
            repository: z.string(),
            constraint_id: z.string(),
            kind: z.string(),
            reason: z.string(),
            duration: duration.optional(),
            action: z.string().optional(),
            revoked: z.object({ timestamp: z.string(), reason: z.string() }).optional(),
          }),
        ),
        next: z.string().optional(),
      }),
      handle: async ({ query }) => {
        const [time, seq] = query.cursor?.split("-") ?? [];
        const rows = await db
          .selectFrom("events")
          .selectAll()
          .select(withdrawal)
          .where(sql<SqlBool>`kind IN ('override', 'overridden')`)
          .where((eb) => eb.and(scopeOf(query)))
          .$if(time !== undefined, (all) => all.where(sql<SqlBool>`(time, seq) < (${time}, ${seq})`))
          .orderBy("time", "desc")
          .orderBy("seq", "desc")
          .limit(PAGE + 1)
          .execute();
        const overrides = rows.slice(0, PAGE).map(({ id, time, person, repository, rule, kind, data, withdrawal }) => ({
          id,
          timestamp: new Date(time).toISOString(),
          person,
          repository,
          constraint_id: rule ?? "",
          kind,
          ...(data as SharedData["override" | "overridden"]),
          revoked: withdrawal
            ? { timestamp: new Date(withdrawal.time).toISOString(), reason: withdrawal.reason }
            : undefined,
        }));
        const last = rows.length > PAGE ? rows[PAGE - 1] : undefined;
        return { overrides, next: last && `${last.time}-${last.seq}` };
      },
    }),
  ];
}
