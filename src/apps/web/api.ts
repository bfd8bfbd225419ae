import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { except } from "hono/combine";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { memo } from "../../core/memo.ts";
import { debug } from "../../project/debug.ts";
import { TooMany } from "../http/rates.ts";
import type { Authenticator } from "./authentication.ts";
import { openApiOf } from "./openapi.ts";
import { type Backend, mayUse, nameOf, type Principal, ROLES, type Route, route, WithMeta } from "./route.ts";

const MOST_BYTES = 2_000_000;

export type Api = Hono<{ Bindings: HttpBindings; Variables: { principal?: Principal } }>;

export const failure = (context: Context, status: ContentfulStatusCode, message: string, headers = {}) =>
  context.json({ status: "error", message }, status, headers);

const documentOf = memo(openApiOf);

/** The backend's routes, and those that describe them. */
export function routesOf(backend: Backend): Route[] {
  const routes: Route[] = [
    ...backend.routes,
    route({
      method: "GET",
      path: "/api/session",
      summary: "Whose token this is, and the routes that it may use",
      access: "viewer",
      reply: z.object({ name: z.string().optional(), role: z.enum(ROLES).optional(), routes: z.array(z.string()) }),
      handle: ({ principal }) => ({
        name: principal?.name,
        role: principal?.role,
        routes: routes.filter(({ access }) => mayUse(principal, access)).map(nameOf),
      }),
    }),
    route({
      method: "GET",
      path: "/api/openapi.json",
      summary: "This document",
      access: "public",
      bare: "application/json",
      reply: z.object({ openapi: z.string() }),
      handle: () => documentOf(routes),
    }),
  ];
  return routes;
}

function parsed(schema: z.ZodType | undefined, value: unknown, where: string): unknown {
  const result = schema?.safeParse(value);
  if (!result?.error) return result?.data;
  const causes = result.error.issues.slice(0, 5).map(({ path, message }) => `${path.join(".") || where}: ${message}`);
  throw new InputError(causes.join("; "));
}

async function bodyOf({ req }: Context): Promise<unknown> {
  const text = await req.text();
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new InputError(`The body isn't JSON: ${messageOf(error)}`);
  }
}

/** `bodyLimit` turns the body into a web stream, which is slow to read, so one that states a size within the limit skips it. */
function limited(maxSize: number): MiddlewareHandler {
  const onError = (context: Context) => failure(context, 413, `The body is larger than ${maxSize / 1e6} MB.`);
  return except(({ req }) => Number(req.header("content-length")) <= maxSize, bodyLimit({ maxSize, onError }));
}

function add(api: Api, authenticator: Authenticator, route: Route): void {
  const { method, path, access, query, body, limit = MOST_BYTES, bare, uncounted } = route;
  api.on(method, path, async (context, next) => {
    const principal = uncounted ? undefined : await authenticator.admit(context.env.incoming, access === "public");
    context.set("principal", principal);
    if (mayUse(principal, access)) return next();
    return principal
      ? failure(context, 403, `This needs the role ${access}, and the token's is ${principal.role}.`)
      : failure(context, 401, "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`.");
  });
  if (body) api.on(method, path, limited(limit));
  api.on(method, path, async (context) => {
    const given = Object.entries({ project: context.req.header("x-project-name"), ...context.req.query() });
    const reply = await route.handle({
      query: parsed(query, Object.fromEntries(given.filter(([, value]) => value)), "query"),
      body: body && parsed(body, await bodyOf(context), "body"),
      principal: context.get("principal"),
      param: (name) => context.req.param(name) ?? "",
      context,
    });
    if (reply instanceof Response) return reply;
    if (bare) return context.json(reply as object);
    return context.json({ status: "success", ...(reply instanceof WithMeta ? reply : { data: reply }) });
  });
}

export function mountRoutes(api: Api, backend: Backend, authenticator: Authenticator): void {
  for (const each of routesOf(backend)) add(api, authenticator, each);
  api.notFound((context) => failure(context, 404, "There is no such route. They are listed in /api/openapi.json."));
  api.onError((error, context) => {
    if (error instanceof TooMany) return failure(context, 429, error.message, error.headers);
    const status = error instanceof HTTPException ? error.status : error instanceof InputError ? 400 : 500;
    debug("request failed", { path: context.req.path, status, cause: error.message });
    return failure(context, status, error.message);
  });
}
