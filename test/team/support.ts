import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, beforeEach, onTestFinished } from "vitest";
import { Cluster, postgresFolder, query } from "../../bench/setup/postgres.ts";
import { startHub, withTokens } from "../../src/apps/hub/hub.bundle.ts";
import { scratch } from "../support/scratch.ts";

/** Gives the enclosing tests a PostgreSQL of their own. Without one, they are skipped with the reason, or fail in CI. */
export function usePostgres() {
  const running = { cluster: undefined };
  if (postgresFolder()) {
    beforeAll(async () => {
      running.cluster = await Cluster.create();
    });
    afterAll(() => running.cluster?.remove());
    return running;
  }
  const problem = "PostgreSQL isn't installed. Install it with: apt-get install postgresql";
  if (process.env.CI === "true") throw new Error(problem);
  // The default reporter shows neither the notes of skipped tests nor their console output.
  process.stderr.write(`Skipping the team hub's tests. ${problem}\n`);
  beforeEach(({ skip }) => skip(problem));
  return running;
}

/** A hub in this process, on a new database unless one is given. */
export async function hubOn(cluster, options = {}) {
  const database = options.database ?? (await cluster.database());
  const problems = [];
  const settings = { port: 0, host: "127.0.0.1", proxied: false, retentionDays: 400, quietDays: 3 };
  const { url, close } = await startHub({ ...settings, database, report: (each) => problems.push(each), ...options });
  let closing;
  const stop = () => {
    closing ??= close();
    return closing;
  };
  onTestFinished(stop);
  const hub = {
    url,
    database,
    problems,
    stop,
    sql: (text, values = []) => query(database, text, values),
    token: async (person, role = "member") => (await withTokens(database, (all) => all.create(person, role))).token,
    revoke: (person) => withTokens(database, (all) => all.revoke(person)),
    /** `body` is sent as it is if it is text. */
    async call(token, method, path, body = undefined) {
      const response = await fetch(url + path, {
        method,
        headers: token ? { authorization: `Bearer ${token}` } : {},
        body: typeof body === "object" ? JSON.stringify(body) : body,
      });
      const text = await response.text();
      const { data, message } = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : {};
      return { status: response.status, data, message };
    },
    get: async (token, path) => (await hub.call(token, "GET", path)).data,
    send: (token, events, repository = "example.com/acme/shop") =>
      hub.call(token, "POST", "/api/team/events", { repository, events }),
    /** A person's own clone of the team's repository, joined. */
    async member(person, { role = "member", ...contents } = {}) {
      const project = clone(contents);
      const token = await hub.token(person, role);
      await project.engine.team.join(url, { token });
      return Object.assign(project, { token });
    },
  };
  return hub;
}

/** Its remote is only a name: nothing is fetched. */
export function clone({ remote = "git@example.com:acme/shop.git", ...contents } = {}) {
  const project = scratch(contents);
  project.git("remote", "add", "origin", remote);
  return project;
}

/** A loopback server that keeps each request. `answer` gives a status and a body, or nothing to never reply. */
export async function mockServer(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const seen = { path: request.url, headers: request.headers, text, body: text && JSON.parse(text) };
    requests.push(seen);
    const [status, body = {}, headers = {}] = (await answer(seen)) ?? [];
    if (status)
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Stands in for a hub, where only the machine's side is tested. `hub.answer` may overrule any reply. */
export async function mockHub() {
  const hub = { events: [], rules: [], answer: (_) => undefined };
  const server = await mockServer(async (request) => {
    const overruled = await hub.answer(request);
    if (overruled) return overruled;
    const { body, path } = request;
    if (path === "/api/team/events") hub.events.push(...body.events);
    return [
      200,
      {
        data: {
          name: "ada",
          role: "member",
          repository: body.repository,
          rules: hub.rules,
          occurrences: [],
          votes: [],
        },
      },
    ];
  });
  return Object.assign(hub, server);
}

export async function joinedToMock(contents = {}) {
  const [hub, project] = [await mockHub(), clone(contents)];
  await project.engine.team.join(hub.url, { token: "ceh_test" });
  return { hub, project };
}
