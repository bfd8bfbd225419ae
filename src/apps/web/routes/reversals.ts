import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import { deciding, override, reading, reason } from "./schemas.ts";

const entryName = z.strictObject({ scope: z.string(), key: z.string() });
const observation = z.object({ id: z.string(), pattern: z.string(), muted: z.boolean().optional() });

/** The routes that list a person's decisions, and take them back. */
export function reversalRoutes(engineOf: EngineOf): Route[] {
  return [
    route({
      ...deciding,
      path: "/api/constraints/:id/revoke",
      summary: "Withdraws a rule's overrides",
      body: z.strictObject({ reason }),
      reply: z.array(override),
      handle: async ({ query, param, body }) => (await engineOf(query)).revokeOverrides(param("id"), body.reason),
    }),
    route({
      ...reading,
      path: "/api/memory/forgotten",
      summary: "The last hundred forgotten entries that can be restored",
      reply: z.array(z.object({ ...entryName.shape, value: z.string(), updated_at: z.number() })),
      handle: async ({ query }) => (await engineOf(query)).memory.forgotten({ by: "person" }),
    }),
    route({
      ...deciding,
      path: "/api/memory/restore",
      summary: "Brings back a forgotten entry",
      body: entryName,
      reply: z.object({ value: z.string() }),
      handle: async ({ query, body: { scope, key } }) => {
        const { memory } = await engineOf(query);
        if (await memory.get(scope, key, { by: "person" }))
          throw new HTTPException(409, { message: `"${key}" is in use again, so nothing was changed.` });
        return { value: await memory.restore(scope, key, { by: "person" }) };
      },
    }),
    route({
      ...reading,
      path: "/api/inbox/dismissed",
      summary: "The first hundred observations that a person has muted, or dismissed an occurrence of",
      reply: z.array(observation),
      handle: async ({ query }) => (await engineOf(query)).insights.dismissed(),
    }),
    route({
      ...deciding,
      path: "/api/observations/:id/mute",
      summary: "Stops asking about a mistake, or starts again",
      body: z.strictObject({ muted: z.boolean() }),
      reply: observation,
      handle: async ({ query, param, body }) => (await engineOf(query)).learning.mute(param("id"), body.muted),
    }),
  ];
}
