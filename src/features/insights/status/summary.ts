import { inForce } from "../../../core/rule/constraint.ts";
import { allCircuits } from "../../../enforce/overrides/circuits.ts";
import { showProblem } from "../../../project/notices.ts";
import type { Project } from "../../../project/project.ts";
import { recordedViolations, violationSummary } from "../violations.ts";
import { type Compliance, complianceOf } from "./compliance.ts";
import { cachedFigure } from "./figures-cache.ts";

/** The part of `status` that is quick to read, and short enough for an agent's context. */
export interface StatusSummary extends Compliance {
  /** `degraded` while there are problems. */
  status: "operational" | "degraded";
  project: string;
  active_constraints: number;
  open_circuits: string[];
  problems: string[];
  last_updated: string;
  session_id: string;
}

/** Without the built-in rules. */
export function activeCount(project: Project): number {
  return project.rules.constraints.filter((each) => each.origin !== "pack" && inForce(each)).length;
}

export async function openCircuits(project: Project): Promise<string[]> {
  return [...(await allCircuits(project))].flatMap(([id, { state }]) => (state === "OPEN" ? id : []));
}

export async function standingOf(project: Project, session?: string): Promise<StatusSummary> {
  const problems = project.rules.problems.map((problem) => showProblem(problem, project));
  const { open_circuits, ...compliance } = await cachedFigure(project, `standing ${session ?? ""}`, async () => ({
    ...(await complianceOf(project, session)),
    open_circuits: await openCircuits(project),
  }));
  return {
    status: problems.length > 0 ? "degraded" : "operational",
    ...compliance,
    project: project.root,
    active_constraints: activeCount(project),
    open_circuits,
    problems,
    last_updated: new Date(project.runtime.now()).toISOString(),
    session_id: session ?? "default",
  };
}

/** The newest violations, with the figures that Constraint Monitor gives beside them. */
export async function violationHistory(project: Project, limit: number, session?: string) {
  const violations = await recordedViolations(project, { limit, session });
  return {
    violations: violations.map((each) => ({ ...each, detected_at: each.timestamp })),
    ...(await cachedFigure(project, `summary ${session ?? ""}`, () => violationSummary(project, { session }))),
    retrieved_at: new Date(project.runtime.now()).toISOString(),
  };
}
