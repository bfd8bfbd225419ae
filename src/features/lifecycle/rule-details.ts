import { type Constraint, type Response, type Severity, type State, tierOf } from "../../core/rule/constraint.ts";
import { isMonitorRule, type MonitorRule } from "../../core/rule/monitor.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";

export interface ConstraintSummary {
  id: string;
  statement: string;
  severity: Severity;
  response: Response;
  status: State;
  tier: string;
  /** Why the Tool that HARNESS.md gives it can't be run. */
  not_runnable?: string;
  origin: Constraint["origin"];
  pack?: string;
  /** The sub-folder that it holds for, from the top of the checkout. */
  folder?: string;
  /** False if the config switches it off. */
  enabled: boolean;
  file: string;
  /** For a Constraint Monitor rule, its own fields. */
  level?: string;
  group?: string;
  group_id?: string;
  pattern?: string;
  message?: string;
  suggestion?: string;
}

type Details = Pick<
  Constraint,
  "advice" | "when" | "unless" | "require" | "examples" | "version" | "source" | "reviewed"
>;
export type ConstraintDetails = ConstraintSummary & Details & { versions: string[] };

function monitorFields({ level, group, groupId, when, statement, advice }: MonitorRule): Partial<ConstraintSummary> {
  const pattern = when[0]?.pattern?.[0];
  return { level, group, group_id: groupId, pattern, message: statement, suggestion: advice || undefined };
}

export function summaries(project: Project, constraints = project.rules.known): ConstraintSummary[] {
  const enabled = new Set(project.rules.constraints);
  return constraints.map((constraint) => {
    const { id, statement, severity, response, state, origin, pack, file } = constraint;
    return {
      id,
      statement,
      severity,
      response,
      status: state,
      tier: tierOf(constraint),
      not_runnable: constraint.declared?.not_runnable,
      origin,
      pack,
      folder: constraint.folder,
      enabled: enabled.has(constraint),
      file: shortPath(project, file),
      ...(isMonitorRule(constraint) && monitorFields(constraint)),
    };
  });
}

export async function detailsOf(project: Project, id: string, wanted?: string): Promise<ConstraintDetails> {
  const current = project.rules.find(id);
  const hasVersions = wanted !== undefined || (current.origin !== "pack" && current.version !== undefined);
  const file = hasVersions ? new (await import("./rule-edits.ts")).RuleFile(project, current) : undefined;
  const shown = file && wanted !== undefined ? file.readVersion(wanted).rule : current;
  const { advice, when, unless, require, examples, version, source, reviewed } = shown;
  const summary = {
    ...(summaries(project, [shown])[0] as ConstraintSummary),
    enabled: project.rules.constraints.includes(current),
  };
  return {
    ...summary,
    advice,
    when,
    unless,
    require,
    examples,
    version,
    source,
    reviewed,
    versions: file?.versions() ?? [],
  };
}
