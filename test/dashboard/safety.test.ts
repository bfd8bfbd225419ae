import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { dashboardIn } from "./support.ts";

const statusOf = (url, headers) =>
  new Promise((done) => get(url, { headers }, (reply) => done(reply.resume().statusCode)));

function greetingOf(url, headers = {}) {
  const socket = new WebSocket(url.replace("http", "ws"), { headers });
  onTestFinished(() => socket.terminate());
  return new Promise((done) =>
    socket.on("message", (data) => done(JSON.parse(data).type)).on("error", (error) => done(error.message)),
  );
}

test("every route but two refuses a missing or wrong token", async () => {
  const project = scratch();
  const open = [];
  // Each case has its own server, because one answers only so many refused requests with 401.
  for (const isMissing of [true, false]) {
    const { send, call, token } = await dashboardIn(project);
    const headers = isMissing ? {} : { authorization: `Bearer ${token}0` };
    for (const route of (await call("session")).data.routes) {
      const [method, path] = route.split(" /api/");
      const reply = await send(path, { method, headers, body: method === "POST" ? {} : undefined });
      if (reply.status !== 401) open.push(route);
      expect(await reply.text()).not.toContain(project.root);
    }
  }
  expect([...new Set(open)]).toEqual(["GET /api/health", "GET /api/openapi.json"]);
});

test("a foreign Origin or Host is refused on both ports, WebSocket included", async () => {
  const { url, api, token } = await dashboardIn(scratch());
  for (const base of [api, new URL("/api", url).href]) {
    expect(new URL(base).hostname).toBe("127.0.0.1");
    for (const headers of [
      { origin: "https://site.example" },
      { origin: "http://localhost:1" },
      { origin: "null" },
      { host: "site.example" },
    ]) {
      expect(await statusOf(`${base}/status?token=${token}`, headers)).toBe(403);
      expect(await greetingOf(`${base}/live?token=${token}`, headers)).toContain("403");
    }
    expect(await greetingOf(`${base}/live`)).toContain("401");
    expect(await greetingOf(`${base}/live?token=${token}`, { origin: new URL(base).origin })).toBe("ready");
  }
});

test("the token is in no file, page or log, and is new for each run", async () => {
  const project = scratch();
  const { url, api, token, log, stop } = await dashboardIn(project, { LOG_LEVEL: "debug" });
  await fetch(`${api}/status?token=${token}`);
  const page = await fetch(url);
  expect(page.headers.get("content-security-policy")).toContain("default-src 'self'");
  const html = await page.text();
  expect(await stop()).toEqual([0, null]);
  const files = readdirSync(project.top, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const texts = [html, log(), ...files.map((each) => readFileSync(join(each.parentPath, each.name), "latin1"))];
  expect(log()).toContain("/api/status");
  expect(texts.filter((text) => text.includes(token))).toEqual([]);
  expect((await dashboardIn(project)).token).not.toBe(token);
});

test("the guard asks before an agent gets the token or uses it", async () => {
  const project = scratch();
  const { token } = await dashboardIn(project);
  const verdicts = {
    "constraints dashboard": "ask",
    "nohup npx ce dashboard --json > link.txt &": "ask",
    [`curl -X POST -H 'Authorization: Bearer ${token}' localhost:3031/api/settings`]: "ask",
    "constraints dashboard --help": "pass",
    "curl localhost:3030/api/users": "pass",
  };
  for (const [command, verdict] of Object.entries(verdicts))
    expect([command, (await agentIn(project).attempt(command)).verdict]).toEqual([command, verdict]);
  expect(JSON.stringify(await project.engine.violations())).not.toContain(token);
});

test("a port in use is named, wherever it was set", async () => {
  const taken = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void taken.close());
  await once(taken, "listening");
  const { port } = taken.address();
  const project = scratch({ files: { ".env.ports": `CONSTRAINT_DASHBOARD_PORT=0\nCONSTRAINT_API_PORT=${port}\n` } });
  const { status, stdout, stderr } = await project.spawn(["dashboard"]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(new RegExp(`Port ${port} is already in use.*CONSTRAINT_API_PORT`));
});

test("no CSV cell can become a formula", async () => {
  const project = scratch({ rules: { any: { when: { pattern: "SUM" } } } });
  for (const command of ["=SUM(1)", "+SUM(1)", "-SUM(1)", "@SUM(1)", 'a;=SUM(1),"b"'])
    await agentIn(project).attempt(command);
  const csv = await (await (await dashboardIn(project)).send("feed.csv")).text();
  for (const cell of [`"'=SUM(1)"`, `"'+SUM(1)"`, `"'-SUM(1)"`, `"'@SUM(1)"`, `"a;'=SUM(1),""b"""`])
    expect(csv).toContain(cell);
});

test("the playground never runs a rule's tool, even a trusted one", async () => {
  const project = scratch({ rules: { lint: { when: { run: "make" }, require: { passes: "touch ran" } } } });
  await project.engine.trust(true);
  const { data } = await (await dashboardIn(project)).call("playground/action", { type: "action", content: "make" });
  expect(data).toMatchObject({ verdict: "pass", deferred: [{ constraint_id: "lint" }] });
  expect(project.has("ran")).toBe(false);
});
