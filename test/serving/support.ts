import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { DIST } from "../support/scratch.ts";

const CLI = join(DIST, "constraints.cjs");

/** Starts `constraints mcp --http`, on a free port unless `args` name one. */
export async function httpServer(project, { args = [], env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, "mcp", "--http", "--json", "--port", "0", ...args], {
    cwd: project.root,
    env: { ...project.env, ...env },
  });
  const [closed, log] = [once(child, "close"), text(child.stderr)];
  const stop = async () => {
    child.kill();
    await closed;
    return log;
  };
  onTestFinished(stop);
  const [output] = await Promise.race([
    once(child.stdout, "data"),
    log.then((said) => Promise.reject(new Error(said))),
  ]);
  const { origin, port, search } = new URL(JSON.parse(output).url);
  return { origin, port, search, stop };
}

export function stdio(project, args = [], env = {}) {
  const options = { cwd: project.root, env: { ...project.env, ...env }, stderr: "pipe" };
  return new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], ...options });
}

/** The SDK's own client. `call` gives a tool's JSON, or `{error}`. */
export async function connected(transport) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
  return { client, call };
}

/** Unlike `fetch`, this sends any Host header. */
export async function statusOf(url, { body, ...options } = {}) {
  const [response] = await once(request(url, options).end(body), "response");
  response.destroy();
  return response.statusCode;
}

/** A port that this test holds until it calls `release`, or ends. */
export async function heldPort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const release = () => new Promise((done) => server.close(done));
  onTestFinished(release);
  return { port: server.address().port, release };
}
