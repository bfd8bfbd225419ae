import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { LIMITS } from "../../../features/team/protocol.ts";
import type { RouteCall } from "../../web/route.ts";

/** PostgreSQL can't hold a NUL, or half of a character. */
export const text = (most: number) =>
  z
    .string()
    .max(most)
    .refine((value) => !value.includes("\0") && value.isWellFormed(), "holds a NUL, or isn't valid Unicode");

export const name = text(LIMITS.name).min(1);

/** Its length is checked first, so that a long list is refused at once. */
export const batchOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((items, context) => {
    if (Array.isArray(items) && items.length > LIMITS.events)
      context.addIssue(`a batch holds at most ${LIMITS.events}`);
    return items;
  }, z.array(item).max(LIMITS.events));

/** What every write from a machine begins with. */
export const fromRepository = z.object({
  repository: name.refine((value) => value !== "*", "can't be *"),
  person: z.string().optional().describe("If given, it must be the token's"),
});

/** A write is always attributed to the token's owner. */
export function authorOf({ principal, body }: Pick<RouteCall<unknown, unknown>, "principal" | "body">): string {
  const author = principal?.name ?? "";
  const { person = author } = (body ?? {}) as { person?: string };
  if (person !== author) throw new HTTPException(403, { message: `This token can write only as ${author}.` });
  return author;
}

export const scoped = z.object({ project: name.optional(), person: name.optional() });

/** On a hub, a project is a repository. */
export const scopeOf = ({ project, person }: z.output<typeof scoped>) => ({
  repository: project === "*" ? undefined : project,
  person,
});
