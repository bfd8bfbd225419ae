import { sql } from "kysely";
import * as z from "zod";
import type { SharedOccurrence } from "../../../core/events/observation.ts";
import { digest, occurrence, teamObservations, vote } from "../../../features/team/observation-schema.ts";
import { LIMITS } from "../../../features/team/protocol.ts";
import { digestOf } from "../../../project/history.ts";
import { type Route, route } from "../../web/route.ts";
import type { HubDatabase } from "../schema.ts";
import { authorOf, batchOf, fromRepository } from "./fields.ts";

/** More occurrences of one mistake change no eligibility. Those that have a vote are given too. */
const MOST_OF_ONE = 100;

export function observationRoutes(db: HubDatabase): Route[] {
  const fromMember = { method: "POST", access: "member", limit: LIMITS.bytes } as const;
  return [
    route({
      ...fromMember,
      path: "/api/team/observations",
      summary: "Stores occurrences of mistakes, and the person's votes on them. None holds any text",
      body: fromRepository.extend({ observations: batchOf(z.union([occurrence, vote])) }),
      reply: z.object({}),
      handle: async (call) => {
        const from = { repository: call.body.repository, person: authorOf(call) };
        const rows = call.body.observations.map((each) => ({ ...each, ...from }));
        const [occurrences, votes] = [rows.filter((row) => "id" in row), rows.filter((row) => "verdict" in row)];
        if (occurrences.length > 0)
          await db
            .insertInto("occurrences")
            .values(occurrences)
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        if (votes.length > 0)
          await db
            .insertInto("votes")
            .values(votes)
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        return {};
      },
    }),
    route({
      ...fromMember,
      path: "/api/team/observations/matching",
      summary: "The team's occurrences of the mistakes with these keys, and the votes on them",
      body: fromRepository.extend({ keys: batchOf(digest) }),
      reply: teamObservations,
      handle: async (call) => {
        const [{ repository, keys }, asker] = [call.body, authorOf(call)];
        const voted = db
          .selectFrom("votes")
          .innerJoin("occurrences", (join) =>
            join.onRef("id", "=", "occurrence").onRef("occurrences.repository", "=", "votes.repository"),
          )
          .where("votes.repository", "=", repository)
          .where("key", "=", sql<string>`any(${keys})`);
        const { rows } = await sql<SharedOccurrence & { person: string }>`
          SELECT first.* FROM unnest(${keys}::text[]) AS asked (key), LATERAL (
            SELECT * FROM occurrences WHERE repository = ${repository} AND key = asked.key ORDER BY time LIMIT ${MOST_OF_ONE}
          ) AS first
          UNION ${voted.selectAll("occurrences")}`.execute(db);
        // A note's source is a login name, which many people share, such as `ubuntu`.
        const occurrences = rows.map(async ({ id, key, signal, time, source, person }) => {
          const isOthers = signal === "note" && person !== asker;
          return { id, key, signal, time, source: isOthers ? await digestOf(`${person} ${source}`) : source };
        });
        return {
          occurrences: await Promise.all(occurrences),
          votes: await voted.select(["occurrence", "verdict", "votes.time", "votes.person as by"]).execute(),
        };
      },
    }),
  ];
}
