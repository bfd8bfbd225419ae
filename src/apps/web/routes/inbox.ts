import * as z from "zod";
import { InputError } from "../../../core/errors.ts";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import { ruleText } from "./playground.ts";
import { deciding, problem, reading, text, trying } from "./schemas.ts";

const draft = z.object({ id: z.string(), statement: z.string(), file: z.string() });
const observation = z.object({
  id: z.string(),
  pattern: z.string(),
  r: z.int().describe("Recurrences"),
  c: z.int().describe("Confirmations"),
  d: z.int().describe("Dismissals"),
  eligible: z.boolean(),
  missing: z.array(z.string()),
  occurrences: z.array(
    z.object({ id: z.string(), time: z.string(), source: z.string(), verdict: z.string().optional() }),
  ),
});

export function inboxRoutes(engineOf: EngineOf): Route[] {
  const voting = (verb: "confirm" | "dismiss", summary: string) =>
    route({
      ...deciding,
      path: `/api/observations/:id/${verb}`,
      summary,
      body: z.strictObject({ occurrences: z.array(text(200)).max(1000).optional(), all: z.boolean().optional() }),
      reply: observation.extend({ draft: draft.optional() }),
      handle: async ({ query, param, body }) => (await engineOf(query)).learning[verb](param("id"), body),
    });
  return [
    route({
      ...reading,
      path: "/api/inbox",
      summary: "Drafts to approve, and the first hundred observations that wait for a person",
      reply: z.object({
        drafts: z.array(draft),
        observations: z.array(observation),
        waiting: z.int(),
        problems: z.array(problem),
      }),
      handle: async ({ query }) => (await engineOf(query)).insights.inbox(),
    }),
    voting("confirm", "Confirms occurrences of a mistake. An observation that becomes eligible gets a draft"),
    voting("dismiss", "Dismisses occurrences as no mistake"),
    route({
      ...trying,
      path: "/api/observations/:id/generate",
      summary: "Drafts a rule from an eligible observation",
      reply: draft,
      handle: async ({ query, param }) => (await engineOf(query)).learning.generate(param("id")),
    }),
    route({
      ...trying,
      path: "/api/drafts",
      summary: "Saves a rule as a draft, if its examples hold",
      body: ruleText.extend({ replaces: text(500).optional().describe("The id of a draft, which gets this text") }),
      reply: draft.extend({ existed: z.boolean() }),
      handle: async ({ query, body }) => {
        const { drafting } = await engineOf(query);
        const { draft, faults } = await (body.replaces
          ? drafting.replaceText(body.replaces, body.text)
          : drafting.addText(body.text));
        if (!draft) throw new InputError(faults.join("\n"));
        return draft;
      },
    }),
    route({
      ...reading,
      path: "/api/constraints/:id/history",
      summary: "What a rule would have stopped in the repository's merged commits and prescribed commands",
      reply: z.object({
        history: z.object({ commits: z.int(), fired: z.int(), caveat: z.string().optional() }).optional(),
        prescribed: z.object({ commands: z.int(), hits: z.array(z.object({ command: z.string() })) }).optional(),
        objection: z.string().optional(),
      }),
      handle: async ({ query, param }) => (await engineOf(query)).drafting.inRepository(param("id")),
    }),
    route({
      ...reading,
      path: "/api/constraints/:id/backtest",
      summary: "What a rule would have done in the project's past sessions",
      reply: z
        .object({
          sessions: z.int(),
          actions: z.int(),
          fired: z.int(),
          fired_on_success: z.int(),
          hits: z.array(z.object({ time: z.string(), action: z.string(), observed: z.string() })),
        })
        .optional(),
      handle: async ({ query, param }) => (await (await engineOf(query)).drafting.backtest([param("id")]))[0],
    }),
  ];
}
