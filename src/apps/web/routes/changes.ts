import * as z from "zod";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import { deciding, inProject, reading, text } from "./schemas.ts";

const file = z.object({ path: z.string(), change: z.enum(["created", "edited", "deleted"]) });
const call = z.object({
  id: z.string(),
  time: z.string(),
  session: z.string().nullable(),
  action: z.string(),
  files: z.array(file),
});

/** Only a machine's own dashboard has these, since a hub is never sent file content. */
export function changeRoutes(engineOf: EngineOf): Route[] {
  return [
    route({
      ...reading,
      path: "/api/changes",
      summary: "The calls that changed files, newest first",
      query: inProject.extend({ session: text(500).optional(), limit: z.coerce.number().int().min(1).default(50) }),
      reply: z.object({ calls: z.array(call), total: z.int() }),
      handle: async ({ query }) => {
        const all = await (await engineOf(query)).changes.list();
        const calls = all.filter(({ session }) => query.session === undefined || session === query.session);
        return { calls: calls.slice(0, query.limit), total: calls.length };
      },
    }),
    route({
      ...reading,
      path: "/api/changes/:call",
      summary: "One call's diff, without the files that a rule forbids reading",
      reply: call.extend({ files: z.array(file.extend({ diff: z.string().optional(), note: z.string().optional() })) }),
      handle: async ({ query, param }) => (await engineOf(query)).changes.diff(param("call")),
    }),
    route({
      ...deciding,
      path: "/api/changes/:call/undo",
      summary: "Puts a call's files back as they were before it",
      body: z.strictObject({ dryRun: z.boolean().optional(), force: z.boolean().optional() }),
      reply: z.object({
        undone: z.string(),
        id: z.string().optional().describe("The id by which this undo can be undone"),
        files: z.array(file),
        skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
      }),
      handle: async ({ query, param, body }) =>
        (await engineOf(query)).changes.undo(param("call"), { ...body, by: "person" }),
    }),
  ];
}
