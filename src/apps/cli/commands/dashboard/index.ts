import { isLoopback } from "../../../../core/loopback.ts";
import { type Common, define, print, type Register } from "../../command.ts";
import { withProgress } from "../../terminal.ts";

interface Options extends Common {
  port?: string;
  apiPort?: string;
  host?: string;
}

async function run(options: Options): Promise<void> {
  const { parsePort, portOf } = await import("../../../http/ports.ts");
  const port = options.port === undefined ? portOf("dashboard") : parsePort(options.port, "--port");
  const apiPort = options.apiPort === undefined ? portOf("api") : parsePort(options.apiPort, "--api-port");
  const host = options.host?.trim() || undefined;
  const { startDashboard } = await import("../../../web/dashboard.bundle.ts");
  const { close, url, api, token } = await withProgress(() => startDashboard(port, apiPort, host));
  const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
  if (host && !isLoopback(host))
    console.error(`Listening on ${host} without encryption: whoever can watch the network can read the token.`);
  print(options, { url, api, token }, () => [
    `Dashboard: ${url}`,
    `API:       ${api} (see ${api}/openapi.json)`,
    "",
    "The link can change your rules, so don't give it to an agent. It works until you stop this with Ctrl+C.",
  ]);
  await stopped;
  await close();
}

const serve: Register = (parent) => {
  define(
    parent,
    "dashboard",
    "person",
    "see what the rules are doing, and decide, in a browser; also serves the REST API",
    ["dashboard", "dashboard --port 4030 --api-port 4031"],
  )
    .option("--port <port>", "the page's port (default: CONSTRAINT_DASHBOARD_PORT, or 3030)")
    .option("--api-port <port>", "the API's port (default: CONSTRAINT_API_PORT, or 3031)")
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .action(run);
};

export const dashboard: Register[] = [serve];
