import { inForce, type Problem } from "../../core/rule/constraint.ts";
import type { Workspace } from "../../project/project.ts";
import { Book } from "./observation-log.ts";
import type { LearnedRule } from "./types.ts";

/** How often each learned rule's mistake was made before the rule came into force, and since. */
export async function effectsOfRules(workspace: Workspace): Promise<{ learned: LearnedRule[]; problems: Problem[] }> {
  const { journal } = workspace;
  const book = await Book.open(workspace);
  const learned: LearnedRule[] = [];
  for (const group of book.groups)
    for (const { id, reviewed, created } of book.rulesOf(group).filter(inForce)) {
      const changes = await journal.events({ kind: "change", rule: id });
      // A teammate's activation shows only in the dates of the rule's file.
      const activation = changes.find(({ data }) => /^draft .* active/.test(data.what))?.time;
      const since = activation ?? (Date.parse(`${reviewed ?? created}T23:59:59Z`) || workspace.runtime.now());
      const { occurrences, d } = book.observationOf(group);
      const made = occurrences.filter(({ verdict }) => verdict !== "dismissed");
      const before = made.filter(({ time }) => Date.parse(time) <= since).length;
      const caught = (await journal.tally({ kind: "violation", rule: id })).get(id)?.count ?? 0;
      learned.push({
        constraint_id: id,
        observation: group.id,
        before,
        after: made.length - before,
        caught,
        dismissed: d,
      });
    }
  return { learned, problems: book.problems };
}
