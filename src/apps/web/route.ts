import type { Context } from "hono";
import type * as z from "zod";
import type { StoreChange } from "../../features/insights/types.ts";

/** Each may do all that those before it may. */
export const ROLES = ["viewer", "member", "admin"] as const;
export type AccessRole = (typeof ROLES)[number];

export interface Principal {
  name: string;
  role: AccessRole;
}

export interface RouteCall<Query = unknown, Body = unknown> {
  query: Query;
  body: Body;
  /** Absent only on a public route. */
  principal?: Principal;
  /** A part of the path, such as `:id`. */
  param(name: string): string;
  context: Context;
}

/** A reply's `data`, with a `meta` beside it. */
export class WithMeta<Data> {
  readonly data: Data;
  readonly meta: object;

  constructor(data: Data, meta: object) {
    this.data = data;
    this.meta = meta;
  }
}

type Reply<Data> = Data | WithMeta<Data> | Response;

/** The server and the OpenAPI document are both made from a table of these. */
export interface Route<Query = unknown, Body = unknown, Data = unknown> {
  method: "GET" | "POST" | "DELETE";
  path: string;
  summary: string;
  access: AccessRole | "public";
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The largest body, in bytes. */
  limit?: number;
  /** It never asks who is calling, nor limits their rate, so it must be public and cheap. */
  uncounted?: true;
  /** The reply's `data`. */
  reply: z.ZodType<Data>;
  /** The reply is of this media type, with no envelope. */
  bare?: string;
  /** An InputError becomes a 400, and Hono's HTTPException its own status. A Response is sent as it is. */
  handle(call: RouteCall<Query, Body>): Reply<NoInfer<Data>> | Promise<Reply<NoInfer<Data>>>;
}

export const route = <Query, Body, Data>(definition: Route<Query, Body, Data>): Route => definition;

export const nameOf = ({ method, path }: Route) => `${method} ${path}`;

export function mayUse(principal: Principal | undefined, access: Route["access"]): boolean {
  return access === "public" || (principal !== undefined && ROLES.indexOf(principal.role) >= ROLES.indexOf(access));
}

export type { StoreChange };

/** All that differs between one machine's dashboard and a hub's. The app shows only what its routes allow. */
export interface Backend {
  routes: Route[];
  /** `isSuspect`: many wrong tokens have just come from the same address, so this should cost little. */
  authenticate(token: string, isSuspect: boolean): Principal | undefined | Promise<Principal | undefined>;
  /** Called while any page is open. Returns what ends the subscription. */
  subscribe(listener: (change: StoreChange) => void): () => void;
}
