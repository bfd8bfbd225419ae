import { cached, memo } from "../../core/memo.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import { DAY } from "../../core/time.ts";
import { type BreakerStep, type Circuit, circuitAt } from "../../core/verdict/breaker.ts";
import type { Project } from "../../project/project.ts";
import type { Store } from "../../store/store.ts";

/** Only a project's own active rules have a breaker, and not those that only log. */
export function hasBreaker({ origin, format, response, state }: Constraint): boolean {
  return origin === "project" && !format && response !== "log" && state === "active";
}

type Step = BreakerStep & { seq: number };

/**
 * The clock may have been set back, so a reset goes by the order of storing, and steps far in the future don't count.
 */
function replay({ settings, runtime }: Project, { severity }: Constraint, all: Step[]): Circuit {
  const reset = all.reduce((last, { step, seq }) => (step === "reset" ? Math.max(last, seq) : last), 0);
  const latest = runtime.now() + DAY;
  const steps = all.filter(({ seq, time }) => seq >= reset && time <= latest);
  const { circuit_breaker: limits } = settings;
  return circuitAt(
    steps,
    { threshold: limits[`${severity}_threshold`], windowDays: limits.window_days },
    runtime.now(),
  );
}

export async function circuitOf(project: Project, constraint: Constraint): Promise<Circuit | undefined> {
  if (!hasBreaker(constraint)) return undefined;
  const store = await project.runtime.existingStore();
  const steps = store?.steps({ repository: project.repository, rule: constraint.id });
  return replay(project, constraint, steps ?? []);
}

const stepsRead = memo((_: Store) => new Map<string, { seq: number; steps: Map<string, Step[]> }>());

/** The daemon reads this many steps in one go. */
const SLICE = 2_000;

/** Each rule's steps, oldest first. A process that stays up reads each step once, and the daemon answers hooks meanwhile. */
async function allSteps(store: Store, repository: string, shared: boolean): Promise<Map<string, Step[]>> {
  const read = cached(stepsRead(store), repository, () => ({ seq: 0, steps: new Map<string, Step[]>() }));
  const newest = store.newest();
  while (read.seq < newest) {
    const limit = shared ? SLICE : undefined;
    const steps = store.steps({ repository, after: read.seq, through: newest, limit });
    read.seq = steps.length === limit ? Math.max(...steps.map(({ seq }) => seq)) : newest;
    for (const step of steps) {
      const earlier = cached(read.steps, step.rule, () => []);
      // An agent's step is stored when its turn ends, with the time of the violation.
      earlier.splice(earlier.findLastIndex(({ time }) => time <= step.time) + 1, 0, step);
    }
    if (read.seq < newest) await new Promise((resolve) => setTimeout(resolve));
  }
  return read.steps;
}

/** Constraint id → its circuit, for those that have counted anything. */
export async function allCircuits(project: Project): Promise<Map<string, Circuit>> {
  const store = await project.runtime.existingStore();
  const stepped = store && (await allSteps(store, project.repository, project.runtime.shared));
  const circuits = new Map<string, Circuit>();
  for (const constraint of project.rules.constraints.filter(hasBreaker)) {
    const circuit = replay(project, constraint, stepped?.get(constraint.id) ?? []);
    if (circuit.count > 0 || circuit.state !== "CLOSED") circuits.set(constraint.id, circuit);
  }
  return circuits;
}
