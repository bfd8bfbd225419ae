import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { withTokens } from "../../src/apps/hub/hub.bundle.ts";
import { HubClient } from "../../src/features/team/hub-client.ts";
import { LIMITS, type SharedEvent } from "../../src/features/team/protocol.ts";
import { count, duration, type Row } from "../row.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { sampleViolation, spawnHub } from "../setup/hub.ts";
import { payload } from "../setup/payload.ts";
import { Cluster, query } from "../setup/postgres.ts";
import { type Argv, constraints, inSandbox, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";
import { prepare } from "./hook.ts";

const [PEOPLE, REPOSITORIES, AT_ONCE] = [200, 10, 8];
const [ROUNDS, EVENTS_A_ROUND] = [3, 20_000];

interface Member {
  person: string;
  token: string;
  repository: string;
  client: HubClient;
}

export function team(data: Data): Promise<Row[]> {
  return inSandbox(async (sandbox) => {
    const cluster = await Cluster.create();
    try {
      const database = await cluster.database();
      const hub = await spawnHub(database, join(sandbox.root, "home"));
      const tokens = await withTokens(database, (all) =>
        Promise.all(Array.from({ length: PEOPLE }, (_, nth) => all.create(`person${nth}`, "member"))),
      );
      const members = tokens.map(({ person, token }, nth) => ({
        person,
        token,
        repository: `example.com/acme/service-${nth % REPOSITORIES}`,
        client: new HubClient({ url: hub.url, token }),
      }));
      const rows = [await syncs(members)];
      for (const size of [LIMITS.events, 100]) rows.push(await ingest(database, members, size));
      rows.push(await views(members));
      const hooks = prepare(sandbox, data, 100, 330);
      const joined = { ...sandbox, env: { ...sandbox.env, XDG_CONFIG_HOME: join(sandbox.root, "joined") } };
      run(joined, constraints("team", "join", hub.url, "--token", tokens[0]?.token ?? ""));
      rows.push(commands(joined));
      await hub.stop();
      await cluster.crash();
      rows.push(await hookWithHubDown(sandbox, hooks));
      // A daemon that stops starts a last sync, which would write into the sandbox while it is removed.
      run(sandbox, constraints("daemon", "stop"));
      await setTimeout(3_000);
      return rows;
    } finally {
      await cluster.remove();
    }
  });
}

/** Milliseconds for all of the jobs, with several under way at a time. */
async function timeAll<Job>(jobs: Job[], work: (job: Job) => Promise<unknown>): Promise<number> {
  const queue = jobs.values();
  const start = performance.now();
  const worker = async () => {
    for (const job of queue) await work(job);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return performance.now() - start;
}

const perSecond = (amount: number, ms: number) => count(Math.round((amount * 1000) / ms));

async function ingest(database: string, members: Member[], size: number): Promise<Row> {
  const pool = new pg.Pool({ connectionString: database, max: AT_ONCE });
  const batches = () =>
    Array.from({ length: EVENTS_A_ROUND / size }, (_, nth) => ({
      ...(members[nth % PEOPLE] as Member),
      events: Array.from({ length: size }, (_, at) => sampleViolation(randomUUID(), nth * size + at)),
    }));
  const marks = Array.from(
    { length: size },
    (_, row) => `(${[1, 2, 3, 4, 5, 6, 7, 8].map((at) => `$${row * 8 + at}`)})`,
  );
  const insert = ({ person, repository, events }: Member & { events: SharedEvent[] }) =>
    pool.query(
      `INSERT INTO plain (person, repository, id, time, kind, session, rule, data) VALUES ${marks}`,
      events.flatMap(({ id, time, kind, session, rule, data }) => [
        person,
        repository,
        id,
        time,
        kind,
        session,
        rule,
        data,
      ]),
    );
  const times = { plain: 0, acknowledged: 0, counted: 0 };
  try {
    await pool.query("TRUNCATE untallied, events, tallies; DROP TABLE IF EXISTS plain");
    await pool.query("CREATE TABLE plain (LIKE events INCLUDING ALL)");
    for (let round = 0; round < ROUNDS; round++) {
      times.plain += await timeAll(batches(), insert);
      const sent = await timeAll(batches(), ({ client, repository, events }) =>
        client.ask("POST", "team/events", { repository, events }),
      );
      const start = performance.now();
      while ((await pool.query("SELECT FROM untallied LIMIT 1")).rowCount) await setTimeout(20);
      times.acknowledged += sent;
      times.counted += sent + performance.now() - start;
    }
  } finally {
    await pool.end();
  }
  const total = ROUNDS * EVENTS_A_ROUND;
  const [{ stored = 0, bytes = 0 } = {}] = await query<{ stored: number; bytes: number }>(
    database,
    "SELECT count(*)::int AS stored, pg_total_relation_size('events')::int AS bytes FROM events",
  );
  if (stored !== total) throw new Error(`The hub stored ${stored} of ${total} events.`);
  return {
    measure: `Hub ingest against plain inserts, batches of ${size}`,
    ours: `${perSecond(total, times.acknowledged)} events/s`,
    peer: `${perSecond(total, times.plain)} rows/s`,
    ratio: `${(times.plain / times.acknowledged).toFixed(2)}×`,
    target: "≥ 0.5×",
    met: times.plain / times.acknowledged >= 0.5,
    note:
      `${count(total)} events from ${PEOPLE} people, ${AT_ONCE} batches at a time, into tables with the same indexes. ` +
      `The dashboard's totals are made later, after a pause; counting that wait: ${(times.plain / times.counted).toFixed(2)}×. ` +
      `An event takes ${Math.round(bytes / total)} bytes with its indexes.`,
  };
}

async function syncs(members: Member[]): Promise<Row> {
  const jobs = Array.from({ length: 5 }, () => members).flat();
  const ms = await timeAll(jobs, async ({ client, person, repository }) => {
    const machine = { id: person, name: person, version: "1" };
    const hook = { host: "claude", time: Date.now() };
    await client.ask("POST", "team/check-in", { repository, machine, hook, rules: "none" });
    await client.ask("POST", "team/events", { repository, events: [sampleViolation(randomUUID(), 1)] });
  });
  return { measure: "Hub, syncs of a check-in and one event", ours: `${perSecond(jobs.length, ms)} syncs/s` };
}

async function views([member]: Member[]): Promise<Row> {
  const { client, person, repository } = member as Member;
  const paths = ["feed", "trends", "score", "overrides", "machines"].flatMap((view) =>
    ["", `?person=${person}`, `?project=${repository}`].map((filter) => view + filter),
  );
  const medians: [path: string, ms: number][] = [];
  for (const path of paths) {
    const times: number[] = [];
    for (let round = 0; round < 5; round++) times.push(await timeAll([path], () => client.ask("GET", path)));
    medians.push([path, times.sort((a, b) => a - b)[2] ?? 0]);
  }
  const [path, ms = 0] = medians.sort((a, b) => b[1] - a[1])[0] ?? [];
  return { measure: "Hub, the slowest view of those events", ours: duration(ms), note: `/api/${path}` };
}

function commands(sandbox: Sandbox): Row {
  const subjects = {
    floor: constraints("--version"),
    status: constraints("team", "status"),
    sync: constraints("team", "sync"),
  };
  const { floor, status, sync } = timeInterleaved(sandbox, subjects, Array(8).fill(""), 1);
  return {
    measure: "`team status` and `team sync`",
    ours: `${duration(status.median)} and ${duration(sync.median)}`,
    note: `\`--version\` takes ${duration(floor.median)}.`,
  };
}

async function hookWithHubDown(sandbox: Sandbox, hooks: ReturnType<typeof prepare>): Promise<Row> {
  const hookOf = (config: string): Argv => [
    "sh",
    "-c",
    `export XDG_CONFIG_HOME='${join(sandbox.root, config)}'; ${hooks.hookCommand}`,
  ];
  const subjects = { joined: hookOf("joined"), alone: hookOf("alone") };
  const calls = hooks.calls.map((call, nth) => (nth % 10 === 0 ? hooks.forbiddenByProject : call));
  const inputs = () => calls.map((call) => payload(sandbox, call));
  return withDaemon(sandbox, () => {
    const { joined, alone } = timeInterleaved(sandbox, subjects, inputs(), 30, { joined: inputs() });
    const sample = inputs().slice(0, 50);
    const changed = sample.filter(
      (input) => run(sandbox, subjects.joined, input) !== run(sandbox, subjects.alone, input),
    );
    const ratio = joined.median / alone.median;
    return {
      measure: "Whole hook with the hub down, against no hub",
      ours: duration(joined.median),
      peer: duration(alone.median),
      ratio: `${ratio.toFixed(2)}× the time`,
      target: "≤ 1.05×, same replies",
      met: ratio <= 1.05 && changed.length === 0,
      note: `One call in ten is stopped. p95 ${duration(joined.p95)} (no hub ${duration(alone.p95)}); ${changed.length} of ${sample.length} replies differ.`,
    };
  });
}
