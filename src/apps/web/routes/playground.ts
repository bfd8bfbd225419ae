import * as z from "zod";
import type { Action } from "../../../core/action.ts";
import { UNNAMED } from "../../../core/match/pattern-match.ts";
import { LEVELS } from "../../../core/rule/compliance.ts";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import { decision, example, inProject, risk, text, trying } from "./schemas.ts";

const sample = z.object({
  content: z.string(),
  filePath: text(4096).nullish(),
  type: z.enum(["code", "action", "file"]).default("code").describe("`action`: the content is a shell command"),
});

/** Our own words are taken too, so that what `GET /api/violations` gave can be posted. */
const level = z
  .enum([...LEVELS, "important", "minor"])
  .transform((word) => (word === "important" ? "error" : word === "minor" ? "warning" : word));

export const ruleText = z.strictObject({ text: z.string().describe("A rule's file") });

function actionOf({ content, filePath, type }: z.output<typeof sample>): Action {
  return type === "action" && !filePath
    ? { kind: "shell", command: content }
    : { kind: "write", path: filePath || UNNAMED, content };
}

export function playgroundRoutes(engineOf: EngineOf): Route[] {
  return [
    route({
      ...trying,
      path: "/api/constraints/check",
      summary: "Judges content or a command, as `constraints check --dry-run --json` does",
      body: sample,
      reply: decision.extend({
        suggestions: z.array(z.string()),
        compliance: z.number(),
        risk,
        total_constraints: z.int(),
        violated_constraints: z.int(),
      }),
      handle: async ({ query, body }) => {
        const result = await (await engineOf(query)).check(actionOf(body), { record: false });
        const detected_at = new Date().toISOString();
        return { ...result, violations: result.violations.map((each) => ({ ...each, detected_at })) };
      },
    }),
    route({
      ...trying,
      path: "/api/playground/action",
      summary: "An action's effects and verdict, without running any rule's tool or model",
      body: sample,
      reply: decision.extend({
        effects: z.array(z.object({ kind: z.string(), subject: z.string(), via: z.string().optional() })),
        unresolved: z.array(z.object({ kind: z.string(), source: z.string() })),
        deferred: z.array(z.object({ constraint_id: z.string(), statement: z.string() })),
      }),
      handle: async ({ query, body }) => (await engineOf(query)).insights.explore(actionOf(body)),
    }),
    route({
      ...trying,
      path: "/api/playground/rule",
      summary: "Runs the examples of a rule that isn't saved",
      body: ruleText,
      reply: z.object({
        examples: z.array(example),
        faults: z.array(z.string()),
        existing: z.object({ id: z.string(), state: z.string() }).optional().describe("A rule that checks the same"),
      }),
      handle: async ({ query, body }) => (await engineOf(query)).insights.tryRule(body.text),
    }),
    route({
      ...trying,
      path: "/api/violations",
      summary: "Records violations that another tool found",
      body: inProject.extend({
        tool: text(100).optional(),
        violations: z
          .array(
            z.object({
              constraint_id: text(200).min(1),
              message: z.string().optional(),
              severity: level.default("warning"),
              level: z.enum(LEVELS).optional().describe("Takes the place of `severity`"),
              pattern: z.string().optional(),
              matches: z.int().optional(),
              file_path: z.string().nullish(),
              detected_at: z.iso.datetime({ offset: true, local: true }).optional().describe("Default: now"),
            }),
          )
          .max(1000),
      }),
      reply: z.object({ recorded: z.int() }),
      handle: async ({ query, body }) => {
        const engine = await engineOf({ project: body.project ?? query.project });
        await engine.insights.report(body.violations, body.tool);
        return { recorded: body.violations.length };
      },
    }),
  ];
}
