import { join } from "node:path";
import type { Constraint } from "../../core/rule/constraint.ts";
import type { Project } from "../../project/project.ts";

export function observationsFolder(project: Project): string {
  return join(project.rulesRoot, ".learnings", "observations");
}

/** The observation that a rule came from. */
export function originOf({ source }: Constraint): string | undefined {
  return /\bOBS-\d{8}-\w+/i.exec(source ?? "")?.[0].toUpperCase();
}
