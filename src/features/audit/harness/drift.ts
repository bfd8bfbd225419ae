import { resolvePath } from "../../../core/paths.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { NO_TOOL } from "../../../core/rule/harness.ts";
import type { Project } from "../../../project/project.ts";

/** Why a rule that is declared deterministic can't be, as far as that shows without running anything. */
export function driftOf(project: Project, { declared }: Constraint): string | undefined {
  if (declared?.not_runnable === NO_TOOL) return NO_TOOL;
  const workflow = declared?.workflow;
  return workflow && !project.world.disk.kind(resolvePath(project.root, workflow))
    ? `${workflow} doesn't exist`
    : undefined;
}
