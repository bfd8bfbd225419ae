import type { Caller } from "../../core/action.ts";
import { requirementsOf } from "../../core/requirements/table.ts";
import type { Circuit } from "../../core/verdict/breaker.ts";
import { decide } from "../../core/verdict/decide.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import { type Violation, violationOf } from "../../core/verdict/violation.ts";
import type { Project } from "../../project/project.ts";
import type { CallIdentity } from "../identity.ts";
import { circuitOf } from "./circuits.ts";
import { escalated } from "./escalation.ts";
import { allowanceFor, type Exemption, overrideFor } from "./overrides.ts";

/** A rule's result, or a doubt about the action, after the circuit breaker and the overrides have been applied. */
export interface RuleOutcome extends Partial<Finding> {
  circuit?: Circuit;
  /** The action keeps the rule, and only the open circuit stops it. */
  held?: boolean;
  exemption?: Exemption;
  /** The store couldn't take its violation. */
  unrecorded?: boolean;
}

/** If nothing can be stored, no run, approval or override could lift this denial, so the person is asked instead. */
export function withWayOut(outcome: RuleOutcome): RuleOutcome {
  const { violation, constraint, unrecorded } = outcome;
  if (!unrecorded || violation?.response !== "deny") return outcome;
  if (!requirementsOf(constraint?.require).some(({ needsRecord }) => needsRecord)) return outcome;
  const observed = `${violation.evidence.observed}. The history can't be written, so that may be wrong`;
  return { ...outcome, violation: { ...violation, response: "ask", evidence: { ...violation.evidence, observed } } };
}

function withCircuit(finding: Finding, circuit: Circuit | undefined): RuleOutcome {
  const { constraint, violation, compliant } = finding;
  if (circuit?.state !== "OPEN") return { ...finding, circuit };
  if (violation)
    return {
      ...finding,
      circuit,
      violation: { ...violation, response: violation.response === "deny" ? "deny" : "ask" },
    };
  if (compliant === undefined) return finding;
  const evidence = {
    observed: `${compliant.observed}, which keeps the rule, but its circuit is open`,
    expected: "a person's approval",
  };
  const message = "This rule was broken repeatedly, so related actions wait for a person.";
  return {
    ...finding,
    circuit,
    held: true,
    violation: { ...violationOf(constraint, evidence), offence: compliant.offence, response: "ask", message },
  };
}

export function standingViolations(outcomes: RuleOutcome[]): Violation[] {
  return outcomes.flatMap(({ violation, exemption, circuit }) => {
    const counted = circuit && (circuit.count > 0 || circuit.state !== "CLOSED");
    return violation && !exemption ? (counted ? { ...violation, circuit } : violation) : [];
  });
}

/** Applies open circuits, then overrides. With `spend`, an override is used up, unless the action is denied anyway. */
export async function applyExemptions(
  project: Project,
  found: RuleOutcome[],
  { session }: Caller,
  identity: CallIdentity,
  spend: boolean,
): Promise<RuleOutcome[]> {
  const outcomes: RuleOutcome[] = [];
  for (const each of found) {
    const outcome = each.constraint
      ? withCircuit(each as Finding, await circuitOf(project, each.constraint))
      : { ...each };
    outcome.violation &&= await escalated(project, outcome.violation, session, identity);
    if (outcome.violation && outcome.constraint)
      outcome.exemption = await overrideFor(project, outcome.constraint.id, session, identity);
    outcomes.push(outcome);
  }
  const verdict = () => decide(standingViolations(outcomes), 0).verdict;
  const allowance =
    session !== undefined && verdict() === "ask"
      ? await allowanceFor(project, session, identity.digest, identity.delivery)
      : undefined;
  for (const outcome of outcomes) if (outcome.violation?.response === "ask") outcome.exemption ??= allowance;
  if (!spend || verdict() === "deny") return outcomes;
  for (const outcome of outcomes)
    if (outcome.exemption && !(await outcome.exemption.take())) outcome.exemption = undefined;
  return outcomes;
}
