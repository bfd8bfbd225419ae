import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { spawnHub } from "../../bench/setup/hub.ts";
import { freePort, query } from "../../bench/setup/postgres.ts";
import { withTokens } from "../../src/apps/hub/hub.bundle.ts";
import { HubClient } from "../../src/features/team/hub-client.ts";
import { Outbox } from "../../src/features/team/outbox.ts";
import { environmentOf } from "../../src/project/environment.ts";
import { stateFolderOf } from "../../src/project/own-folders.ts";
import { Project } from "../../src/project/project.ts";
import { Runtime } from "../../src/project/runtime.ts";
import { scratch } from "../support/scratch.ts";
import { usePostgres } from "./support.ts";

const [CLIENTS, ROUNDS, EVENTS_A_ROUND] = [200, 4, 10];
const TOTAL = CLIENTS * ROUNDS * EVENTS_A_ROUND;
const VIOLATION = {
  statement: "Never force-push",
  severity: "critical",
  response: "deny",
  verdict: "deny",
  action: "git push -f",
  evidence: { observed: "runs `git push -f`" },
};

const postgres = usePostgres();

test("every event of 200 clients arrives exactly once, though a hub is killed and the database crashes", async () => {
  const { cluster } = postgres;
  const [database, project, port] = [await cluster.database(), scratch({ git: false }), await freePort()];
  const hubs = await Promise.all([port, 0].map((each) => spawnHub(database, project.home, each)));
  const runtime = new Runtime(stateFolderOf(project.env));
  onTestFinished(() => Promise.all([runtime.close(), ...hubs.map((hub) => hub.stop("SIGKILL"))]));
  const people = await withTokens(database, (tokens) =>
    Promise.all(Array.from({ length: CLIENTS }, (_, index) => tokens.create(`person${index}`, "member"))),
  );

  const seen = { acknowledged: 0, duplicates: 0, failures: new Set() };
  let requests = 0;
  const recorded = [];
  let ended = false;
  onTestFinished(() => {
    ended = true;
  });

  /** A real outbox, in a folder of its own. Requests go to the hubs in turn, as through a load balancer. */
  async function client({ person, token }) {
    project.write({ [`${person}/file`]: "" });
    const opened = await Project.open({
      runtime,
      environment: environmentOf(project.env, project.path(person)),
      listeners: [],
    });
    const send = async (events) => {
      const nth = requests++;
      const hub = new HubClient({ url: hubs[nth % 2].url, token });
      const { duplicates } = await hub.ask("POST", "team/events", { repository: "shop", events });
      seen.duplicates += duplicates;
      if (nth % 11 === 0) throw new Error("the answer was lost");
      seen.acknowledged += events.length;
    };
    for (let round = 0; round < ROUNDS; round++) {
      for (let nth = 0; nth < EVENTS_A_ROUND; nth++) {
        const event = await opened.history.eventOf({ kind: "violation", rule: "push", data: VIOLATION });
        (await runtime.store()).append(event);
        recorded.push(`${person} ${event.id}`);
      }
      while (!ended) {
        const outbox = new Outbox(opened, "hub", { url: "", since: "2000-01-01" });
        const { error } = await outbox.attempt(() => outbox.drain(send));
        if (!error) break;
        seen.failures.add(/can't be reached|answered 503/.exec(error)?.[0] ?? error);
        await setTimeout(500 + Math.random() * 500);
      }
    }
  }

  const reach = (share) => vi.waitUntil(() => seen.acknowledged > TOTAL * share, { timeout: 90_000, interval: 1 });
  async function mishaps() {
    await reach(0.15);
    await hubs[0].stop("SIGKILL");
    hubs[0] = await spawnHub(database, project.home, port);
    await reach(0.4);
    await cluster.crash();
    await vi.waitUntil(() => seen.failures.has("answered 503"), { timeout: 20_000 });
    await cluster.start();
  }
  await Promise.all([mishaps(), ...people.map(client)]);

  const stored = await query(database, "SELECT person || ' ' || id AS event FROM events");
  expect(recorded).toHaveLength(TOTAL);
  expect(stored.map(({ event }) => event).sort()).toEqual(recorded.sort());
  expect([...seen.failures].sort()).toEqual(["answered 503", "can't be reached", "the answer was lost"]);
  expect(seen.duplicates).toBeGreaterThan(0);
  const dashboard = new HubClient({ url: hubs[1].url, token: people[0].token });
  await vi.waitFor(async () => expect((await dashboard.ask("GET", "status")).interventions).toBe(TOTAL), {
    timeout: 15_000,
    interval: 200,
  });
}, 180_000);
