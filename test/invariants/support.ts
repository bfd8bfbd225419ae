import { scratch } from "../support/scratch.ts";

export const lines = (points) => points.map((point) => JSON.stringify(point)).join("\n");

export const thing = (type, properties = {}, more = {}) => ({ type, ...more, properties });

const resin = (quantity) => ({ objects: { resin: { properties: { quantity } } } });

/** The resin runs short from 10:00 to 10:30, and again at noon. */
export const SHIFT = [
  {
    time: "09:00",
    state: {
      objects: { resin: thing("resource", { quantity: 5, name: "hidden", tags: ["a"] }, { name: "Resin" }) },
      locations: { shed: { properties: { capacity: 2 } } },
    },
  },
  { time: "10:00", changes: resin(-1) },
  { time: "10:30", changes: resin(-2) },
  { time: "11:00", changes: resin(4) },
  { time: "12:00", changes: resin(-3) },
];

/** Verifies a history against an invariant file's text. */
export function verified(code, { history = SHIFT, file = "checks.js", ...options } = {}) {
  const project = scratch({ files: { [file]: code }, git: false });
  if (!Array.isArray(history)) project.write({ "run.json": history });
  const input = Array.isArray(history) ? history : "run.json";
  return project.engine.invariants.verify(input, { constraints: file, trust: true, ...options });
}

/** The value of an expression over the context `c`. */
export async function read(expression, options = {}) {
  const { violations, problems } = await verified(`module.exports = (c) => ({ observed: [${expression}] })`, options);
  return violations[0]?.observed[0] ?? problems[0]?.detail;
}
