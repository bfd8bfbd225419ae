import { type Constraint, RESPONSES, type Response, SEVERITIES } from "./constraint.ts";
import type { Context } from "./context.ts";
import type { Effect } from "./effect.ts";
import { findMatch } from "./match.ts";
import { excerpt } from "./redact.ts";
import { describeCondition, describeMatch, type Violation, violationOf } from "./violation.ts";

export type Verdict = Response | "pass";

export interface Decision {
  verdict: Verdict;
  /** How many constraints were checked. */
  checked: number;
  /** Strictest first. */
  violations: Violation[];
}

export function stops(verdict: Verdict): boolean {
  return verdict === "deny" || verdict === "ask";
}

export function judge(constraint: Constraint, effects: readonly Effect[], context: Context): Violation | undefined {
  return findMatch(constraint, effects, context, (match) =>
    violationOf(constraint, {
      observed: describeMatch(match, context),
      expected: `nothing that matches ${excerpt(describeCondition(match.condition))}`,
    }),
  );
}

/** The strictest response of all. The order of the constraints never matters. */
export function decide(found: readonly Violation[], checked: number): Decision {
  const distinct = new Map(found.map((each) => [`${each.constraint_id}\n${each.statement}\n${each.response}`, each]));
  const violations = [...distinct.values()].sort(
    (a, b) =>
      RESPONSES.indexOf(a.response) - RESPONSES.indexOf(b.response) ||
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      (a.constraint_id < b.constraint_id ? -1 : 1),
  );
  return { verdict: violations[0]?.response ?? "pass", checked, violations };
}
