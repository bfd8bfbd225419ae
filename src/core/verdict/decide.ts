import { RESPONSES, SEVERITIES } from "../rule/constraint.ts";
import type { Verdict } from "./verdict.ts";
import type { Violation } from "./violation.ts";

export interface Decision {
  verdict: Verdict;
  /** How many constraints were checked. */
  checked: number;
  /** Strictest first. */
  violations: Violation[];
  /** The requirements that were found met. Like the keys below, absent when there are none. */
  met?: { constraint_id: string; requirement: string }[];
  /** Violations that a person's override let through. */
  overridden?: { constraint_id: string; reason: string }[];
  /** Runs of required commands that won't count as evidence, and waivers that waive nothing. */
  notes?: string[];
}

/** The strictest response of all. The order of the constraints never matters. */
export function decide(found: readonly Violation[], checked: number): Decision {
  const distinct = new Map(found.map((each) => [`${each.constraint_id}\n${each.statement}\n${each.response}`, each]));
  const violations = [...distinct.values()]
    .map(({ offence, ...shown }) => shown)
    .sort(
      (a, b) =>
        RESPONSES.indexOf(a.response) - RESPONSES.indexOf(b.response) ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        (a.constraint_id < b.constraint_id ? -1 : 1),
    );
  return { verdict: violations[0]?.response ?? "pass", checked, violations };
}
