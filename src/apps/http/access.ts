import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isLoopback } from "../../core/loopback.ts";

export interface Access {
  /** The address that the server listens on. Defaults to loopback. */
  host?: string;
  /** Other ports of the same host whose pages may call this server, as the dashboard's call the API. */
  pagePorts?: readonly number[];
  /** When given, a request must carry it, as `Authorization: Bearer …` or `?token=`. */
  token?: string;
}

export interface AccessRefusal {
  status: 401 | 403;
  message: string;
}

/** What Node gives for an HTTP request and for a WebSocket upgrade alike. In Hono, it is `c.env.incoming`. */
export type Incoming = Pick<IncomingMessage, "headers" | "url">;

export function newToken(): string {
  return randomBytes(24).toString("hex");
}

export function tokenOf({ headers, url = "" }: Incoming): string | undefined {
  const bearer = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
  return bearer ?? new URLSearchParams(/\?.*/.exec(url)?.[0]).get("token") ?? undefined;
}

/** Compares in constant time, so that timing reveals nothing about the token. */
export function isSameToken(given: string | undefined, expected: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return Boolean(given) && timingSafeEqual(digest(given ?? ""), digest(expected));
}

function isOwnPage(origin: string, target: URL, pagePorts: readonly number[]): boolean {
  const page = URL.parse(origin);
  if (!page || !/^https?:$/.test(page.protocol)) return false;
  const isSameMachine = page.hostname === target.hostname || [page, target].every((url) => isLoopback(url.hostname));
  return isSameMachine && (page.port === target.port || pagePorts.includes(Number(page.port || 80)));
}

/**
 * Why a request may not be served, if it may not. On loopback the Host must be a loopback name, which defeats DNS
 * rebinding. A server that listens elsewhere goes by names that we can't know, so it must ask for a token.
 */
export function refusalOf(
  request: Incoming,
  { host = "127.0.0.1", pagePorts = [], token }: Access = {},
): AccessRefusal | undefined {
  const { host: named = "", origin } = request.headers;
  const target = /^[\w.:[\]-]+$/.test(named) ? URL.parse(`http://${named}`) : null;
  if (!target || (isLoopback(host) && !isLoopback(target.hostname)))
    return { status: 403, message: "The Host header doesn't name this server. Use localhost or 127.0.0.1." };
  if (origin !== undefined && !isOwnPage(origin, target, pagePorts))
    return { status: 403, message: "The Origin header names another site, whose pages may not call this server." };
  if (token !== undefined && !isSameToken(tokenOf(request), token))
    return { status: 401, message: "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`." };
  return undefined;
}
