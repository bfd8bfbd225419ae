import { readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";
import { debug } from "../../project/debug.ts";
import { type Access, refusalOf } from "../http/access.ts";
import { type ListenAddress, listen } from "../http/listen.ts";
import { type Api, failure, mountRoutes } from "./api.ts";
import { Authenticator } from "./authentication.ts";
import { Live } from "./live.ts";
import type { Backend } from "./route.ts";

export interface Site extends ListenAddress {
  /** The folder of the built app, `dist/app`. Without it, only the API is served here. */
  app?: string;
  /** Requests come through a proxy, under names that we can't know. */
  proxied?: boolean;
}

export interface RunningServer {
  /** One for each site. */
  urls: string[];
  close(): Promise<void>;
}

const HEADERS = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

function mountApp(api: Api, folder: string): void {
  for (const name of readdirSync(folder)) {
    const content = new Uint8Array(readFileSync(join(folder, name)));
    const headers = { "content-type": getMimeType(name) ?? "text/plain" };
    api.get(name === "index.html" ? "/" : `/${name}`, (context) => context.body(content, 200, headers));
  }
}

function serverOf(backend: Backend, authenticator: Authenticator, live: Live, { host, app, proxied }: Site): Server {
  const access: Access = { host: proxied ? "0.0.0.0" : host };
  const api: Api = new Hono();
  api.use(HEADERS, async (context, next) => {
    const refusal = refusalOf(context.env.incoming, access);
    if (refusal) context.res = failure(context, refusal.status, refusal.message);
    else await next();
    context.res.headers.set("cache-control", "no-store");
    debug("request", { method: context.req.method, path: context.req.path, status: context.res.status });
  });
  mountRoutes(api, backend, authenticator);
  if (app) mountApp(api, app);
  return createServer(getRequestListener(api.fetch)).on("upgrade", (request, socket, head) =>
    live.upgrade(request, socket, head, access),
  );
}

/** Serves a backend's API and live updates at each site. If one can't listen, none does. */
export async function serve(backend: Backend, sites: Site[]): Promise<RunningServer> {
  const authenticator = new Authenticator(backend);
  const live = new Live(backend, authenticator);
  const servers: Server[] = [];
  const urls: string[] = [];
  const close = async () => {
    live.close();
    await Promise.all(servers.map((server) => new Promise((closed) => server.close(closed).closeAllConnections())));
  };
  try {
    for (const site of sites) {
      const server = serverOf(backend, authenticator, live, site);
      urls.push((await listen(server, site)).url);
      servers.push(server);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { urls, close };
}
