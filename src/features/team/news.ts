import type { Caller } from "../../core/action.ts";
import { notYetTold } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import { CHANNELS, progressOf } from "./progress.ts";

const MEANING = {
  hub: "Events wait here, and the organisation's rules are enforced as they last came.",
  export: "Events wait here.",
};

/** A line for each destination that has stalled. It reads what the last sync left, and asks nothing of the network. */
export function stalledSyncs(project: Project): string[] {
  return CHANNELS.filter((channel) => project.rules.team.joined?.[channel]).flatMap((channel) => {
    const { stalled, failing_since, error = "" } = progressOf(project, channel);
    const cause = error.replace(/\.$/, "");
    return stalled ? `team sync has failed since ${failing_since?.slice(0, 10)}: ${cause}. ${MEANING[channel]}` : [];
  });
}

/** True once for each time that teammates' occurrences or votes have arrived. */
async function haveArrived({ history }: Project): Promise<boolean> {
  const latest = [await history.last({ kind: "shared" }), await history.last({ kind: "vote", origin: "shared" })];
  const key = latest.map((event) => event?.id).join("");
  return key !== "" && history.append({ kind: "notice", key, data: { text: "teammates' observations" } });
}

/** What the person should hear of the background's work, between an agent's turns. */
export async function teamNews(project: Project, caller: Caller): Promise<string[]> {
  const stalled = stalledSyncs(project).map((text) => `${text} To try again: constraints team sync`);
  const recurring = async () =>
    (await haveArrived(project)) ? (await import("./recurrences.ts")).teamRecurrences(project) : [];
  return [...(await notYetTold(project, caller, stalled)), ...((await project.history.tolerate(recurring())) ?? [])];
}
