import type { Engine } from "../../api/engine.ts";
import type { Endpoints, HttpOptions } from "./http.ts";

/** Resolves once the server listens. */
export async function serveHttp(engine: Engine, options: HttpOptions): Promise<Endpoints> {
  return (await import("./http.ts")).serveHttp(engine, options);
}

export async function serveProxy(address: string, token?: string): Promise<void> {
  await (await import("./stdio.ts")).overStdio(await (await import("./proxy.ts")).proxyFor(address, token));
}
