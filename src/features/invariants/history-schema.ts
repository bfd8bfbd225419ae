import * as z from "zod";

const clock = z.string().regex(/^\d?\d:\d\d(:\d\d)?$/);

const time = z
  .union([z.number(), clock, z.object({ day: z.int().min(1), time: clock }), z.iso.datetime({ offset: true })])
  .describe("Minutes, a clock time, a day and a time, or a date with a zone.");

const thing = z.looseObject({ type: z.string().optional(), properties: z.looseObject({}).optional() });

const state = z
  .looseObject({
    objects: z.record(z.string(), thing).optional(),
    locations: z.record(z.string(), thing).optional(),
  })
  .describe("The whole state: WorkSpec's snapshot, or any object.");

const point = z.xor([
  z.looseObject({ time, state }),
  z.looseObject({ time, changes: z.looseObject({}).describe("A JSON merge patch on the previous state.") }),
]);

/** For editors. The reader makes its own checks, as it must keep up with JSON.parse. */
export const historySchema = z.strictObject({
  $schema: z.string().optional(),
  history: z.array(point).min(1).describe("In order of time. A JSON Lines file has one of these on each line."),
  resolved_through: time.optional().describe("The end of the run, if that isn't the last point's time."),
});
