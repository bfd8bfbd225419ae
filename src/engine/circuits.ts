import { type BreakerStep, type Circuit, circuitAt } from "../core/breaker.ts";
import type { Constraint } from "../core/constraint.ts";
import type { StoredEvent } from "../core/events.ts";
import type { Workspace } from "./workspace.ts";

/** Only a project's own rules have a breaker, and not while they just log or are on their way out. */
export function hasBreaker({ origin, format, response, state }: Constraint): boolean {
  return origin === "project" && !format && response !== "log" && state === "active";
}

function replay(
  { settings, runtime }: Workspace,
  { severity }: Constraint,
  newestFirst: StoredEvent<"breaker">[],
): Circuit {
  const steps = newestFirst.map(({ time, data }): BreakerStep => ({ time, step: data.step })).reverse();
  const { circuit_breaker: limits } = settings;
  return circuitAt(
    steps,
    { threshold: limits[`${severity}_threshold`], windowDays: limits.window_days },
    runtime.now(),
  );
}

export async function circuitOf(workspace: Workspace, constraint: Constraint): Promise<Circuit | undefined> {
  if (!hasBreaker(constraint)) return undefined;
  return replay(workspace, constraint, await workspace.journal.events({ kind: "breaker", rule: constraint.id }));
}

/** Constraint id → its circuit, for those that have counted anything. */
export async function allCircuits(workspace: Workspace): Promise<Map<string, Circuit>> {
  const stepped = await workspace.journal.tally({ kind: "breaker" });
  const circuits = new Map<string, Circuit>();
  for (const constraint of workspace.constraints.filter(({ id }) => stepped.has(id))) {
    const circuit = await circuitOf(workspace, constraint);
    if (circuit && (circuit.count > 0 || circuit.state !== "CLOSED")) circuits.set(constraint.id, circuit);
  }
  return circuits;
}
