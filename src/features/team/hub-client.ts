import { BUILD } from "../../core/build.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { isLoopback } from "../../core/loopback.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Variables } from "../../core/variables.ts";
import { fetchFor, type ProxySettings, proxyIn } from "../../network/proxy.ts";
import { LIMITS } from "./protocol.ts";

const TIMEOUT_MS = 20_000;
/** A pause up to this long is waited out, a few times. After a longer one, a later sync goes on. */
const PAUSES = { longest: 15_000, most: 3 };

/** The other side answered, and said no. */
export class HubRefusal extends InputError {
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

export class HubClient {
  readonly url: string;
  readonly proxy?: ProxySettings;
  private readonly token: string;

  /** A proxy that the variables name is used in place of the one that joining remembered. */
  constructor({ url, token, proxy }: { url: string; token: string; proxy?: ProxySettings }, variables: Variables = {}) {
    this.proxy = proxyIn(variables) ?? proxy;
    this.url = safeAddress(url);
    this.token = token.trim();
    if (!/^[!-~]+$/.test(this.token))
      throw new InputError("That isn't a token. An admin makes one with: constraints team token create NAME");
  }

  async ask<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const json = JSON.stringify(body);
    if (Buffer.byteLength(json ?? "") > LIMITS.bytes)
      throw new HubRefusal(413, `A hub takes at most ${LIMITS.bytes / 1e6} MB at once.`);
    for (let pauses = 0; ; pauses++) {
      try {
        return await this.askOnce(method, path, json);
      } catch (error) {
        const pause = error instanceof HubRefusal ? error.pause : undefined;
        if (pause === undefined || pause > PAUSES.longest || pauses === PAUSES.most) throw error;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
  }

  private async askOnce<Answer>(method: string, path: string, json?: string): Promise<Answer> {
    // A connection that was kept open may have been closed meanwhile, as it is after a refusal for size.
    const sent = this.send(method, path, json).catch((error) =>
      /UND_ERR_SOCKET|ECONNRESET|EPIPE/.test(error.cause?.code) ? this.send(method, path, json) : Promise.reject(error),
    );
    const { status, text, pause } = await sent.catch((error) => {
      throw new Error(`${this.url} can't be reached: ${messageOf(error.cause ?? error) || error.cause?.code}`);
    });
    let answer: { data?: Answer; message?: unknown } | undefined;
    try {
      answer = JSON.parse(text);
    } catch {
      // A proxy's page of HTML explains nothing.
    }
    if (status === 200 && answer?.data) return answer.data;
    if (status === 401)
      throw new HubRefusal(
        401,
        `${this.url} doesn't accept the token: it is mistyped or revoked. Get one from the hub's admin, and join with it.`,
      );
    const reason =
      typeof answer?.message === "string"
        ? excerpt(answer.message, 600)
        : status === 429
          ? "It has had too many requests."
          : "Is that the hub's address?";
    throw new HubRefusal(status, `${this.url} answered ${status}. ${reason}`, pause);
  }

  private async send(
    method: string,
    path: string,
    body?: string,
  ): Promise<{ status: number; text: string; pause?: number }> {
    const fetch = await fetchFor(this.url, this.proxy);
    const response = await fetch(`${this.url}/api/${path}`, {
      method,
      headers: {
        authorization: `Bearer ${this.token}`,
        "content-type": "application/json",
        "user-agent": `constraint-engine/${BUILD.version}`,
      },
      body,
      // A redirect could lead to plain HTTP, or to another host.
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { status, headers } = response;
    const pause = status === 429 ? pauseOf(headers.get("retry-after")) : undefined;
    return { status, text: await response.text(), pause };
  }
}
