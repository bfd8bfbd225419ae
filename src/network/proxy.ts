import { isLoopback } from "../core/loopback.ts";
import type { Variables } from "../core/variables.ts";

/** The values of `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. */
export interface ProxySettings {
  http?: string;
  https?: string;
  except?: string;
}

/** Undefined if the variables name no proxy. */
export function proxyIn(variables: Variables): ProxySettings | undefined {
  const [http, https, except] = ["http_proxy", "https_proxy", "no_proxy"].map(
    (name) => variables[name]?.trim() || variables[name.toUpperCase()]?.trim() || undefined,
  );
  return http || https ? { http, https, except } : undefined;
}

/** The `fetch` with which to call an address. This machine is never called through a proxy. */
export async function fetchFor(url: string, proxy: ProxySettings | undefined): Promise<typeof fetch> {
  if (!proxy || isLoopback(new URL(url).hostname)) return fetch;
  return (await import("./proxied-fetch.bundle.ts")).fetchThrough(proxy.http, proxy.https, proxy.except);
}
