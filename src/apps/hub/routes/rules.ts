import * as z from "zod";
import { LIMITS } from "../../../features/team/protocol.ts";
import { type Route, route } from "../../web/route.ts";
import type { Rules } from "../rules.ts";
import { authorOf, name, text } from "./fields.ts";

const published = z.object({
  rules: z.array(
    z.object({ id: z.string(), statement: z.string(), text: z.string(), by: z.string(), published: z.string() }),
  ),
});

export function ruleRoutes(rules: Rules): Route[] {
  const all = async () => ({ rules: await rules.list() });
  return [
    route({
      method: "GET",
      path: "/api/team/rules",
      summary: "The organisation's rules",
      access: "viewer",
      reply: published,
      handle: all,
    }),
    route({
      method: "POST",
      path: "/api/team/rules",
      summary: "Adds or replaces organisation rules, all or none. Their examples must pass",
      access: "admin",
      limit: LIMITS.bytes,
      body: z.object({ rules: z.array(z.object({ id: name, text: text(LIMITS.ruleLength) })).max(LIMITS.rules) }),
      reply: published,
      handle: (call) => rules.publish(authorOf(call), call.body.rules).then(all),
    }),
    route({
      method: "DELETE",
      path: "/api/team/rules/:id",
      summary: "Withdraws an organisation rule",
      access: "admin",
      reply: published,
      handle: (call) => rules.withdraw(authorOf(call), call.param("id").replaceAll("\0", "")).then(all),
    }),
  ];
}
