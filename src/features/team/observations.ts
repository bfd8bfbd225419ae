import type { ZodType } from "zod";
import { keyOf } from "../../core/events/observation.ts";
import type { Project } from "../../project/project.ts";
import { digest, ObservationLog } from "../learning/observation-log.ts";
import { takeShared, toShare } from "../learning/sharing.ts";
import type { HubClient } from "./hub-client.ts";
import { teamObservations } from "./observation-schema.ts";
import type { Outbox } from "./outbox.ts";
import { LIMITS } from "./protocol.ts";

type Verdict = { occurrence: string; verdict: string; time: number };

const nameOf = ({ occurrence, verdict, time }: Verdict) => `${occurrence} ${verdict} ${time}`;

/** A teammate's newer version may know of kinds that this one doesn't. */
const readable = <Item>(schema: ZodType<Item>, items: unknown): Item[] =>
  [items].flat().flatMap((item) => schema.safeParse(item).data ?? []);

/** This machine's occurrences and votes, each by a name that tells whether it was sent. The hub knows who votes. */
export async function ownObservations(project: Project): Promise<Map<string, object>> {
  const { occurrences, votes } = await toShare(project);
  return new Map<string, object>([
    ...occurrences.map(({ id, key, signal, time, source }) => [id, { id, key, signal, time, source }] as const),
    ...votes.map(
      (each) => [nameOf(each), { occurrence: each.occurrence, verdict: each.verdict, time: each.time }] as const,
    ),
  ]);
}

/** Sends what is new here, and fetches teammates' occurrences of the mistakes that are known here. */
export async function exchangeObservations(
  project: Project,
  { client, repository, outbox }: { client: HubClient; repository: string; outbox: Outbox },
  fetchAnyway: boolean,
): Promise<void> {
  const own = await ownObservations(project);
  const hadNews = await outbox.drainNamed(own, (observations) =>
    client.ask("POST", "team/observations", { repository, observations }),
  );
  if (!hadNews && !fetchAnyway) return;
  const { groups } = await ObservationLog.open(project, "none");
  const keys = [...new Set(groups.flatMap(({ occurrences }) => occurrences.map((each) => digest(keyOf(each)))))];
  for (let at = 0; at < keys.length; at += LIMITS.events) {
    const asked = { repository, keys: keys.slice(at, at + LIMITS.events) };
    const answer = await client.ask<Record<string, unknown>>("POST", "team/observations/matching", asked);
    const { occurrences, votes } = teamObservations.shape;
    await takeShared(project, {
      occurrences: readable(occurrences.element, answer.occurrences).filter(({ id }) => !own.has(id)),
      votes: readable(votes.element, answer.votes).filter((each) => !own.has(nameOf(each))),
    });
  }
}
