import { sql } from "kysely";
import * as z from "zod";
import { DAY } from "../../../core/time.ts";
import { time } from "../../../features/team/observation-schema.ts";
import type { CheckedIn } from "../../../features/team/protocol.ts";
import { type Route, route } from "../../web/route.ts";
import type { Rules } from "../rules.ts";
import type { HubDatabase } from "../schema.ts";
import { authorOf, fromRepository, name, scoped, scopeOf } from "./fields.ts";

const MOST_LISTED = 1_000;

export function machineRoutes(db: HubDatabase, rules: Rules, quietDays: number): Route[] {
  const fromMember = { method: "POST", access: "member", limit: 100_000 } as const;
  return [
    route({
      ...fromMember,
      path: "/api/team/join",
      summary: "The name that a repository goes by: the first that was given for its fingerprint",
      body: fromRepository.extend({ fingerprint: name.optional() }),
      reply: z.object({ repository: z.string() }),
      handle: async (call) => {
        authorOf(call);
        const { repository, fingerprint } = call.body;
        if (!fingerprint) return { repository };
        return db
          .insertInto("repositories")
          .values({ fingerprint, name: repository })
          .onConflict((conflict) => conflict.column("fingerprint").doUpdateSet({ fingerprint }))
          .returning("name as repository")
          .executeTakeFirstOrThrow();
      },
    }),
    route({
      ...fromMember,
      path: "/api/team/check-in",
      summary: "Notes when a machine's hooks were last called, and gives the organisation's rules if its own differ",
      body: fromRepository.extend({
        machine: z.object({ id: name, name, version: name }),
        hook: z.object({ host: name, time }).optional(),
        rules: name,
      }),
      reply: z.object({
        name: z.string(),
        role: z.string(),
        rules: z.array(z.object({ id: z.string(), text: z.string() })).optional(),
      }),
      handle: async (call): Promise<CheckedIn> => {
        const { repository, machine, hook } = call.body;
        const [person, now] = [authorOf(call), Date.now()];
        const seen = { ...machine, host: hook?.host, last_call: hook && Math.min(hook.time, now), checked_in: now };
        await db
          .insertInto("machines")
          .values({ ...seen, repository, person, joined: now })
          .onConflict((conflict) => conflict.columns(["repository", "person", "id"]).doUpdateSet(seen))
          .execute();
        return { name: person, role: call.principal?.role ?? "", rules: await rules.unless(call.body.rules) };
      },
    }),
    route({
      ...fromMember,
      path: "/api/team/leave",
      summary: "Takes one of the person's machines off a repository's list. Its events stay",
      body: fromRepository.extend({ machine: name }),
      reply: z.object({}),
      handle: async (call) => {
        const { repository, machine: id } = call.body;
        await db
          .deleteFrom("machines")
          .where((eb) => eb.and({ repository, person: authorOf(call), id }))
          .execute();
        return {};
      },
    }),
    route({
      method: "GET",
      path: "/api/machines",
      summary: `Each machine in each repository, the longest silent first; at most ${MOST_LISTED}`,
      access: "viewer",
      query: scoped,
      reply: z.array(
        z.object({
          person: z.string(),
          machine: z.string(),
          repository: z.string(),
          version: z.string(),
          host: z.string().optional(),
          last_seen: z.string().nullable().describe("When a hook was last called there"),
          quiet: z.boolean(),
        }),
      ),
      handle: async ({ query }) => {
        const rows = await db
          .selectFrom("machines")
          .select(["person", "name as machine", "repository", "version", "host", "last_call"])
          .select(sql<number>`coalesce(last_call, joined)`.as("heard"))
          .where((eb) => eb.and(scopeOf(query)))
          // People who have left the organisation aren't reported as quiet.
          .where("person", "in", db.selectFrom("tokens").select("person").where("revoked", "is", null))
          .orderBy("heard")
          .limit(MOST_LISTED)
          .execute();
        return rows.map(({ host, last_call, heard, ...row }) => ({
          ...row,
          host: host ?? undefined,
          last_seen: last_call === null ? null : new Date(last_call).toISOString(),
          quiet: Date.now() - heard > quietDays * DAY,
        }));
      },
    }),
    route({
      method: "GET",
      path: "/api/people",
      summary: "Everyone who has had a token that can send events",
      access: "viewer",
      reply: z.array(z.string()),
      handle: async () => {
        const people = db.selectFrom("tokens").select("person").distinct().where("role", "!=", "viewer");
        return (await people.orderBy("person").execute()).map(({ person }) => person);
      },
    }),
  ];
}
