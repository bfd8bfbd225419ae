import * as z from "zod";
import { RESPONSES, SEVERITIES } from "../../../core/rule/constraint.ts";
import { CIRCUIT_STATES } from "../../../core/verdict/breaker.ts";

/** A database can't hold a NUL. */
export const text = (most: number) =>
  z
    .string()
    .max(most)
    .regex(/^[^\0]*$/, "can't hold a NUL");

export const inProject = z.object({
  project: text(4096).optional().describe("A project's id or name, also read from the header x-project-name"),
});

export const severity = z.enum(SEVERITIES);
export const response = z.enum(RESPONSES);
const verdict = z.enum([...RESPONSES, "pass"]);
export const risk = z.enum(["critical", "high", "medium", "low"]);
export const severityCounts = z.object({ critical: z.int(), important: z.int(), minor: z.int() });

const violation = z.object({
  constraint_id: z.string(),
  statement: z.string(),
  severity,
  response,
  message: z.string(),
  evidence: z.object({ observed: z.string(), expected: z.string() }),
});

export const stop = violation.extend({
  id: z.string(),
  timestamp: z.string(),
  repository: z.string(),
  action: z.string(),
  host: z.string().optional(),
  session: z.string().optional(),
  person: z.string().optional(),
  next: z.object({ outcome: z.string(), action: z.string().optional(), reason: z.string().optional() }).optional(),
});

export const dayScore = z.object({
  compliance_score: z.number().describe("From 4 to 10, over the last 24 hours"),
  active_violations: z.int(),
  risk_level: risk,
  rules_broken: z.int(),
  rules_enabled: z.int(),
});

export const reason = text(500).optional();
export const problem = z.object({ file: z.string(), line: z.int().optional(), message: z.string() });
export const circuit = z.object({ state: z.enum(CIRCUIT_STATES), count: z.int(), threshold: z.int() });
export const decision = z.object({ verdict, checked: z.int(), violations: z.array(violation) });

export const override = z.object({
  constraint_id: z.string(),
  reason: z.string(),
  duration: z.union([z.string(), z.number()]),
  session: z.string().optional(),
  expires: z.string(),
});

export const example = z.object({
  example: z.string(),
  expected: z.enum(["stop", "pass"]),
  passed: z.boolean(),
  observed: z.string().optional(),
});

/** What the routes of one project have in common. */
export const reading = { method: "GET", access: "viewer", query: inProject } as const;
export const trying = { method: "POST", access: "member", query: inProject } as const;
export const deciding = { method: "POST", access: "admin", query: inProject } as const;
