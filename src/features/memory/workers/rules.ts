import { excerpt } from "../../../core/secrets/redact.ts";
import type { Project } from "../../../project/project.ts";
import { nameOf, Roster } from "./roster.ts";
import type { WorkerRules } from "./types.ts";
import type { WorkerText } from "./worker.ts";

const PREFIX = "worker: ";
const sourceOf = (name: string) => excerpt(PREFIX + name);

/**
 * Drafts a worker's rules. With no worker, it only finds the rules of those that were deleted or renamed.
 * The project has its rules in all states.
 */
export async function rulesOf(project: Project, worker?: WorkerText): Promise<WorkerRules> {
  const draft = async ({ name, constraints }: WorkerText) =>
    (await import("../enforcing.ts")).draftsFor(project, constraints, {
      source: sourceOf(name),
      worker: name,
    });
  const drafts = worker ? await draft(worker) : [];
  const others = new Roster(project).files.map(nameOf).filter((name) => name !== worker?.name);
  const theirs = new Set(others.map((name) => sourceOf(name).toLowerCase()));
  const outdated = project.rules.own.constraints
    .filter(
      ({ source, state }) => source?.startsWith(PREFIX) && state !== "retired" && !theirs.has(source.toLowerCase()),
    )
    .map(({ id }) => id)
    .filter((id) => !drafts.some((each) => each.id === id));
  return { drafts, outdated };
}
