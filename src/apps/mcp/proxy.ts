import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { InputError, messageOf } from "../../core/errors.ts";
import { isLoopback } from "../../core/loopback.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { debug } from "../../project/debug.ts";
import { IDENTITY, jsonSchemaValidator } from "./identity.ts";
import { savedToken } from "./token.ts";

const CONNECT_MS = 10_000;

/** Constraint Monitor's variable holds the server's root, to which it adds `/sse`. */
function endpointOf(address: string): URL {
  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError(
      "CONSTRAINT_MONITOR_SSE_URL must be an http or https URL with no password in it, such as http://localhost:3849.",
    );
  const path = url.pathname.replace(/\/+$/, "");
  url.pathname = /\/(sse|mcp)$/.test(path) ? path : `${path}/sse`;
  return url;
}

async function connect(url: URL, token: string | undefined): Promise<Client> {
  const options = { requestInit: token ? { headers: { Authorization: `Bearer ${token}` } } : undefined };
  const Transport = url.pathname.endsWith("/mcp") ? StreamableHTTPClientTransport : SSEClientTransport;
  const client = new Client(IDENTITY, { jsonSchemaValidator });
  const silence = new Promise((_, reject) =>
    setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)), CONNECT_MS).unref(),
  );
  const where = url.origin + url.pathname;
  try {
    await Promise.race([client.connect(new Transport(url, options)), silence]);
  } catch (error) {
    await client.close();
    const fix =
      Object(error).code === 401
        ? "Set CONSTRAINT_MCP_TOKEN to its token."
        : "Start it with `constraints mcp --http`, or set CONSTRAINT_MONITOR_SSE_URL.";
    throw new InputError(`The MCP server at ${where} can't be used (${excerpt(messageOf(error))}). ${fix}`);
  }
  debug("mcp proxy connected", { to: where });
  return client;
}

/** A server whose tools are the remote one's. When that one goes away, the next call connects again. */
export async function proxyFor(address: string, token?: string): Promise<Server> {
  const url = endpointOf(address);
  let current: Promise<Client> | undefined;
  const remote = (): Promise<Client> => {
    current ??= connect(url, token ?? (isLoopback(url.hostname) ? savedToken() : undefined)).then(
      (client) => {
        // Closing it fails the pending calls, which would otherwise wait on a dead stream.
        client.onerror = () => {
          client.onerror = undefined;
          current = undefined;
          setImmediate(() => client.close());
        };
        return client;
      },
      (error) => {
        current = undefined;
        throw error;
      },
    );
    return current;
  };
  await remote();

  const inHand = new Set<Promise<unknown>>();
  const forward = <Result>(call: (client: Client) => Promise<Result>): Promise<Result> => {
    const result = remote().then(call);
    inHand.add(result);
    return result.finally(() => inHand.delete(result));
  };
  const server = new Server(IDENTITY, { capabilities: { tools: {} }, jsonSchemaValidator });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => forward((client) => client.listTools(params)));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
    forward((client) => client.callTool(params, undefined, { signal })),
  );
  // The open stream would keep the process alive after its own client has gone.
  process.stdin.once("end", () =>
    setImmediate(async () => {
      await Promise.allSettled(inHand);
      await (await current?.catch(() => undefined))?.close();
    }),
  );
  return server;
}
