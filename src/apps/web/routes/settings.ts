import * as z from "zod";
import { LEVELS } from "../../../core/rule/compliance.ts";
import { PACKS } from "../../../core/rule/config.ts";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import { deciding, reading, text } from "./schemas.ts";

const count = z.int().min(1);
const groups = {
  thresholds: z.strictObject({ R: count, C: count, false_positive_max: z.number().min(0).max(1) }),
  circuit_breaker: z.strictObject({
    critical_threshold: count,
    important_threshold: count,
    minor_threshold: count,
    window_days: count,
  }),
  lifecycle: z.strictObject({ review_reminder_days: count }),
};
const levels = z.partialRecord(z.enum(LEVELS), z.enum(["deny", "warn", "log"]));
const settings = z.object({
  ...groups,
  file: z.string(),
  personal_packs_file: z.string().optional().describe("The person's own config, if it chooses the packs"),
  packs: z.array(z.object({ name: z.string(), enabled: z.boolean(), rules: z.int() })),
  levels: levels.optional(),
});
const change = z.strictObject({
  thresholds: groups.thresholds.partial(),
  circuit_breaker: groups.circuit_breaker.partial(),
  lifecycle: groups.lifecycle.partial(),
  packs: z.partialRecord(z.enum(PACKS), z.boolean()),
  levels,
});

const entryName = z.strictObject({ scope: z.string(), key: z.string() });
const entry = z.object({ ...entryName.shape, value: z.string(), saved_by: z.string(), updated_at: z.number() });
const workerText = z.object({
  name: text(200),
  description: z.string().optional(),
  constraints: z.string().optional(),
});
const worker = workerText.extend({ file: z.string() });
const seen = z
  .number()
  .optional()
  .describe("Its `updated_at` as you saw it, or 0 if it is new: 400 if that has changed");
const outdated = z.array(z.string()).describe("Rules whose worker is gone. They hold until they are retired");
const deleted = z.object({ deleted: z.boolean() });

/** The token stands for the person, whichever process started the server. */
const PERSON = { by: "person" } as const;

export function settingRoutes(engineOf: EngineOf): Route[] {
  return [
    route({
      ...reading,
      path: "/api/settings",
      summary: "Packs, thresholds and enforcement levels",
      reply: settings,
      handle: async ({ query }) => (await engineOf(query)).insights.settings(),
    }),
    route({
      ...deciding,
      path: "/api/settings",
      summary: "Changes the settings that are given",
      body: change.partial(),
      reply: settings,
      handle: async ({ query, body }) => (await engineOf(query)).insights.configure(body),
    }),
    route({
      ...reading,
      path: "/api/memory",
      summary: "Remembered entries, in every scope",
      reply: z.array(entry),
      handle: async ({ query }) => (await engineOf(query)).memory.list(undefined, PERSON),
    }),
    route({
      ...deciding,
      path: "/api/memory",
      summary: "Remembers an entry, or replaces the one with that key",
      body: entryName.extend({ value: z.string(), seen }),
      reply: entryName,
      handle: async ({ query, body: { scope, key, value, seen } }) => {
        await (await engineOf(query)).memory.save(scope, key, value, { ...PERSON, seen });
        return { scope, key };
      },
    }),
    route({
      ...deciding,
      path: "/api/memory/delete",
      summary: "Forgets a remembered entry",
      body: entryName,
      reply: deleted,
      handle: async ({ query, body }) => ({
        deleted: await (await engineOf(query)).memory.delete(body.scope, body.key, PERSON),
      }),
    }),
    route({
      ...reading,
      path: "/api/workers",
      summary: "Workers, and their instructions",
      reply: z.object({ workers: z.array(worker), problems: z.array(z.string()), outdated }),
      handle: async ({ query }) => {
        const { workers } = await engineOf(query);
        return { ...(await workers.list()), outdated: await workers.orphanedRules() };
      },
    }),
    route({
      ...deciding,
      path: "/api/workers",
      summary: "Creates a worker",
      body: workerText,
      reply: worker,
      handle: async ({ query, body }) => (await engineOf(query)).workers.create(body),
    }),
    route({
      ...deciding,
      path: "/api/workers/:name",
      summary: "Changes a worker's description or instructions",
      body: workerText.omit({ name: true }).extend({ seen }),
      reply: worker,
      handle: async ({ query, param, body }) => (await engineOf(query)).workers.update(param("name"), body),
    }),
    route({
      ...deciding,
      method: "DELETE",
      path: "/api/workers/:name",
      summary: "Deletes a worker",
      reply: deleted.extend({ outdated }),
      handle: async ({ query, param }) => ({
        deleted: true,
        ...(await (await engineOf(query)).workers.delete(param("name"))),
      }),
    }),
  ];
}
