import type { Caller } from "../core/action.ts";
import type { Effect } from "../core/effect.ts";
import { isGit } from "../core/evidence/changes.ts";
import type { Finding } from "../core/verdict/judge.ts";
import type { Project } from "../project/project.ts";

/** Whether the effect hands the session's work over, and so must wait until what that work breaks is put right. */
export function handsOverWork(effect: Effect): boolean {
  return effect.kind === "finish" || ((isGit(effect, "commit") || isGit(effect, "push")) && !effect.elsewhere);
}

/** The rules that the session's earlier edits were found to break after they were made, and still do. */
export async function unrepaired(project: Project, caller: Caller): Promise<Finding[]> {
  if (caller.session === undefined) return [];
  const found = Promise.all(project.listeners.map((listener) => listener.unrepaired?.(project, caller) ?? []));
  return (await project.history.tolerate(found))?.flat() ?? [];
}
