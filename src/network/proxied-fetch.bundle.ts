import { EnvHttpProxyAgent, fetch as undiciFetch } from "undici";
import { cached } from "../core/memo.ts";

/** By their settings, so that connections are used again. */
const agents = new Map<string, EnvHttpProxyAgent>();

/** As for curl, `proxy:3128` means `http://proxy:3128`. The error leaves out the address, which may hold a password. */
function addressOf(proxy: string, variable: string): string {
  const address = proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`;
  if (address === "" || URL.canParse(address)) return address;
  throw new Error(`${variable} isn't an address such as http://proxy.example.com:3128`);
}

export function fetchThrough(http = "", https = "", noProxy = ""): typeof fetch {
  const options = { httpProxy: addressOf(http, "HTTP_PROXY"), httpsProxy: addressOf(https, "HTTPS_PROXY"), noProxy };
  const dispatcher = cached(agents, JSON.stringify(options), () => new EnvHttpProxyAgent(options));
  // Node's types describe an earlier version of this library.
  const send = undiciFetch as unknown as (input: unknown, init: object) => Promise<Response>;
  return (input, init) => send(input, { ...init, dispatcher });
}
