import { statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { refusalOf } from "../../src/apps/http/access.ts";
import { portOf } from "../../src/apps/http/ports.ts";
import { collect, DIST, scratch } from "../support/scratch.ts";
import { connected, httpServer, stdio } from "./support.ts";

test.each([
  ["", {}, 3849],
  ["# Ports\n\nCONSTRAINT_MONITOR_SSE_PORT=4001  # MCP\n", {}, 4001],
  ['\ufeffexport constraint_monitor_sse_port = "4002"\r\n', {}, 4002],
  [Buffer.from("\ufeffCONSTRAINT_MONITOR_PORT=4003\r\n", "utf16le"), {}, 4003],
  ["# CONSTRAINT_MONITOR_SSE_PORT=1\nOLD_CONSTRAINT_MONITOR_SSE_PORT=2\nCONSTRAINT_MONITOR_SSE_PORT=", {}, 3849],
  ["CONSTRAINT_MONITOR_SSE_PORT=4001", { CONSTRAINT_MONITOR_PORT: "4004" }, 4004],
])("the port from %j above the project, and %j, is %i", (text, env, port) => {
  const project = scratch({ git: false, files: { "../.env.ports": text } });
  expect(portOf("mcp", project.root, env)).toBe(port);
});

test("a bad port is named with its file and line", () => {
  const project = scratch({ git: false, files: { ".env.ports": "A=1\nCONSTRAINT_API_PORT=70000" } });
  expect(() => portOf("api", project.root, {})).toThrow('.env.ports:2: CONSTRAINT_API_PORT is "70000"');
});

test.each([
  [{ host: "[::1]:3031" }, {}, undefined],
  [{}, {}, 403],
  [{ host: "localhost.example.com:3031" }, {}, 403],
  [{ host: "example.com@localhost:3031" }, {}, 403],
  [{ host: "127.0.0.1:3031", origin: "http://localhost:3030" }, { pagePorts: [3030] }, undefined],
  [{ host: "127.0.0.1:3031", origin: "http://localhost:8080" }, { pagePorts: [3030] }, 403],
  [{ host: "build:3031", authorization: "bearer t" }, { host: "0.0.0.0", token: "t" }, undefined],
  [
    { host: "build:3031", origin: "http://other:3031", authorization: "Bearer t" },
    { host: "0.0.0.0", token: "t" },
    403,
  ],
  [{ host: "localhost", authorization: "Bearer " }, { token: "" }, 401],
])("a request with %j to a server with %j gets %s", (headers, access, status) => {
  expect(refusalOf({ headers, url: "/" }, access)?.status).toBe(status);
});

const SECRET = "plain-words-that-nothing-would-redact";
const COMMAND = `git push --force ${SECRET}`;
const DEBUG = { LOG_LEVEL: "debug" };

test("the command line logs to standard error, without its arguments", () => {
  const project = scratch();
  const args = ["check", "--dry-run", COMMAND];
  const [quiet, loud] = [project.cli(args), project.cli(args, { env: { ...project.env, LOG_LEVEL: "DEBUG" } })];
  expect([quiet.stderr, loud.stdout]).toEqual(["", quiet.stdout]);
  expect(loud.stderr).toMatch(/started command="check"[\s\S]*verdict="ask" violated="git-force-push"[\s\S]*status=1/);
  expect(loud.stderr).not.toContain(SECRET);
  expect(project.cli([...args, "--verbose"]).stderr).toContain("judged");
});

test.each(["node", "daemon"])("the hook logs to a private file when %s answers, for those who ask", async (by) => {
  const project = scratch();
  const log = `${project.home}/.local/state/constraint-engine/debug.log`;
  const call = {
    hook_event_name: "PreToolUse",
    cwd: project.root,
    tool_name: "Bash",
    tool_input: { command: COMMAND },
  };
  const env = { ...project.env, CONSTRAINT_ENGINE_DAEMON: by === "node" ? "off" : "" };
  const hook = (more) =>
    collect([`${DIST}/constraints-hook`, "claude"], { env: { ...env, ...more }, input: JSON.stringify(call) });
  onTestFinished(() => project.cli(["daemon", "stop"]));
  project.cli(["daemon", "start"]);
  const quiet = await hook({ LOG_LEVEL: "info" });
  expect(project.has(log)).toBe(false);
  expect(await hook(DEBUG)).toEqual(quiet);
  await hook({});
  expect(project.read(log).match(/verdict="ask"|by="\w+"/g)).toEqual(['verdict="ask"', `by="${by}"`]);
  expect(project.read(log)).not.toContain(SECRET);
  expect(statSync(log).mode & 0o777).toBe(0o600);
});

test("the MCP server logs its calls, without their content or the token", async () => {
  const project = scratch();
  const env = { ...DEBUG, CONSTRAINT_MCP_TOKEN: SECRET };
  const server = await httpServer(project, { env });
  const url = `${server.origin}/sse?token=${SECRET}`;
  const { call } = await connected(stdio(project, ["--proxy"], { ...DEBUG, CONSTRAINT_MONITOR_SSE_URL: url }));
  await call("check_constraints", { content: COMMAND, type: "action" });
  const log = await server.stop();
  expect(log).toMatch(/path="\/sse"[\s\S]*tool="check_constraints"/);
  expect(log).not.toContain(SECRET);
});
