import * as z from "zod";
import { BUILD } from "../../core/build.ts";
import type { Route } from "./route.ts";

const schemaOf = (type: z.ZodType) => {
  const { $schema, ...schema } = z.toJSONSchema(type, { io: "input", unrepresentable: "any" });
  return schema;
};
const content = (type: z.ZodType, media = "application/json") => ({ [media]: { schema: schemaOf(type) } });

export const envelope = (data: z.ZodType) =>
  z.object({ status: z.literal("success"), data, meta: z.looseObject({}).optional() });

function parametersOf({ path, query }: Route) {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function operationOf(route: Route) {
  const { method, path, summary, access, body, reply, bare } = route;
  return {
    operationId: method.toLowerCase() + path.slice(4).replace(/\W+(\w)/g, (_, letter) => letter.toUpperCase()),
    summary,
    "x-role": access,
    ...(access === "public" && { security: [] }),
    parameters: parametersOf(route),
    ...(body && { requestBody: { required: !body.safeParse({}).success, content: content(body) } }),
    responses: {
      200: { description: summary, content: content(bare ? reply : envelope(reply), bare) },
      default: { $ref: "#/components/responses/error" },
    },
  };
}

export function openApiOf(routes: Route[]) {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  const error = {
    description:
      "400: bad input. 401: no valid token. 403: a lesser role, or a foreign Host or Origin. 413: too large. 429: too many; see Retry-After.",
    content: content(z.object({ status: z.literal("error"), message: z.string() })),
  };
  const description =
    'A WebSocket at /api/live?token=TOKEN sends {"type": "ready"}, then {"type": "change", "repositories", "kinds"} after each change.';
  return {
    openapi: "3.1.0",
    info: { title: "Constraint Engine", version: BUILD.version, description },
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, responses: { error } },
  };
}
