import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import type { ConstraintSummary } from "../../../api/index.ts";
import { InputError } from "../../../core/errors.ts";
import { cached } from "../../../core/memo.ts";
import { levelOf } from "../../../core/rule/compliance.ts";
import { STATES } from "../../../core/rule/constraint.ts";
import { TIERS } from "../../../core/rule/harness.ts";
import { BUMPS } from "../../../core/rule/lifecycle.ts";
import { describeFailure } from "../../../enforce/describe.ts";
import type { ExampleResult } from "../../../enforce/examples.ts";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import {
  circuit,
  deciding,
  inProject,
  override,
  problem,
  reading,
  reason,
  response,
  severity,
  text,
} from "./schemas.ts";

const row = z.object({
  id: z.string(),
  statement: z.string(),
  severity,
  response,
  status: z.enum(STATES),
  tier: z.string().describe(TIERS.join(", ")),
  origin: z.string(),
  enabled: z.boolean(),
  file: z.string(),
  violations: z.int(),
  value: z.object({ value_score: z.number(), quality: z.string(), recommendation: z.string() }).optional(),
  circuit: circuit.optional(),
  override: override.optional(),
  problems: z.array(problem).describe("What is wrong with its file"),
});

const monitorRule = z.object({
  id: z.string(),
  groupId: z.string(),
  pattern: z.string().optional(),
  message: z.string(),
  severity: z.string(),
  enabled: z.boolean(),
  suggestion: z.string().optional(),
});
const monitorGroups = z.object({
  constraints: z.array(
    z.object({ group: z.object({ id: z.string(), name: z.string() }), constraints: z.array(monitorRule) }),
  ),
  metadata: z.object({ total_constraints: z.int(), total_groups: z.int(), enabled_constraints: z.int() }),
});

/** A Monitor rule's own group, or else where the rule comes from. */
function groupOf({ level, group, group_id, pack, origin }: ConstraintSummary) {
  const id = group_id ?? (level ? "ungrouped" : (pack ?? origin));
  return { id, name: group ?? id };
}

function asMonitors(rule: ConstraintSummary): z.output<typeof monitorRule> {
  const { id, pattern, statement, suggestion, status } = rule;
  const enabled = rule.enabled && (status === "active" || status === "retiring");
  return {
    id,
    groupId: groupOf(rule).id,
    pattern,
    message: statement,
    severity: levelOf(rule),
    enabled,
    suggestion,
  };
}

function grouped(summaries: ConstraintSummary[]): z.output<typeof monitorGroups> {
  const names = new Map(summaries.map(groupOf).map(({ id, name }) => [id, name]));
  const rules = summaries.map(asMonitors);
  const groups = new Map<string, typeof rules>();
  for (const rule of rules) cached(groups, rule.groupId, () => []).push(rule);
  return {
    constraints: [...groups].map(([id, constraints]) => ({ group: { id, name: names.get(id) ?? id }, constraints })),
    metadata: {
      total_constraints: rules.length,
      total_groups: groups.size,
      enabled_constraints: rules.filter(({ enabled }) => enabled).length,
    },
  };
}

function unlessFailed<Result extends { failures: ExampleResult[] }>(result: Result): Result {
  const lines = result.failures.map((each) => `It ${describeFailure(each)}: ${each.example}`);
  if (lines.length > 0) throw new InputError(`Its examples fail, so nothing was changed.\n${lines.join("\n")}`);
  return result;
}

export function ruleRoutes(engineOf: EngineOf): Route[] {
  const moved = z.object({ id: z.string(), from: z.string(), to: z.string() });
  return [
    route({
      ...reading,
      path: "/api/constraints",
      summary: "Every rule, in Constraint Monitor's form",
      query: inProject.extend({ grouped: z.stringbool().default(false) }),
      reply: z.union([z.array(monitorRule), monitorGroups]),
      handle: async ({ query }) => {
        const rules = (await (await engineOf(query)).list()).constraints;
        return query.grouped ? grouped(rules) : rules.map(asMonitors);
      },
    }),
    route({
      ...reading,
      path: "/api/rules",
      summary: "Every rule, with its violations, value score, circuit and override",
      reply: z.array(row),
      handle: async ({ query }) => (await engineOf(query)).insights.rules(),
    }),
    route({
      ...reading,
      path: "/api/constraints/:id",
      summary: "One rule, with its text, versions and changes",
      reply: row.extend({
        text: z.string(),
        versions: z.array(z.object({ version: z.string(), text: z.string() })),
        moves: z.array(z.enum(STATES)),
        changes: z.array(z.object({ timestamp: z.string(), what: z.string(), by: z.string(), reason })),
      }),
      handle: async ({ query, param }) => (await engineOf(query)).insights.rule(param("id")),
    }),
    route({
      ...deciding,
      path: "/api/constraints/:id/toggle",
      summary: "Switches a rule on or off",
      body: z.object({ enabled: z.boolean() }),
      reply: z.object({ id: z.string(), enabled: z.boolean() }),
      handle: async ({ query, param, body }) => (await engineOf(query)).insights.toggle(param("id"), body.enabled),
    }),
    route({
      ...deciding,
      path: "/api/constraints/:id/lifecycle",
      summary: "Activates or retires a rule, or marks it as reviewed",
      body: z.strictObject({
        state: z.enum(STATES),
        reason,
        reviewed: z.boolean().optional(),
        seen: z.string().optional().describe("The rule's `text` as the person saw it: 409 if it has changed since"),
      }),
      reply: moved,
      handle: async ({ query, param, body: { state, seen, ...options } }) => {
        const engine = await engineOf(query);
        if (seen !== undefined && seen !== (await engine.insights.rule(param("id"))).text)
          throw new HTTPException(409, { message: "Its text has changed since you saw it. Read it again first." });
        return unlessFailed(await engine.lifecycle(param("id"), state, options));
      },
    }),
    route({
      ...deciding,
      path: "/api/constraints/:id/version",
      summary: "Starts a new version, from the text as it is or from an earlier version's",
      body: z.strictObject({ bump: z.enum(BUMPS).optional(), restore: text(50).optional() }),
      reply: moved,
      handle: async ({ query, param, body }) => unlessFailed(await (await engineOf(query)).version(param("id"), body)),
    }),
    route({
      ...deciding,
      path: "/api/constraints/:id/override",
      summary: "Lets actions that break a rule through for a while",
      body: z.strictObject({
        reason: text(500),
        duration: text(20).optional().describe("`session`, `once`, or a time such as `30m`"),
        stop: text(200)
          .optional()
          .describe("A stop's id. It is then only for that session and, with `once`, that action"),
      }),
      reply: override,
      handle: async ({ query, param, body }) =>
        (await engineOf(query)).override(param("id"), body.reason, body.duration, { stop: body.stop }),
    }),
    route({
      ...deciding,
      path: "/api/constraints/:id/reset",
      summary: "Closes a rule's circuit",
      body: z.strictObject({ reason }),
      reply: z.object({ constraint_id: z.string(), was: z.string(), state: z.literal("CLOSED") }),
      handle: async ({ query, param, body }) => (await engineOf(query)).resetCircuit(param("id"), body.reason),
    }),
  ];
}
