import { nearest } from "../../core/nearest.ts";
import { displayPath } from "../../core/paths.ts";
import {
  type Constraint,
  type Problem,
  type Response,
  type Severity,
  type State,
  tierOf,
} from "../../core/rule/constraint.ts";
import { isMonitorRule, type MonitorRule } from "../../core/rule/monitor.ts";
import type { Workspace } from "../../project/project.ts";
import { unreadFiles } from "../../project/unread-files.ts";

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

const MOST_UNKNOWN = 20;

/** With all states loaded: the first ids in `disable` that name nothing. */
function unknownIds({ known, own, personal }: Workspace): Problem[] {
  const ids = new Set(known.map(({ id }) => id));
  return [own, personal].flatMap(({ config, configFile: file = "" }) =>
    (config.disable ?? [])
      .filter((id) => !ids.has(id))
      .slice(0, MOST_UNKNOWN)
      .map((id) => {
        const [meant] = nearest(id, [...ids]);
        return {
          file,
          message: `disable: there is no rule "${id}". ${meant ? `Did you mean "${meant}"?` : "See `constraints list`."}`,
        };
      }),
  );
}

export function shortPath({ project, world }: Workspace, file: string): string {
  return displayPath(file, project.root, world.home);
}

export function problemsOf(workspace: Workspace): Problem[] {
  return [...workspace.problems, ...unknownIds(workspace), ...unreadFiles(workspace)].map((problem) => ({
    ...problem,
    file: shortPath(workspace, problem.file),
  }));
}

function monitorFields({ level, group, groupId, when, statement, advice }: MonitorRule): Partial<ConstraintSummary> {
  const pattern = when[0]?.pattern?.[0];
  return { level, group, group_id: groupId, pattern, message: statement, suggestion: advice || undefined };
}

export function summaries(workspace: Workspace, constraints = workspace.known): ConstraintSummary[] {
  const enabled = new Set(workspace.constraints);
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
      enabled: enabled.has(constraint),
      file: shortPath(workspace, file),
      ...(isMonitorRule(constraint) && monitorFields(constraint)),
    };
  });
}

export async function detailsOf(workspace: Workspace, id: string, wanted?: string): Promise<ConstraintDetails> {
  const current = workspace.find(id);
  const hasVersions = wanted !== undefined || (current.origin !== "pack" && current.version !== undefined);
  const file = hasVersions ? new (await import("./rule-edits.ts")).RuleFile(workspace, current) : undefined;
  const shown = file && wanted !== undefined ? file.readVersion(wanted).rule : current;
  const { advice, when, unless, require, examples, version, source, reviewed } = shown;
  const summary = {
    ...(summaries(workspace, [shown])[0] as ConstraintSummary),
    enabled: workspace.constraints.includes(current),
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
