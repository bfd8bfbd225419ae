import { BUILD } from "../../core/build.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { isLoopback } from "../../core/loopback.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { fetchFor, type ProxySettings } from "../../network/proxy.ts";

const TIMEOUT_MS = 20_000;

/** The hub or the collector answered, and said no. */
export class ServerRefusal extends InputError {
  readonly status: number;
  /** How many milliseconds the server asked us to wait. */
  readonly pause?: number;

  constructor(status: number, message: string, pause?: number) {
    super(message);
    this.pause = pause;
    this.status = status;
  }
}

/** `Retry-After` is seconds, or a date. */
function pauseOf(header: string | null): number | undefined {
  const pause = /^\d+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(pause, 1000);
}

/** An address that tokens and events may be sent to, without a slash at its end. */
export function safeAddress(typed: string): string {
  const text = typed.trim();
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new InputError(`"${excerpt(text)}" isn't an address. Give one such as https://hub.example.com`);
  if (url.username || url.password) throw new InputError("Leave the user and password out of the address.");
  if (url.protocol === "http:" && !isLoopback(url.hostname))
    throw new InputError(
      `Plain HTTP would show your token and events to the network, so it is refused except on loopback. Use https://${url.host}`,
    );
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** Sends JSON to a hub or a collector. It throws if there is no answer. */
export async function request(
  { url, proxy }: { url: string; proxy?: ProxySettings },
  { method, path = "", headers, json }: { method: string; path?: string; headers?: object; json?: string },
): Promise<{ status: number; text: string; pause?: number }> {
  const send = async () => {
    const fetch = await fetchFor(url, proxy);
    const response = await fetch(url + path, {
      method,
      headers: { "content-type": "application/json", "user-agent": `constraint-engine/${BUILD.version}`, ...headers },
      body: json,
      // A redirect could lead to plain HTTP, or to another host.
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const pause = response.status === 429 ? pauseOf(response.headers.get("retry-after")) : undefined;
    return { status: response.status, text: await response.text(), pause };
  };
  // A connection that was kept open may have been closed meanwhile, as it is after a refusal for size.
  const sent = send().catch((error) =>
    /UND_ERR_SOCKET|ECONNRESET|EPIPE/.test(error.cause?.code) ? send() : Promise.reject(error),
  );
  return sent.catch((error) => {
    throw new Error(`${url} can't be reached: ${messageOf(error.cause ?? error) || error.cause?.code}`);
  });
}
