import * as z from "zod";
import { SIGNALS } from "../../core/events/observation.ts";

export const digest = z.string().regex(/^[0-9a-f]{16,64}$/, "must be a digest");
/** Up to the year 2191. */
export const time = z.int().min(0).max(7e12);

/** An occurrence in a teammate's file, or in another tool's, has an id of that file's making. */
const id = z.string().regex(/^[\w.:#-]{1,100}$/, "must be an occurrence's id");

/** Observations travel as counts: they hold no text. */
export const occurrence = z.object({ id, key: digest, signal: z.enum(SIGNALS), time, source: digest });
export const vote = z.object({ occurrence: id, verdict: z.enum(["confirmed", "dismissed"]), time });

export const teamObservations = z.object({
  occurrences: z.array(occurrence),
  votes: z.array(vote.extend({ by: z.string().regex(/^\P{Cc}{1,100}$/u) })),
});
