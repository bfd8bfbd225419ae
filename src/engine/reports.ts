import {
  type Constraint,
  inForce,
  type Problem,
  type Response,
  type Severity,
  type State,
  tierOf,
} from "../core/constraint.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { DAY, type EventData } from "../core/events.ts";
import { nearest } from "../core/nearest.ts";
import { displayPath } from "../core/paths.ts";
import { HOSTS } from "../hosts/index.ts";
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

export interface Status {
  root: string;
  /** The project's and the person's. */
  active: ConstraintSummary[];
  drafts: ConstraintSummary[];
  /** Pack → how many of its rules are on. */
  packs: Record<string, number>;
  hosts: { host: string; title: string; installed: boolean }[];
  violations_30d: number;
  problems: Problem[];
}

export type RecordedViolation = EventData["violation"] & { id: string; timestamp: string; session?: string };

export function shortPath({ project, world }: Workspace, file: string): string {
  return displayPath(file, project.root, world.home);
}

export function problemsOf(workspace: Workspace): Problem[] {
  return [...workspace.problems, ...workspace.unknownIds].map((problem) => ({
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

export function findConstraint({ known }: Workspace, id: string): Constraint {
  const found =
    known.find((each) => each.id === id) ?? known.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (found) return found;
  const near = nearest(
    id,
    known.map((each) => each.id),
    3,
  );
  const hint = near.length > 0 ? ` The nearest ids are: ${near.join(", ")}.` : "";
  throw new InputError(`Unknown constraint "${id}".${hint} To search, run: constraints list --all WORDS`);
}

export async function recordedViolations(
  workspace: Workspace,
  query: { limit?: number; session?: string; rule?: string },
): Promise<RecordedViolation[]> {
  const store = await workspace.runtime.existingStore();
  const events = store?.events({ ...query, repository: workspace.project.repository, kind: "violation" }) ?? [];
  return events.map(({ id, time, session, data }) => ({
    id,
    timestamp: new Date(time).toISOString(),
    session,
    ...data,
  }));
}

export async function status(workspace: Workspace): Promise<Status> {
  const { runtime, project } = workspace;
  const { settingsOf } = await import("./install.ts");
  const problems = problemsOf(workspace);
  const orProblem = async <Value>(file: string, read: () => Value | Promise<Value>, fallback: Value) => {
    try {
      return await read();
    } catch (error) {
      problems.push({ file, message: messageOf(error) });
      return fallback;
    }
  };
  const count = async () =>
    (await runtime.existingStore())?.count({
      repository: project.repository,
      kind: "violation",
      since: runtime.now() - 30 * DAY,
    }) ?? 0;
  const own = workspace.constraints.filter(({ origin }) => origin !== "pack");
  const packs: Status["packs"] = {};
  for (const { pack } of workspace.constraints) if (pack) packs[pack] = (packs[pack] ?? 0) + 1;
  const hosts: Status["hosts"] = [];
  for (const host of HOSTS) {
    hosts.push({
      host: host.name,
      title: host.title,
      installed: await orProblem(host.settings.file, () => settingsOf(workspace, host).installed, false),
    });
  }
  return {
    root: project.root,
    active: summaries(workspace, own.filter(inForce)),
    drafts: summaries(
      workspace,
      own.filter(({ state }) => state === "draft"),
    ),
    packs,
    hosts,
    violations_30d: await orProblem("history", count, 0),
    problems,
  };
}
