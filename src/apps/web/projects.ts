import { HTTPException } from "hono/http-exception";
import type { Engine } from "../../api/index.ts";
import { InputError } from "../../core/errors.ts";
import { listed } from "../../core/verdict/violation.ts";
import type { ProjectSummary } from "../../features/insights/types.ts";

export type { ProjectSummary };

/** Undefined stands for all of them. Only a listed project can be named, so a request can't open any other folder. */
export async function findProject(
  list: () => Promise<ProjectSummary[]>,
  wanted?: string,
): Promise<ProjectSummary | undefined> {
  if (wanted === "*") return undefined;
  const projects = await list();
  if (wanted === undefined) return projects.find(({ current }) => current);
  const exact = projects.filter(({ id }) => id === wanted);
  const named = exact.length > 0 ? exact : projects.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (named.length > 1)
    throw new InputError(`Several projects are called "${wanted}". Use an id: ${listed(named.map(({ id }) => id))}.`);
  if (named[0]) return named[0];
  throw new HTTPException(404, { message: `There is no project "${wanted}". They are listed in /api/projects.` });
}

/** The engine of the project that a request names. */
export type EngineOf = (query: { project?: string }) => Promise<Engine>;
