import { statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Database from "libsql";
import { describe, expect, test, vi } from "vitest";
import { deliver } from "../../src/features/team/outbox.ts";
import { nameOfRemote } from "../../src/features/team/repository-name.ts";
import { ServerRefusal, safeAddress } from "../../src/features/team/request.ts";
import { agentIn } from "../support/agent.ts";
import { collect, DIST, ruleText } from "../support/scratch.ts";
import { clone, joinedToMock, mockHub, mockServer } from "./support.ts";

const RULES = Object.fromEntries(["one", "two", "three"].map((id) => [id, { when: { run: id } }]));
const TEAM_FILE = "../home/.config/constraint-engine/team.yaml";
const sentRules = (hub) => hub.events.map(({ rule }) => rule);

async function breakRules(project, ...ids) {
  for (const id of ids) await project.check(id, { record: true });
}

function inStore(project, sql) {
  const database = new Database(join(project.home, ".local/state/constraint-engine/history.db"));
  database.exec(sql);
  database.close();
}

describe("the outbox", () => {
  test.each([503, 403, 429])("keeps events while the hub answers %i, and sends them once", async (status) => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    await breakRules(project, "one", "two");
    hub.answer = ({ path }) => path.endsWith("events") && [status, { message: "Not now." }];
    expect((await project.engine.team.sync()).hub).toMatchObject({
      waiting: 2,
      error: `${hub.url} answered ${status}. Not now.`,
    });
    const pending = await project.engine.team.pending();
    hub.answer = () => undefined;
    await project.engine.team.sync();
    expect((await project.engine.team.sync()).hub).toEqual({
      url: hub.url,
      waiting: 0,
      sent: 2,
      refused: 0,
      last_sync: expect.any(String),
    });
    expect(hub.events).toEqual(pending.events);
  });

  test.each([400, 403])("sets aside an event that gets a %i, and sends those behind it", async (status) => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    await breakRules(project, "one", "two", "three");
    hub.answer = ({ text }) => text.includes('"two"') && [status, { message: "events.0.rule: no" }];
    expect((await project.engine.team.sync()).hub).toMatchObject({
      waiting: 0,
      refused: 1,
      last_refusal: expect.stringContaining("events.0.rule: no"),
    });
    expect(sentRules(hub)).toEqual(["one", "three"]);
    hub.answer = () => undefined;
    await project.engine.team.sync({ resend: true });
    expect(sentRules(hub).slice(2)).toEqual(["one", "two", "three"]);
  });

  test("sends an event once when two syncs run together", async () => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    await breakRules(project, "one");
    await Promise.all([project.engine.team.sync(), project.engine.team.sync(), project.spawn(["team", "sync"])]);
    expect(sentRules(hub)).toEqual(["one"]);
  });

  test("sets nothing aside when every batch is refused, even an empty one", async () => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    await breakRules(project, "one", "two");
    hub.answer = ({ path }) => path.endsWith("events") && [400];
    expect((await project.engine.team.sync()).hub).toMatchObject({ waiting: 2, refused: 0 });
  });

  test("delivers every acceptable event once and in order, whatever is too large or malformed", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.boolean(), { minLength: 1 }), fc.integer({ min: 1, max: 6 }), async (bad, most) => {
        const events = bad.map((isBad, id) => ({ id, isBad }));
        const taken = [];
        const refusals = await deliver(events, async (batch) => {
          if (batch.length > most) throw new ServerRefusal(413, "large");
          if (batch.some(({ isBad }) => isBad)) throw new ServerRefusal(400, "malformed");
          taken.push(...batch);
        });
        expect(taken).toEqual(events.filter(({ isBad }) => !isBad));
        expect(refusals).toEqual(bad.filter(Boolean).map(() => "malformed"));
      }),
      { seed: 1 },
    );
  });

  test("passes over a damaged event, and misses none when pruning frees its place in the history", async () => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    await breakRules(project, "one", "two");
    inStore(project, "UPDATE events SET data = '{}' WHERE rule = 'one'");
    expect((await project.engine.team.sync()).hub).toMatchObject({ sent: 1, refused: 1 });
    inStore(project, "DELETE FROM events");
    await breakRules(project, "three");
    await project.engine.team.sync();
    expect(sentRules(hub)).toEqual(["two", "three"]);
  });

  test("takes teammates' occurrences, though one is of a kind that this version lacks", async () => {
    const { hub, project } = await joinedToMock();
    await project.engine.learning.record("Pushed without running lint");
    const [own] = (await project.engine.team.pending()).observations;
    const occurrences = [
      { ...own, id: "newer", signal: "unheard-of" },
      { ...own, id: "plain" },
    ];
    hub.answer = ({ path }) => path.endsWith("matching") && [200, { data: { occurrences, votes: [] } }];
    expect((await project.engine.team.sync()).hub.error).toBeUndefined();
    expect((await project.engine.learning.list()).observations).toMatchObject([{ r: 2 }]);
  });
});

describe("joining", () => {
  test.each([
    ["git@GitHub.com:Acme/Shop.git", "github.com/acme/shop"],
    ["https://ada:p@ss@github.com/acme/shop/", "github.com/acme/shop"],
    ["ssh://git@github.com:22/acme/shop.git", "github.com/acme/shop"],
    ["https://gitlab.com/acme/group/shop.git?token=x", "gitlab.com/acme/group/shop"],
    ["/srv/git/shop.git", undefined],
    ["C:\\git\\shop", undefined],
    ["file:///srv/git/shop.git", undefined],
  ])("names the remote %s", (remote, name) => expect(nameOfRemote(remote)).toBe(name));

  test.each([
    ["http://hub.example.com", /Plain HTTP/],
    ["http://127.0.0.1.example.com", /Plain HTTP/],
    ["http://localhost@hub.example.com", /user and password/],
    ["hub.example.com", /isn't an address/],
    ["ftp://hub.example.com", /isn't an address/],
  ])("refuses the address %s", (address, message) => expect(() => safeAddress(address)).toThrow(message));

  test("accepts HTTPS, and plain HTTP on loopback", () => {
    expect([" HTTPS://Hub.example.com/team/#x", "http://[::1]:3040/"].map(safeAddress)).toEqual([
      "https://hub.example.com/team",
      "http://[::1]:3040",
    ]);
  });

  test("follows no redirect with the token", async () => {
    const elsewhere = await mockHub();
    const { url } = await mockServer(() => [307, {}, { location: `${elsewhere.url}/api/session` }]);
    await expect(clone().engine.team.join(url, { token: "ceh_test" })).rejects.toThrow("answered 307");
    expect(elsewhere.requests).toEqual([]);
  });

  test("keeps the token in one private file, changes nothing in the project, and leaves without the hub", async () => {
    const { hub, project } = await joinedToMock();
    await project.check("ls");
    expect(statSync(project.path(TEAM_FILE)).mode & 0o777).toBe(0o600);
    expect((await collect(["grep", "-rl", "ceh_test", project.top], {})).stdout).toBe(`${project.path(TEAM_FILE)}\n`);
    expect(project.git("status", "--porcelain")).toBe("");
    hub.answer = () => [503];
    expect(await project.engine.team.leave()).toEqual({ url: hub.url, unsent: 0, told: false });
    expect(project.has(TEAM_FILE)).toBe(false);
    expect(await project.engine.team.status()).toEqual({ joined: false, rules: [] });
  });

  test("asks the person before an agent joins, leaves, publishes or reads the token", async () => {
    const { project } = await joinedToMock();
    const verdict = async (command) => (await project.check(command)).verdict;
    for (const words of ["join x", "leave", "export x", "rules withdraw x", "token create x"])
      expect(await verdict(`constraints team ${words}`), words).toBe("ask");
    expect(await verdict("cat ~/.config/constraint-engine/team.yaml")).toBe("ask");
    for (const words of ["status", "sync", "rules list"]) expect(await verdict(`ce team ${words}`)).toBe("pass");
  });

  test("names the line of a broken team file, and keeps the organisation's rules in force", async () => {
    const { hub, project } = await joinedToMock();
    hub.rules = [{ id: "org", text: ruleText({ when: { run: "deploy" } }) }];
    await project.engine.team.sync();
    project.write({ [TEAM_FILE]: project.read(TEAM_FILE).replace("token:", "tokn:") });
    expect(await project.check("deploy")).toMatchObject({
      verdict: "deny",
      problems: expect.arrayContaining([expect.stringMatching(/team\.yaml:\d+: .*"tokn"/)]),
    });
    await expect(project.engine.team.leave()).rejects.toThrow(/team\.yaml:\d/);
  });

  test("saves no rule whose id would leave its folder, and still sends events", async () => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    hub.rules = [{ id: "../../escaped", text: "# Rule" }];
    await breakRules(project, "one");
    expect(await project.engine.team.sync()).toMatchObject({ rules: [], hub: { sent: 1, error: expect.any(String) } });
  });
});

describe("sending in the background", () => {
  const hook = (project, env, hook_event_name, command = undefined) => {
    const call = command && { tool_name: "Bash", tool_input: { command }, tool_use_id: command };
    const input = JSON.stringify({ session_id: "s", cwd: project.root, hook_event_name, ...call });
    return collect([join(DIST, "constraints-hook"), "claude"], { cwd: project.root, env, input });
  };
  async function joined() {
    const { hub, project } = await joinedToMock({ rules: RULES });
    const before = JSON.parse(project.cli(["team", "status", "--json"]).stdout).hub.last_sync;
    const arrive = async (rules) => {
      const synced = async () => expect((await project.engine.team.status()).hub.last_sync).not.toBe(before);
      await vi.waitFor(synced, { timeout: 30_000 });
      expect(sentRules(hub)).toEqual(rules);
    };
    return { hub, project, arrive };
  }

  test("the daemon sends a stop by itself", async () => {
    const { project, arrive } = await joined();
    const env = { ...project.env, CONSTRAINT_ENGINE_DAEMON: "on" };
    project.cli(["daemon", "start"]);
    try {
      expect((await hook(project, env, "PreToolUse", "one")).stdout).toContain("deny");
      await arrive(["one"]);
    } finally {
      project.cli(["daemon", "stop"]);
    }
  });

  test("without a daemon, a turn's end sends, and doesn't wait for the hub", async () => {
    const { hub, project, arrive } = await joined();
    hub.requests.length = 0;
    await hook(project, project.env, "PreToolUse", "one");
    await hook(project, project.env, "PreToolUse", "ls");
    expect(hub.requests).toEqual([]);
    // The hub answers only once the hook has returned.
    const stopped = hook(project, project.env, "Stop");
    hub.answer = () => stopped.then(() => undefined);
    expect(await stopped).toMatchObject({ status: 0, stdout: "" });
    await arrive(["one"]);
  });

  test("an override from the command line is sent by itself", async () => {
    const { project, arrive } = await joined();
    await project.spawn(["override", "two", "hotfix"]);
    await arrive(["two"]);
  });

  test("a failing hub changes no reply of the hook", async () => {
    const { hub, project } = await joinedToMock({ rules: RULES });
    hub.answer = () => [503];
    await project.engine.team.sync();
    const replies = async (agent) => [
      await agent.start(),
      ...(await Promise.all(["one", "ls", "git push --force"].map(agent.attempt))),
      await agent.stop(),
    ];
    expect(await replies(agentIn(project))).toEqual(await replies(agentIn(clone({ rules: RULES }))));
  });
});

describe("OpenTelemetry", () => {
  test("exports each decision once, as an OTLP log record, with no hub", async () => {
    let status = 403;
    const collector = await mockServer(() => [status]);
    const project = clone({ rules: RULES });
    await project.spawn(["team", "export", collector.url, "--header", "x-api-key=abc"]);
    await breakRules(project, "one");
    expect(await project.spawn(["team", "sync"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("answered 403"),
    });
    status = 200;
    for (const _ of [1, 2]) expect((await project.spawn(["team", "sync"])).status).toBe(0);

    // The empty one asks whether the refusal was about the event.
    expect(collector.requests.map(({ text }) => text.includes("constraint.violation"))).toEqual([true, false, true]);
    const { path, headers, body } = collector.requests[2];
    expect([path, headers["x-api-key"]]).toEqual(["/v1/logs", "abc"]);
    const [{ resource, scopeLogs }] = body.resourceLogs;
    const plain = ({ attributes }) => Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue]));
    expect(plain(resource)).toMatchObject({ "vcs.repository.name": "example.com/acme/shop" });
    expect(scopeLogs[0].logRecords).toMatchObject([{ eventName: "constraint.violation", severityText: "ERROR" }]);
    expect(plain(scopeLogs[0].logRecords[0])).toMatchObject({ "constraint.id": "one", "constraint.verdict": "deny" });

    await project.spawn(["team", "export", "--off"]);
    expect(project.has(TEAM_FILE)).toBe(false);
  });

  test("keeps the SDK and the database driver out of what the hook loads", async () => {
    const { stdout } = await collect(["grep", "-lE", "resourceLogs|PGSSLMODE", "main.cjs", "telemetry.cjs"], {
      cwd: DIST,
    });
    expect(stdout).toBe("telemetry.cjs\n");
  });
});
