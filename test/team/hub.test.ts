import { get } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { sampleViolation } from "../../bench/setup/hub.ts";
import { hubBackend } from "../../src/apps/hub/backend.ts";
import { openDatabase } from "../../src/apps/hub/database.ts";
import { expire } from "../../src/apps/hub/events.ts";
import { routesOf } from "../../src/apps/web/api.ts";
import { nameOf, ROLES } from "../../src/apps/web/route.ts";
import { DAY } from "../../src/core/time.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";
import { clone, hubOn, usePostgres } from "./support.ts";

const postgres = usePostgres();
const start = (options = {}) => hubOn(postgres.cluster, options);
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 100 });
const override = (id, time = Date.now()) => ({
  id,
  time,
  kind: "override",
  rule: "r",
  data: { reason: "hotfix", duration: "once" },
});

function watch(hub, token) {
  const socket = new WebSocket(`${hub.url.replace("http", "ws")}/api/live?token=${token}`);
  const heard = [];
  socket.on("message", (text) => heard.push(JSON.parse(text))).on("error", ({ message }) => heard.push(message));
  onTestFinished(() => socket.terminate());
  return heard;
}

describe("tokens", () => {
  test("a missing, unknown, revoked or lesser token is refused on every route", async () => {
    const hub = await start();
    const tokens = await Promise.all(ROLES.map((role) => hub.token(role, role)));
    const revoked = await hub.token("gone", "admin");
    await hub.revoke("Gone");
    const routes = routesOf(hubBackend(undefined, {}));
    const open = routes.filter(({ access }) => access === "public").map(nameOf);
    expect(open.sort()).toEqual(["GET /api/health", "GET /api/openapi.json"]);
    expect(routes.filter(({ method, access }) => method !== "GET" && access === "viewer")).toEqual([]);
    for (const route of routes.filter(({ access }) => access !== "public")) {
      const { method, path, access } = route;
      const statusOf = async (token) =>
        (await hub.call(token, method, path, method === "POST" ? {} : undefined)).status;
      expect(await Promise.all([undefined, "ceh_0", revoked].map(statusOf)), nameOf(route)).toEqual([401, 401, 401]);
      for (const [rank, token] of tokens.entries())
        expect(rank < ROLES.indexOf(access) ? [403] : [200, 400], nameOf(route)).toContain(await statusOf(token));
    }
    const heard = watch(hub, revoked);
    await eventually(() => expect(heard).toEqual(["Unexpected server response: 401"]));
    expect(hub.problems).toEqual([]);
  });

  test("are made and revoked from the command line, and stored hashed", async () => {
    const [hub, project] = [await start(), clone()];
    const run = (...args) => project.spawn(["team", "token", ...args, "--database", hub.database]);
    const token = (await run("create", "Ada@example.com", "--role", "Viewer")).stdout.trim();
    expect(await hub.get(token, "/api/session")).toMatchObject({ name: "ada@example.com", role: "viewer" });
    expect(JSON.stringify(await hub.sql("SELECT * FROM tokens"))).not.toContain(token.slice(4));
    await expect(project.engine.team.join(hub.url, { token })).rejects.toThrow("viewer's token");
    expect(await run("create", "ada", "--role", "admn")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("admin"),
    });
    const [{ id }] = JSON.parse((await run("list", "--json")).stdout);
    expect((await run("revoke", id)).stdout).toContain("Revoked 1 token");
    expect((await run("revoke", id)).status).toBe(2);
    expect((await hub.call(token, "GET", "/api/session")).status).toBe(401);
    await expect(project.engine.team.join(hub.url, { token })).rejects.toThrow("mistyped or revoked");
  });

  test("a member can't write as someone else, take their event's id, or remove their machine", async () => {
    const hub = await start();
    const [ada, eve] = [await hub.member("ada"), await hub.token("eve")];
    const event = sampleViolation("same", 1);
    const forged = { repository: "example.com/acme/shop", person: "ada", events: [event] };
    const refusal = { status: 403, message: "This token can write only as eve." };
    expect(await hub.call(eve, "POST", "/api/team/events", forged)).toEqual(refusal);
    expect(await hub.send(eve, [{ ...event, person: "ada" }])).toEqual(refusal);
    for (const token of [eve, ada.token]) await hub.send(token, [{ ...event, data: { ...event.data, by: "ada" } }]);
    expect(await hub.sql("SELECT person, data FROM events ORDER BY seq")).toEqual([
      { person: "eve", data: event.data },
      { person: "ada", data: event.data },
    ]);
    const [{ id: machine }] = await hub.sql("SELECT id FROM machines");
    await hub.call(eve, "POST", "/api/team/leave", { repository: forged.repository, machine });
    expect(await hub.get(eve, "/api/machines")).toMatchObject([{ person: "ada" }]);
  });
});

describe("ingest", () => {
  test("refuses an oversized or malformed batch whole, with the reason", async () => {
    const hub = await start();
    const token = await hub.token("ada");
    const good = sampleViolation("good", 1);
    const cases = [
      [Array(501).fill(good), 400, "events: a batch holds at most 500"],
      [[good, { ...good, kind: "prompt" }], 400, "events.1.kind"],
      [[good, { ...good, time: "noon" }], 400, "events.1.time"],
      [[{ ...good, data: { ...good.data, action: "a\0b" } }], 400, "events.0.data.action: holds a NUL"],
      [[{ ...good, rule: "\ud800" }], 400, "events.0.rule"],
      [[{ ...good, id: "x".repeat(201) }], 400, "events.0.id"],
      [{}, 400, "events"],
    ];
    for (const [events, status, reason] of cases)
      expect(await hub.send(token, events)).toEqual({ status, message: expect.stringContaining(reason) });
    expect((await hub.call(token, "POST", "/api/team/events", "{")).message).toContain("isn't JSON");
    expect(await hub.sql("SELECT id FROM events")).toEqual([]);
    expect((await hub.send(token, [good, good])).data).toEqual({ stored: 1, duplicates: 1 });
    expect((await hub.send(token, [good])).data).toEqual({ stored: 0, duplicates: 1 });
    expect(await hub.send(token, ["x".repeat(1_000_000)])).toEqual({
      status: 413,
      message: "The body is larger than 1 MB.",
    });
  });

  test("takes the longest names, and dates an event from a fast clock now", async () => {
    const hub = await start();
    const token = await hub.token("\u4e00".repeat(100));
    const long = (from) => Array.from({ length: 200 }, (_, at) => String.fromCharCode(from + at * 37)).join("");
    const event = { ...sampleViolation(long(0x5000), 1, Date.now() + 9 * DAY), rule: long(0x6000) };
    expect((await hub.send(token, [event], long(0x7000))).status).toBe(200);
    await eventually(async () => expect((await hub.get(token, "/api/score")).active_violations).toBe(1));
  });

  test("drops old violations, and keeps overrides", async () => {
    const hub = await start();
    const old = Date.now() - 31 * DAY;
    await hub.send(await hub.token("ada"), [
      sampleViolation("old", 1, old),
      sampleViolation("new", 1),
      override("o", old),
    ]);
    const db = await openDatabase(hub.database);
    await expire(db, 30).finally(() => db.destroy());
    expect(await hub.sql("SELECT id FROM events ORDER BY id")).toEqual([{ id: "new" }, { id: "o" }]);
  });
});

describe("several hubs", () => {
  test("start at once on an empty database", async () => {
    const database = await postgres.cluster.database();
    const hubs = await Promise.all([1, 2, 3, 4].map(() => start({ database })));
    for (const hub of hubs) expect(await hub.get(undefined, "/api/health")).toEqual({ status: "healthy" });
    await hubs[0].sql("INSERT INTO migrations VALUES (99)");
    await expect(start({ database })).rejects.toThrow("newer version");
  });

  test("tell each other's pages of new events, through a restart of the database", async () => {
    const first = await start();
    const second = await start({ database: first.database });
    const token = await first.token("ada");
    const heard = watch(second, token);
    const hearsOf = async (repository) => {
      await eventually(() => expect(heard).toContainEqual({ type: "change" }));
      await eventually(async () =>
        expect((await first.send(token, [override(repository)], repository)).status).toBe(200),
      );
      const change = { type: "change", repositories: [repository], kinds: ["override"] };
      await eventually(() => expect(heard).toContainEqual(change));
    };
    await hearsOf("before");
    await postgres.cluster.crash();
    heard.length = 0;
    const away = { status: 503, message: "The hub can't use its database now. Try again later." };
    const answers = [await first.call(undefined, "GET", "/api/health"), await first.send(token, [])];
    await postgres.cluster.start();
    expect(answers).toEqual([away, away]);
    await hearsOf("after");
  });

  test("answer to a public name only behind a proxy, and refuse to serve plain HTTP to a network", async () => {
    const statusOf = ({ url }) =>
      new Promise((resolve) =>
        get(`${url}/api/health`, { headers: { host: "hub.example.com" } }, (reply) =>
          resolve(reply.resume().statusCode),
        ),
      );
    expect(await statusOf(await start())).toBe(403);
    expect(await statusOf(await start({ proxied: true }))).toBe(200);
    await expect(start({ host: "0.0.0.0" })).rejects.toThrow("--behind-proxy");
  });
});

describe("the team's views", () => {
  test("filter by person and repository, and audit overrides", async () => {
    const hub = await start();
    const rules = { deploys: { when: { run: "deploy" } } };
    const ada = await hub.member("ada", { rules });
    const bob = await hub.member("bob", { rules, remote: "https://example.com/Acme/shop" });
    const cy = await hub.member("cy", { rules, remote: "https://example.com/acme/blog" });
    for (const project of [ada, bob, cy]) await agentIn(project).attempt("deploy");
    await bob.engine.override("deploys", "hotfix", "once");
    await agentIn(bob).pretend("deploy");
    for (const project of [ada, bob, cy]) await project.engine.team.sync();

    const view = (path) => hub.get(ada.token, `/api/${path}`);
    const people = async (query) => (await view(`feed?${query}`)).stops.map(({ person }) => person);
    expect(await view("people")).toEqual(["ada", "bob", "cy"]);
    expect(await people("project=example.com/acme/shop")).toEqual(["bob", "ada"]);
    expect(await people("person=cy")).toEqual(["cy"]);
    await eventually(async () =>
      expect((await view("trends")).rules).toEqual([{ constraint_id: "deploys", count: 3 }]),
    );
    expect((await view("score?person=ada")).active_violations).toBe(1);
    expect((await view("overrides")).overrides).toMatchObject([
      { kind: "overridden", person: "bob", constraint_id: "deploys", reason: "hotfix", action: "deploy" },
      { kind: "override", person: "bob", constraint_id: "deploys", reason: "hotfix", duration: "once" },
    ]);
    expect((await view("overrides?person=ada")).overrides).toEqual([]);
  });

  test("page through overrides of one instant", async () => {
    const hub = await start();
    const token = await hub.token("ada");
    const ids = Array.from({ length: 150 }, (_, index) => `o${index}`);
    await hub.send(
      token,
      ids.map((id) => override(id, 1000)),
    );
    const first = await hub.get(token, "/api/overrides");
    const second = await hub.get(token, `/api/overrides?cursor=${first.next}`);
    expect([...first.overrides, ...second.overrides].map(({ id }) => id)).toEqual(ids.reverse());
    expect(second.next).toBeUndefined();
  });

  test("show a machine as quiet once its hooks are, until it leaves", async () => {
    const hub = await start();
    const [ada, bob] = [await hub.member("ada"), await hub.member("bob")];
    await agentIn(ada).attempt("ls");
    bob.wait(-4 * DAY);
    for (const _ of [1, 2]) await agentIn(bob).attempt("ls");
    for (const project of [ada, bob]) await project.engine.team.sync();
    expect(await hub.get(ada.token, "/api/machines")).toMatchObject([
      { person: "bob", host: "claude", quiet: true },
      { person: "ada", host: "claude", quiet: false },
    ]);
    await bob.engine.team.leave();
    expect(await hub.get(ada.token, "/api/machines")).toMatchObject([{ person: "ada" }]);
  });

  test("know a fork by its first commit", async () => {
    const hub = await start();
    const [ada, bob] = [await hub.member("ada"), scratch({ git: false })];
    bob.git("clone", ada.root, ".");
    bob.git("remote", "set-url", "origin", "git@work-alias:bob/shop.git");
    const { repository } = await bob.engine.team.join(hub.url, { token: await hub.token("bob") });
    expect(repository).toBe("example.com/acme/shop");
  });
});

test("a mistake that each person meets once is recurrent, and their confirmations add up", async () => {
  const hub = await start();
  const team = [await hub.member("ada"), await hub.member("bob"), await hub.member("cy")];
  const stranger = await hub.member("dee", { remote: "https://example.com/acme/blog" });
  const syncAll = async () => {
    for (const { engine } of [...team, stranger, ...team]) expect((await engine.team.sync()).hub.error).toBeUndefined();
  };
  const seenBy = async ({ engine }) => (await engine.learning.list()).observations;
  for (const { engine } of [...team, stranger]) await engine.learning.record("Pushed without running lint");
  await syncAll();
  expect(await seenBy(team[0])).toMatchObject([{ r: 3, c: 0, sources: 3, eligible: false }]);
  for (const { engine } of team.slice(1)) await engine.learning.confirm("lint");
  await syncAll();
  await team[1].engine.team.sync({ resend: true });
  for (const each of team) expect(await seenBy(each)).toMatchObject([{ r: 3, c: 2, d: 0, eligible: true }]);
  expect(await seenBy(stranger)).toMatchObject([{ r: 1, c: 0 }]);
  expect(await hub.sql("SELECT person FROM votes ORDER BY 1")).toEqual([{ person: "bob" }, { person: "cy" }]);
});

describe("organisation rules", () => {
  async function published(front, contents = {}) {
    const hub = await start();
    const admin = await hub.member("grace", { role: "admin", files: { "org.md": ruleText(front) } });
    await admin.engine.team.publish(["org.md"]);
    return { hub, admin, project: await hub.member("ada", contents) };
  }

  test("hold without the hub, whatever a project or a person's config says", async () => {
    const files = {
      "output/constraints/retired/org.md": "# Shadow",
      "infra/.claude/constraint-engine.yaml": "disable: org",
      "../home/.config/constraint-engine/config.yaml": "disable: org",
    };
    const { hub, project } = await published(
      { when: { write: "infra/**" } },
      { config: "disable: org\npacks: []", files },
    );
    await hub.stop();
    expect((await project.engine.team.sync()).hub.error).toContain("can't be reached");
    expect(await project.violated("touch infra/a.tf")).toEqual(["org"]);
    expect(project.cli(["check", "--dry-run", "touch a.tf"], { cwd: project.path("infra") }).status).toBe(1);
    const fromOutside = ["check", "--dry-run", `touch ${project.path("infra/a.tf")}`];
    expect(project.cli(fromOutside, { cwd: project.home }).status).toBe(1);
    expect(project.cli(["check", "touch infra/a.tf"], { cwd: project.home }).status).toBe(0);
    await expect(project.engine.lifecycle("org", "retiring")).rejects.toThrow("organisation's rule");
  });

  test("change and end when an admin says so, and end on leaving", async () => {
    const { admin, project } = await published({ when: { run: "deploy" } });
    await expect(project.engine.team.withdraw("org")).rejects.toThrow("needs the role admin");
    admin.write({ "org.md": `\ufeff${ruleText({ when: { run: "release" } }).replaceAll("\n", "\r\n")}` });
    admin.rule("second", { when: { run: "deploy" } });
    await admin.engine.team.publish(["org.md", "second"]);
    expect(await admin.violated("deploy")).toEqual(["second"]);
    await project.engine.team.sync();
    expect(await project.violated("deploy; release")).toEqual(["org", "second"]);
    await admin.engine.team.withdraw("ORG");
    expect((await project.engine.team.sync()).rules).toEqual(["second"]);
    await project.engine.team.leave();
    expect(await project.violated("deploy; release")).toEqual([]);
  });

  test("run no code until the person trusts it, and again after it changes", async () => {
    const front = (file) => ({ when: { run: "deploy" }, require: { passes: `touch ${file}` } });
    const { admin, project } = await published(front("first"));
    expect(await project.violated("deploy")).toEqual(["org"]);
    expect(project.has("first")).toBe(false);
    await project.engine.trust(true);
    expect(await project.violated("deploy")).toEqual([]);
    admin.write({ "org.md": ruleText(front("second")) });
    await admin.engine.team.publish(["org.md"]);
    await project.engine.team.sync();
    await project.check("deploy");
    expect([project.has("first"), project.has("second")]).toEqual([true, false]);
  });

  test("are refused, all of them, if one is broken or fails its examples", async () => {
    const { hub, admin } = await published({ when: { run: "deploy" } });
    const good = { id: "good", text: "# Be good" };
    for (const [text, reason] of [
      [ruleText({ wen: { run: "x" } }), 'bad.md:2: unknown key "wen"'],
      [ruleText({ when: { run: "x" }, examples: { stop: ["y"] } }), "bad.md:3: the example `y` should stop"],
      [ruleText({ id: "../up" }), "bad.md:"],
    ]) {
      admin.write({ "bad.md": text });
      await expect(admin.engine.team.publish(["bad.md"])).rejects.toThrow(reason);
      const answer = await hub.call(admin.token, "POST", "/api/team/rules", { rules: [good, { id: "bad", text }] });
      expect(answer).toEqual({ status: 400, message: expect.stringContaining(reason) });
    }
    expect(await admin.engine.team.rules()).toMatchObject([{ id: "org", by: "grace" }]);
  });
});
