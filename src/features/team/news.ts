import type { Caller } from "../../core/action.ts";
import { untold } from "../../project/notices.ts";
import type { Workspace } from "../../project/project.ts";
import { CHANNELS, progressOf } from "./progress.ts";

const MEANING = {
  hub: "Events wait here, and the organisation's rules are enforced as they last came.",
  export: "Events wait here.",
};

/** A line for each destination that has stalled. It reads what the last sync left, and asks nothing of the network. */
export function stalledSyncs(workspace: Workspace): string[] {
  return CHANNELS.filter((channel) => workspace.team.joined?.[channel]).flatMap((channel) => {
    const { stalled, failing_since, error = "" } = progressOf(workspace, channel);
    const cause = error.replace(/\.$/, "");
    return stalled ? `team sync has failed since ${failing_since?.slice(0, 10)}: ${cause}. ${MEANING[channel]}` : [];
  });
}

/** True once for each time that teammates' occurrences or votes have arrived. */
async function haveArrived({ journal }: Workspace): Promise<boolean> {
  const latest = [await journal.last({ kind: "shared" }), await journal.last({ kind: "vote", origin: "shared" })];
  const key = latest.map((event) => event?.id).join("");
  return key !== "" && journal.append({ kind: "notice", key, data: { text: "teammates' observations" } });
}

/** What the person should hear of the background's work, between an agent's turns. */
export async function teamNews(workspace: Workspace, caller: Caller): Promise<string[]> {
  const stalled = stalledSyncs(workspace).map((text) => `${text} To try again: constraints team sync`);
  const recurring = async () =>
    (await haveArrived(workspace)) ? (await import("./recurrences.ts")).teamRecurrences(workspace) : [];
  return [...(await untold(workspace, caller, stalled)), ...((await workspace.tolerate(recurring())) ?? [])];
}
