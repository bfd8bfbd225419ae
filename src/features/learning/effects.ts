import { inForce, type Problem } from "../../core/rule/constraint.ts";
import type { Project } from "../../project/project.ts";
import { ObservationLog } from "./observation-log.ts";
import type { LearnedRule } from "./types.ts";

/** How often each learned rule's mistake was made before the rule came into force, and since. */
export async function effectsOfRules(project: Project): Promise<{ learned: LearnedRule[]; problems: Problem[] }> {
  const { history } = project;
  const log = await ObservationLog.open(project, "none");
  const learned: LearnedRule[] = [];
  for (const group of log.groups)
    for (const { id, reviewed, created } of log.rulesOf(group).filter(inForce)) {
      const changes = await history.events({ kind: "change", rule: id });
      // A teammate's activation shows only in the dates of the rule's file.
      const activation = changes.find(({ data }) => /^draft .* active/.test(data.what))?.time;
      const since = activation ?? (Date.parse(`${reviewed ?? created}T23:59:59Z`) || project.runtime.now());
      const { occurrences, d } = log.observationOf(group);
      const made = occurrences.filter(({ verdict }) => verdict !== "dismissed");
      const before = made.filter(({ time }) => Date.parse(time) <= since).length;
      const caught = (await history.tally({ kind: "violation", rule: id })).get(id)?.count ?? 0;
      learned.push({
        constraint_id: id,
        observation: group.id,
        before,
        after: made.length - before,
        caught,
        dismissed: d,
      });
    }
  return { learned, problems: log.problems };
}
