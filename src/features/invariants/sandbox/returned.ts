import { inspect, types } from "node:util";
import type { InvariantViolation } from "../reports.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { Failure } from "./realm.ts";
import { textOf } from "./registration.ts";

/** Data that JSON can carry, and that runs none of the check's code later. */
function plain(value: unknown): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value !== "object") return String(value);
  try {
    return JSON.parse(JSON.stringify(value, (_, each) => (types.isSet(each) || types.isMap(each) ? [...each] : each)));
  } catch {
    return inspect(value, { breakLength: Number.POSITIVE_INFINITY });
  }
}

function refusePromise(value: unknown): void {
  if (typeof (value as PromiseLike<unknown> | undefined)?.then === "function")
    throw new Failure("it returned a promise, and a check must be synchronous");
}

/** What a check returned, as a list with an entry for each possible violation. */
export function entriesOf(returned: unknown): unknown[] {
  refusePromise(returned);
  const wrapped = (returned as { violations?: unknown } | undefined)?.violations;
  if (types.isGeneratorObject(returned)) {
    if (Symbol.asyncIterator in returned) throw new Failure("it is asynchronous, and a check must be synchronous");
    return [...(returned as Iterable<unknown>)];
  }
  return Array.isArray(returned) ? returned : Array.isArray(wrapped) ? wrapped : [returned];
}

/** Undefined for an entry that isn't a violation. */
export function violationOf(
  entry: unknown,
  id: string,
  selected: number,
  timeline: Timeline,
): InvariantViolation | undefined {
  if (entry === null || entry === undefined || typeof entry === "boolean") return undefined;
  refusePromise(entry);
  const given = (typeof entry === "object" ? entry : { message: String(entry) }) as Record<string, unknown>;
  const { severity, property, observed, expected } = given;
  const constraint_id = textOf(given.constraint_id, given.constraintId) ?? id;
  const time = timeline.minutesOf(given.time);
  const objects = given.objects ?? given.object ?? [];
  const message = typeof entry === "object" ? given.message || given.detail || undefined : given.message;
  const violation: InvariantViolation = {
    constraint_id,
    severity: severity === "warning" || severity === "info" ? severity : "error",
    time: Number.isNaN(time) ? selected : time,
    objects: Array.from(Array.isArray(objects) ? objects : [objects], (each) => String(each?.id ?? each)),
    message: String(message ?? `Runtime constraint '${constraint_id}' was violated.`),
  };
  if (property !== undefined) violation.property = String(property);
  if (observed !== undefined) violation.observed = plain(observed);
  if (expected !== undefined) violation.expected = plain(expected);
  return violation;
}
