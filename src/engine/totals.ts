import type { EventKind } from "../core/events.ts";
import type { Tally } from "../core/insights.ts";
import type { Workspace } from "./workspace.ts";

/** Up to this many events, counting them is quicker than loading the code that keeps the tallies. */
const FEW_EVENTS = 50_000;

/** For each rule, its events of one kind over all time. */
export async function totalsOf(workspace: Workspace, kind: EventKind): Promise<Tally> {
  const { runtime, journal, project } = workspace;
  if (((await runtime.existingStore())?.newest() ?? 0) <= FEW_EVENTS) return journal.tally({ kind });
  const history = await (await import("./insights/history.ts")).historyOf(workspace);
  return history.tally({ repository: project.repository }, kind);
}
