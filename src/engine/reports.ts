import { type Constraint, type Problem, type Response, type Severity, type State, tierOf } from "../core/constraint.ts";
import type { EventData } from "../core/events.ts";
import { nearest } from "../core/nearest.ts";
import { displayPath } from "../core/paths.ts";
import type { Workspace } from "./workspace.ts";

export interface ConstraintSummary {
  id: string;
  statement: string;
  severity: Severity;
  response: Response;
  status: State;
  tier: string;
  origin: Constraint["origin"];
  pack?: string;
  /** False if the config switches it off. */
  enabled: boolean;
  file: string;
}

export type RecordedViolation = Omit<EventData["violation"], "call" | "digest" | "countable" | "path"> & {
  id: string;
  timestamp: string;
  session?: string;
};

export interface ViolationQuery {
  limit?: number;
  session?: string;
  rule?: string;
}

type Details = Pick<
  Constraint,
  "advice" | "when" | "unless" | "require" | "examples" | "version" | "source" | "reviewed"
>;
export type ConstraintDetails = ConstraintSummary & Details & { versions: string[] };

/** With all states loaded: the ids in `disable` that name nothing. */
function unknownIds({ known, own, personal }: Workspace): Problem[] {
  const ids = known.map(({ id }) => id);
  return [own, personal].flatMap(({ config, configFile: file = "" }) =>
    (config.disable ?? [])
      .filter((id) => !ids.includes(id))
      .map((id) => {
        const [meant] = nearest(id, ids);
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
  return [...workspace.problems, ...unknownIds(workspace)].map((problem) => ({
    ...problem,
    file: shortPath(workspace, problem.file),
  }));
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
      origin,
      pack,
      enabled: enabled.has(constraint),
      file: shortPath(workspace, file),
    };
  });
}

export async function recordedViolations({ journal }: Workspace, query: ViolationQuery): Promise<RecordedViolation[]> {
  const events = await journal.events({ ...query, kind: "violation" });
  return events.map(({ id, time, session, data: { call, digest, countable, path, ...data } }) => ({
    id,
    timestamp: new Date(time).toISOString(),
    session,
    ...data,
  }));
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
