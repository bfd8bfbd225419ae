import { statSync } from "node:fs";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, test, vi } from "vitest";
import { scratch } from "../support/scratch.ts";
import { connected, heldPort, httpServer, statusOf, stdio } from "./support.ts";

const TOKEN = "made-up-words-for-a-test";
const rules = { pip: { when: { run: "pip" } } };
const bearer = { requestInit: { headers: { Authorization: `Bearer ${TOKEN}` } } };
const proxy = (project, url, env = {}) => stdio(project, ["--proxy"], { CONSTRAINT_MONITOR_SSE_URL: url, ...env });
const withToken = { CONSTRAINT_MCP_TOKEN: TOKEN };

test.each([
  ["stdio", (project) => stdio(project)],
  ["Streamable HTTP", (_, origin) => new StreamableHTTPClientTransport(new URL(`${origin}/mcp`), bearer)],
  ["SSE", (_, origin) => new SSEClientTransport(new URL(`${origin}/sse`), bearer)],
  ["SSE with the token in its URL", (_, origin) => new SSEClientTransport(new URL(`${origin}/sse?token=${TOKEN}`))],
  ["the proxy to SSE", (project, origin) => proxy(project, origin, withToken)],
  ["the proxy to Streamable HTTP", (project, origin) => proxy(project, `${origin}/mcp/`, withToken)],
])("the SDK's client uses every tool over %s", async (name, transportFor) => {
  const project = scratch({ rules });
  const server = name === "stdio" ? undefined : await httpServer(project, { env: withToken });
  const { client, call } = await connected(transportFor(project, server?.origin));
  expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual([
    "check_constraints",
    "get_constraint_status",
    "get_violation_history",
    "update_constraints",
  ]);
  expect(await call("check_constraints", { content: "pip install ☃", type: "action" })).toMatchObject({
    verdict: "deny",
  });
  expect(await call("check_constraints", { content: "é\n".repeat(1_500_000) })).toMatchObject({ verdict: "pass" });
  expect(await call("get_constraint_status")).toMatchObject({ active_violations: 1, project: project.root });
  expect((await call("get_violation_history")).violations).toMatchObject([{ action: "pip install ☃" }]);
  const constraints = [{ id: "no-alert", pattern: "alert\\(", message: "Use a dialog" }];
  expect(await call("update_constraints", { constraints })).toMatchObject({ updated_constraints: ["no-alert"] });
});

test("a foreign Host or Origin is refused on every route", async () => {
  const { origin, port } = await httpServer(scratch());
  for (const [method, path] of [
    ["POST", "/mcp"],
    ["GET", "/sse"],
    ["POST", "/messages"],
    ["GET", "/health"],
  ])
    for (const headers of [{ host: `example.com:${port}` }, { origin: "https://example.com" }, { origin: "null" }])
      expect(await statusOf(origin + path, { method, headers })).toBe(403);
  expect(await statusOf(`${origin}/health`, { headers: { host: `localhost:${port}`, origin } })).toBe(200);
});

test("by default, the person's own programs need no token", async () => {
  const { origin } = await httpServer(scratch());
  for (const transport of [
    new StreamableHTTPClientTransport(new URL(`${origin}/mcp`)),
    new SSEClientTransport(new URL(`${origin}/sse`)),
  ])
    expect(await (await connected(transport)).call("get_constraint_status")).toMatchObject({ status: "operational" });
});

const pretendsOtherUser = { NODE_OPTIONS: "--import=data:text/javascript,process.getuid=()=>54321" };

test.each([
  ["with a chosen token", withToken],
  ["to another user", pretendsOtherUser],
  ...(process.platform === "linux" ? [["where the caller can't be identified", { PATH: "" }]] : []),
])("%s, only /health is open", async (_, env) => {
  const { origin } = await httpServer(scratch(), { env });
  for (const headers of [{}, { authorization: "Bearer another" }]) {
    expect(await statusOf(`${origin}/mcp`, { method: "POST", headers })).toBe(401);
    expect(await statusOf(`${origin}/sse`, { headers })).toBe(401);
    expect(await statusOf(`${origin}/messages?sessionId=x`, { method: "POST", headers })).toBe(401);
  }
  expect(await statusOf(`${origin}/health`)).toBe(200);
});

test("the server's own token is private, is in the printed address, and outlasts a restart", async () => {
  const project = scratch();
  const { search, stop } = await httpServer(project);
  await stop();
  const { origin } = await httpServer(project);
  const { call } = await connected(new StreamableHTTPClientTransport(new URL(`${origin}/mcp${search}`)));
  expect(await call("get_constraint_status")).toMatchObject({ status: "operational" });
  expect(statSync(`${project.home}/.local/state/constraint-engine/mcp-token`).mode & 0o777).toBe(0o600);
  expect((await httpServer(project, { env: withToken })).search).toBe("");
});

test("/health counts the open streams, and bad requests get their own status", async () => {
  const { origin, search } = await httpServer(scratch());
  const health = async () => (await fetch(`${origin}/health`)).json();
  const { client } = await connected(new SSEClientTransport(new URL(`${origin}/sse${search}`)));
  expect(await health()).toMatchObject({ status: "ok", sessions: 1, activeHeartbeats: 1, heartbeatIntervalMs: 15_000 });
  await client.close();
  await vi.waitFor(async () => expect((await health()).sessions).toBe(0));
  const authorization = `Bearer ${new URLSearchParams(search).get("token")}`;
  const post = (path, more = {}) => statusOf(origin + path, { method: "POST", headers: { authorization, ...more } });
  expect(await post("/messages")).toBe(400);
  expect(await post("/messages?sessionId=gone")).toBe(404);
  expect(await post("/mcp", { "content-length": 11_000_000 })).toBe(413);
  expect(await statusOf(`${origin}/mcp${search}`)).toBe(405);
});

test.each([
  [["--http", "--host", "0.0.0.0"], {}, "needs a token. Set CONSTRAINT_MCP_TOKEN"],
  [["--http"], { CONSTRAINT_MCP_TOKEN: "short" }, "too short"],
  [["--http", "--port", "web"], {}, '--port is "web"'],
  [["--port", "4000"], {}, "go with --http"],
  [["--project", "nowhere"], {}, "nowhere isn't a folder"],
  [["--proxy"], { CONSTRAINT_MONITOR_SSE_URL: "file:///mcp" }, "must be an http or https URL"],
])("mcp %j with %j doesn't start", (args, env, message) => {
  const project = scratch();
  const { status, stdout, stderr } = project.cli(["mcp", ...args], { env: { ...project.env, ...env } });
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a port in use is named", async () => {
  const { port } = await heldPort();
  const { status, stderr } = await scratch({ files: { ".env.ports": `CONSTRAINT_MONITOR_SSE_PORT=${port}` } }).spawn([
    "mcp",
    "--http",
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`Port ${port} is already in use`)]);
});

test.each(["/sse", "/mcp"])("the proxy to %s says when its server is gone, and finds it again", async (path) => {
  const project = scratch();
  const first = await httpServer(project);
  const { call } = await connected(proxy(project, first.origin + path));
  await first.stop();
  await vi.waitFor(() => expect(call("get_constraint_status")).rejects.toThrow(`${first.origin}${path} can't be used`));
  await httpServer(project, { args: ["--port", first.port] });
  expect(await call("get_constraint_status")).toMatchObject({ status: "operational" });
});

test("the proxy says when the token is missing", async () => {
  const project = scratch();
  const { origin } = await httpServer(project, { env: withToken });
  const env = { ...project.env, CONSTRAINT_MONITOR_SSE_URL: origin };
  expect(project.cli(["mcp", "--proxy"], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Set CONSTRAINT_MCP_TOKEN"),
  });
});

test.each([[[]], [["--proxy"]]])("mcp %j answers what it was sent, then ends with its input", async (args) => {
  const project = scratch();
  const env = { ...project.env, CONSTRAINT_MONITOR_SSE_URL: (await httpServer(project)).origin };
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "get_constraint_status", arguments: {} },
  };
  const input = `password=hunter2\n${JSON.stringify(call)}\r\n`;
  const { status, stdout, stderr } = project.cli(["mcp", ...args], { env, input, timeout: 20_000 });
  expect([status, stderr]).toEqual([0, "error: a line of input isn't a JSON-RPC message.\n"]);
  expect(JSON.parse(JSON.parse(stdout).result.content[0].text).status).toBe("operational");
});
