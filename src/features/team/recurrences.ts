import { STATES } from "../../core/rule/constraint.ts";
import { Project } from "../../project/project.ts";
import { ObservationLog } from "../learning/observation-log.ts";
import { catchUp } from "../learning/review.ts";

/** Drafts what teammates have made eligible, and names, once, each other mistake that they have met too. */
export async function teamRecurrences(project: Project): Promise<string[]> {
  const { history } = project;
  const told = await catchUp(project);
  const log = await ObservationLog.open(await Project.open(project, project.root, STATES));
  for (const group of log.groups) {
    const { id, pattern, r, constraints, muted } = log.observationOf(group);
    if (muted || r === group.occurrences.length || constraints.length > 0) continue;
    const text = `teammates have met this mistake too: ${pattern} (${id}, ${r} times in all). To review it: constraints learn`;
    if (await history.append({ kind: "notice", observation: id, key: "teammates", data: { text: id } }))
      told.push(text);
  }
  return told;
}
