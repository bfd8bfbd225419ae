import { keyOf, type SharedOccurrence, type Vote } from "../../core/events/observation.ts";
import type { Project } from "../../project/project.ts";
import { digest, storedRecords } from "./observation-log.ts";

/** Counts without text: no command, output, path or prompt is in it. */
export interface Shared {
  occurrences: SharedOccurrence[];
  votes: Vote[];
}

/** This machine's occurrences, those that haven't recurred too, and the votes given on it. */
export async function toShare(project: Project): Promise<Shared> {
  const occurrences = (await storedRecords(project)).flatMap((record) => record.occurrences);
  const votes = await project.history.events({ kind: "vote" });
  return {
    occurrences: occurrences.map((each) => {
      const { id, signal, time, source } = each;
      return { id, key: digest(keyOf(each)), signal, time, source: digest(source) };
    }),
    votes: votes.filter(({ origin }) => origin === undefined).map(({ data }) => data),
  };
}

/** Teammates' occurrences count towards the observation here that has their key. Taking the same again changes nothing. */
export async function takeShared({ history }: Project, { occurrences, votes }: Shared): Promise<void> {
  for (const data of occurrences) await history.append({ kind: "shared", key: data.id, data });
  for (const data of votes)
    await history.append({
      kind: "vote",
      origin: "shared",
      key: `${data.occurrence} ${data.verdict} ${data.time}`,
      data,
    });
}
