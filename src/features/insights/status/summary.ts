import { inForce } from "../../../core/rule/constraint.ts";
import { allCircuits } from "../../../enforce/overrides/circuits.ts";
import { showProblem } from "../../../project/notices.ts";
import type { Workspace } from "../../../project/project.ts";
import { recordedViolations, violationSummary } from "../violations.ts";
import { type Compliance, complianceOf } from "./compliance.ts";
import { cachedFigure } from "./figures-cache.ts";

/** The part of `status` that is quick to read, and short enough for an agent's context. */
export interface Standing extends Compliance {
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
export function activeCount({ constraints }: Workspace): number {
  return constraints.filter((each) => each.origin !== "pack" && inForce(each)).length;
}

export async function openCircuits(workspace: Workspace): Promise<string[]> {
  return [...(await allCircuits(workspace))].flatMap(([id, { state }]) => (state === "OPEN" ? id : []));
}

export async function standingOf(workspace: Workspace, session?: string): Promise<Standing> {
  const problems = workspace.problems.map((problem) => showProblem(problem, workspace));
  const { open_circuits, ...compliance } = await cachedFigure(workspace, `standing ${session ?? ""}`, async () => ({
    ...(await complianceOf(workspace, session)),
    open_circuits: await openCircuits(workspace),
  }));
  return {
    status: problems.length > 0 ? "degraded" : "operational",
    ...compliance,
    project: workspace.project.root,
    active_constraints: activeCount(workspace),
    open_circuits,
    problems,
    last_updated: new Date(workspace.runtime.now()).toISOString(),
    session_id: session ?? "default",
  };
}

/** The newest violations, with the figures that Constraint Monitor gives beside them. */
export async function violationHistory(workspace: Workspace, limit: number, session?: string) {
  const violations = await recordedViolations(workspace, { limit, session });
  return {
    violations: violations.map((each) => ({ ...each, detected_at: each.timestamp })),
    ...(await cachedFigure(workspace, `summary ${session ?? ""}`, () => violationSummary(workspace, { session }))),
    retrieved_at: new Date(workspace.runtime.now()).toISOString(),
  };
}
