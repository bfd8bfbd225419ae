import { STATES } from "../../core/rule/constraint.ts";
import { Workspace } from "../../project/project.ts";
import { Book } from "../learning/observation-log.ts";
import { catchUp } from "../learning/review.ts";

/** Drafts what teammates have made eligible, and names, once, each other mistake that they have met too. */
export async function teamRecurrences(workspace: Workspace): Promise<string[]> {
  const { runtime, environment, project, journal } = workspace;
  const told = await catchUp(workspace);
  const book = await Book.open(await Workspace.open(runtime, environment, project.root, STATES));
  for (const group of book.groups) {
    const { id, pattern, r, constraints } = book.observationOf(group);
    if (r === group.occurrences.length || constraints.length > 0) continue;
    const text = `teammates have met this mistake too: ${pattern} (${id}, ${r} times in all). To review it: constraints learn`;
    if (await journal.append({ kind: "notice", observation: id, key: "teammates", data: { text: id } }))
      told.push(text);
  }
  return told;
}
