import type { Caller } from "../../core/action.ts";
import { requirementsOf } from "../../core/requirements/table.ts";
import type { Circuit } from "../../core/verdict/breaker.ts";
import { decide } from "../../core/verdict/decide.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import { type Violation, violationOf } from "../../core/verdict/violation.ts";
import type { Workspace } from "../../project/project.ts";
import type { Identity } from "../identity.ts";
import { circuitOf } from "./circuits.ts";
import { escalated } from "./escalation.ts";
import { allowanceFor, type Leave, overrideFor } from "./overrides.ts";

/** A finding, or a doubt that comes from no rule, once the breaker and the person have had their say. */
export interface Ruling extends Partial<Finding> {
  circuit?: Circuit;
  /** The action keeps the rule, and only the open circuit stops it. */
  held?: boolean;
  leave?: Leave;
  /** The store couldn't take its violation. */
  unrecorded?: boolean;
}

/** While nothing can be stored, no run, approval or override could ever lift a denial that waits for one. */
export function withWayOut(ruling: Ruling): Ruling {
  const { violation, constraint, unrecorded } = ruling;
  if (!unrecorded || violation?.response !== "deny") return ruling;
  if (!requirementsOf(constraint?.require).some(({ needsRecord }) => needsRecord)) return ruling;
  const observed = `${violation.evidence.observed}. The history can't be written, so that may be wrong`;
  return { ...ruling, violation: { ...violation, response: "ask", evidence: { ...violation.evidence, observed } } };
}

function withCircuit(finding: Finding, circuit: Circuit | undefined): Ruling {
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

export function standingViolations(rulings: Ruling[]): Violation[] {
  return rulings.flatMap(({ violation, leave, circuit }) => {
    const counted = circuit && (circuit.count > 0 || circuit.state !== "CLOSED");
    return violation && !leave ? (counted ? { ...violation, circuit } : violation) : [];
  });
}

/** Applies open circuits, then overrides. With `spend`, an override is used up, unless the action is denied anyway. */
export async function govern(
  workspace: Workspace,
  found: Ruling[],
  { session }: Caller,
  identity: Identity,
  spend: boolean,
): Promise<Ruling[]> {
  const rulings: Ruling[] = [];
  for (const each of found) {
    const ruling = each.constraint
      ? withCircuit(each as Finding, await circuitOf(workspace, each.constraint))
      : { ...each };
    ruling.violation &&= await escalated(workspace, ruling.violation, session, identity);
    if (ruling.violation && ruling.constraint)
      ruling.leave = await overrideFor(workspace, ruling.constraint.id, session, identity.delivery);
    rulings.push(ruling);
  }
  const verdict = () => decide(standingViolations(rulings), 0).verdict;
  const allowance =
    session !== undefined && verdict() === "ask"
      ? await allowanceFor(workspace, session, identity.digest, identity.delivery)
      : undefined;
  for (const ruling of rulings) if (ruling.violation?.response === "ask") ruling.leave ??= allowance;
  if (!spend || verdict() === "deny") return rulings;
  for (const ruling of rulings) if (ruling.leave && !(await ruling.leave.take())) ruling.leave = undefined;
  return rulings;
}
