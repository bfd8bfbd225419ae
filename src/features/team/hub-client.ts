import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Variables } from "../../core/variables.ts";
import { type ProxySettings, proxyIn } from "../../network/proxy.ts";
import { LIMITS } from "./protocol.ts";
import { request, ServerRefusal, safeAddress } from "./request.ts";

/** A pause up to this long is waited out, a few times. After a longer one, a later sync goes on. */
const PAUSES = { longest: 15_000, most: 3 };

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
      throw new ServerRefusal(413, `A hub takes at most ${LIMITS.bytes / 1e6} MB at once.`);
    for (let pauses = 0; ; pauses++) {
      try {
        return await this.askOnce(method, path, json);
      } catch (error) {
        const pause = error instanceof ServerRefusal ? error.pause : undefined;
        if (pause === undefined || pause > PAUSES.longest || pauses === PAUSES.most) throw error;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
  }

  private async askOnce<Answer>(method: string, path: string, json?: string): Promise<Answer> {
    const headers = { authorization: `Bearer ${this.token}` };
    const { status, text, pause } = await request(this, { method, path: `/api/${path}`, headers, json });
    let answer: { data?: Answer; message?: unknown } | undefined;
    try {
      answer = JSON.parse(text);
    } catch {
      // A proxy's page of HTML explains nothing.
    }
    if (status === 200 && answer?.data) return answer.data;
    if (status === 401)
      throw new ServerRefusal(
        401,
        `${this.url} doesn't accept the token: it is mistyped or revoked. Get one from the hub's admin, and join with it.`,
      );
    const reason =
      typeof answer?.message === "string"
        ? excerpt(answer.message, 600)
        : status === 429
          ? "It has had too many requests."
          : "Is that the hub's address?";
    throw new ServerRefusal(status, `${this.url} answered ${status}. ${reason}`, pause);
  }
}
