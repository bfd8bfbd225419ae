import { createServer } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Engine } from "../../api/engine.ts";
import { InputError } from "../../core/errors.ts";
import { isLoopback } from "../../core/loopback.ts";
import { debug } from "../../project/debug.ts";
import { type Access, refusalOf, tokenOf } from "../http/access.ts";
import { listen } from "../http/listen.ts";
import { addressOf, Rate, TooMany } from "../http/rates.ts";
import { IDENTITY, MOST_BYTES } from "./identity.ts";
import { isOwnConnection } from "./own-connection.ts";
import { ownToken } from "./token.ts";
import { serverFor } from "./tools.ts";

export interface HttpOptions extends Pick<Access, "host" | "token"> {
  port: number;
}

export interface Endpoints {
  url: string;
  sse: string;
  health: string;
}

type Env = { Bindings: HttpBindings };

const HEARTBEAT_MS = 15_000;
const MOST_SESSIONS = 1000;
const SHORTEST_TOKEN = 16;

const refuse = (c: Context, status: 400 | 401 | 403 | 404 | 405 | 413 | 500 | 503, error: string) =>
  c.json({ error }, status);

function appFor(engine: Engine, access: Access, admitsOwner: boolean): Hono<Env> {
  const sessions = new Map<string, SSEServerTransport>();
  const [requests, failures] = [new Rate("requests"), new Rate("failures")];
  const app = new Hono<Env>();

  app.use(async (c, next) => {
    // A container's health check has no token, and learns nothing about the project.
    const { incoming } = c.env;
    const isOpen =
      c.req.path === "/health" || (admitsOwner && !tokenOf(incoming) && (await isOwnConnection(incoming.socket)));
    const refusal = refusalOf(incoming, isOpen ? { host: access.host } : access);
    debug("mcp request", { method: c.req.method, path: c.req.path, refused: refusal?.status });
    if (refusal?.status === 401) await failures.spend(addressOf(incoming));
    if (refusal) return refuse(c, refusal.status, refusal.message);
    if (c.req.path !== "/health") await requests.spend(addressOf(incoming));
    return next();
  });
  app.onError((error, c) =>
    error instanceof TooMany ? c.json({ error: error.message }, 429, error.headers) : refuse(c, 500, error.message),
  );
  app.post("*", bodyLimit({ maxSize: MOST_BYTES, onError: (c) => refuse(c, 413, "A message may be 10 MB at most.") }));

  // No tool needs a session, so none is kept, and a client outlasts a restart.
  app.post("/mcp", async (c) => {
    const server = serverFor(engine);
    const options = { enableJsonResponse: true, maxRequestBodySize: MOST_BYTES };
    const transport = new WebStandardStreamableHTTPServerTransport(options);
    await server.connect(transport);
    return transport.handleRequest(c.req.raw).finally(() => server.close());
  });
  app.all("/mcp", (c) => {
    c.header("Allow", "POST");
    return refuse(c, 405, "Send messages to /mcp with POST.");
  });

  app.get("/sse", async (c) => {
    if (sessions.size >= MOST_SESSIONS) return refuse(c, 503, `There are ${MOST_SESSIONS} sessions already.`);
    const { outgoing } = c.env;
    const transport = new SSEServerTransport(`/messages${new URL(c.req.url).search}`, outgoing);
    const heartbeat = setInterval(() => outgoing.write(": heartbeat\n\n"), HEARTBEAT_MS);
    sessions.set(transport.sessionId, transport);
    outgoing.on("close", () => {
      clearInterval(heartbeat);
      sessions.delete(transport.sessionId);
    });
    await serverFor(engine).connect(transport);
    return RESPONSE_ALREADY_SENT;
  });
  app.post("/messages", async (c) => {
    const id = c.req.query("sessionId");
    if (!id) return refuse(c, 400, "The sessionId parameter is missing.");
    const transport = sessions.get(id);
    if (!transport) return refuse(c, 404, "There is no such session. Open /sse again.");
    try {
      await transport.handleMessage(await c.req.json());
    } catch {
      return refuse(c, 400, "The body isn't a JSON-RPC message.");
    }
    return c.text("Accepted", 202);
  });

  app.get("/health", (c) =>
    c.json({
      status: "ok",
      service: IDENTITY.name,
      sessions: sessions.size,
      activeHeartbeats: sessions.size,
      heartbeatIntervalMs: HEARTBEAT_MS,
      initialized: true,
      uptime: process.uptime(),
    }),
  );
  return app.notFound((c) => refuse(c, 404, "This server has /mcp, /sse, /messages and /health."));
}

export async function serveHttp(engine: Engine, { port, host, token }: HttpOptions): Promise<Endpoints> {
  const advice = `Set CONSTRAINT_MCP_TOKEN to at least ${SHORTEST_TOKEN} random characters without spaces, as from: openssl rand -hex 24`;
  if (token === undefined && host !== undefined && !isLoopback(host))
    throw new InputError(`Other machines can reach ${host}, so listening there needs a token. ${advice}`);
  if (token !== undefined && (token.length < SHORTEST_TOKEN || /[^!-~]/.test(token)))
    throw new InputError(`The token is too short, or can't go in a header. ${advice}`);
  const access = { host, token: token ?? ownToken() };
  const server = createServer(getRequestListener(appFor(engine, access, token === undefined).fetch));
  const { url } = await listen(server, { port, host, setting: "--port or CONSTRAINT_MONITOR_SSE_PORT" });
  // A container's first process has no default handlers.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(0));
  // A token that the person chose is never printed.
  const query = token === undefined ? `?token=${access.token}` : "";
  return { url: `${url}/mcp${query}`, sse: `${url}/sse${query}`, health: `${url}/health` };
}
