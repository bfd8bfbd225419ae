import { once } from "node:events";
import { Agent, request } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { sampleViolation } from "../../bench/setup/hub.ts";
import { RATES } from "../../src/apps/http/rates.ts";
import { pooled } from "../../src/apps/hub/pooled.ts";
import { dashboardIn } from "../dashboard/support.ts";
import { httpServer } from "../serving/support.ts";
import { scratch } from "../support/scratch.ts";
import { hubOn, joinedToMock, usePostgres } from "../team/support.ts";

const TOKEN = "made-up-words-for-a-test";

/** Makes one request many times, and counts the answers by their status and `Retry-After`. */
async function flood(url, token, times) {
  const agent = new Agent({ keepAlive: true, maxSockets: 8 });
  const counts = {};
  const ask = async () => {
    const [response] = await once(
      request(url, { agent, headers: { authorization: `Bearer ${token}` } }).end(),
      "response",
    );
    await response.toArray();
    const answer = `${response.statusCode}${Number(response.headers["retry-after"]) >= 1 ? " with a wait" : ""}`;
    counts[answer] = (counts[answer] ?? 0) + 1;
  };
  await Promise.all(Array.from({ length: times }, ask));
  agent.destroy();
  return counts;
}

/** For servers in this process. */
function lower(name, points) {
  const { points: usual } = RATES[name];
  RATES[name].points = points;
  onTestFinished(() => void Object.assign(RATES[name], { points: usual }));
}

test("the dashboard refuses a run of wrong tokens, at its socket too, and still serves the right one", async () => {
  const { api, token } = await dashboardIn(scratch());
  expect(await flood(`${api}/session`, "wrong", 105)).toEqual({ 401: 100, "429 with a wait": 5 });
  const [, refusal] = await once(new WebSocket(`${api}/live?token=wrong`), "unexpected-response");
  expect(refusal).toMatchObject({ statusCode: 429, headers: { "retry-after": expect.stringMatching(/^\d+$/) } });
  expect(await flood(`${api}/session`, token, 200)).toEqual({ 200: 200 });
});

test("MCP over HTTP refuses a run of wrong tokens, and too many requests, but never its health check", async () => {
  const { origin } = await httpServer(scratch(), { env: { CONSTRAINT_MCP_TOKEN: TOKEN } });
  expect(await flood(`${origin}/mcp`, "wrong", 105)).toEqual({ 401: 100, "429 with a wait": 5 });
  expect(await flood(`${origin}/mcp`, TOKEN, 3_005)).toEqual({ 405: 3_000, "429 with a wait": 5 });
  expect(await flood(`${origin}/health`, "", 1)).toEqual({ 200: 1 });
});

describe("the hub", () => {
  const postgres = usePostgres();

  test("amid a stranger's failures, members and the health check get in, and a revoked token doesn't", async () => {
    const hub = await hubOn(postgres.cluster);
    const [session, ada] = [`${hub.url}/api/session`, await hub.token("ada")];
    expect(await flood(session, "wrong", 101)).toEqual({ 401: 100, "429 with a wait": 1 });
    const newcomer = await hub.token("bo");
    expect(
      await Promise.all([
        flood(session, "wrong", 100),
        flood(session, ada, 100),
        flood(session, newcomer, 100),
        flood(`${hub.url}/api/health`, "wrong", 100),
      ]),
    ).toEqual([{ "429 with a wait": 100 }, { 200: 100 }, { 200: 100 }, { 200: 100 }]);
    await hub.revoke("ada");
    expect(await flood(session, ada, 1)).toEqual({ "429 with a wait": 1 });
  });

  test("each token has its own rates, though all come from one address", async () => {
    lower("requests", 20);
    lower("events", 3);
    const hub = await hubOn(postgres.cluster);
    const [ada, bo] = [await hub.token("ada"), await hub.token("bo")];
    expect(await flood(`${hub.url}/api/session`, ada, 21)).toEqual({ 200: 20, "429 with a wait": 1 });
    const events = ["a", "b", "c", "d"].map((id, nth) => sampleViolation(id, nth));
    expect(await hub.send(bo, events.slice(0, 3))).toMatchObject({ status: 200 });
    expect(await hub.send(bo, events.slice(3))).toMatchObject({
      status: 429,
      message: expect.stringMatching(/^More than 3 events in 300 s\. Try again in \d+ s\.$/),
    });
    expect(await hub.send(await hub.token("cy"), events.slice(3))).toMatchObject({ status: 200 });
    expect(hub.problems).toEqual([]);
  });
});

test("a flood of lookups makes one query at a time, and one that fails spoils no other", async () => {
  const asked = [];
  const ask = pooled(async (items) => {
    asked.push(items);
    await new Promise(setImmediate);
    if (items.includes(1)) throw new Error("lost");
    return items.length;
  });
  const first = ask(1).catch(String);
  await Promise.resolve();
  expect(await Promise.all([first, ask(2), ask(3)])).toEqual(["Error: lost", 2, 2]);
  expect(asked).toEqual([[1], [2, 3]]);
});

describe("a machine that is told to wait", () => {
  async function refusedOnce(wait) {
    const { hub, project } = await joinedToMock({ rules: { one: { when: { run: "one" } } } });
    await project.check("one", { record: true });
    const times = [];
    hub.answer = ({ path }) =>
      path.endsWith("events") && times.push(Date.now()) === 1 && [429, {}, { "retry-after": wait }];
    return { hub, project, times, sync: async () => (await project.engine.team.sync()).hub };
  }

  test("waits out a short pause", async () => {
    const { times, sync } = await refusedOnce("1");
    expect(await sync()).toMatchObject({ sent: 1, waiting: 0, refused: 0 });
    expect(times[1] - times[0]).toBeGreaterThan(950);
  });

  test.each([
    ["seconds", "600", 600_000],
    ["a date", new Date(Date.now() + 1_800_000).toUTCString(), 1_800_000],
    ["a year, which counts as an hour", "31536000", 3_600_000],
  ])("sends nothing during a long one in %s, and then sends it all", async (_, wait, milliseconds) => {
    const { hub, project, sync } = await refusedOnce(wait);
    expect(await sync()).toMatchObject({ waiting: 1, refused: 0, error: expect.stringContaining("too many requests") });
    const asked = hub.requests.length;
    expect(await sync()).toMatchObject({ waiting: 1, paused_until: expect.any(String) });
    expect(hub.requests).toHaveLength(asked);
    project.wait(milliseconds);
    expect(await sync()).toEqual({ url: hub.url, sent: 1, waiting: 0, refused: 0, last_sync: expect.any(String) });
  });
});
