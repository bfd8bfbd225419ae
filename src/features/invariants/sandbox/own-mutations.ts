import { nearest, suggestion } from "../../../core/nearest.ts";
import type { HistoryMutation, MutationContext, MutationSpan } from "../authoring.ts";
import type { Edit } from "../timeline/edit.ts";
import { isFields, sameJson } from "../timeline/json.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { floor } from "../timeline/track.ts";
import { HistoryReader } from "./context.ts";
import type { Misses } from "./misses.ts";
import { Failure } from "./realm.ts";
import { itemsOf, textOf } from "./registration.ts";

export interface OwnMutation {
  name: string;
  caught_by: string;
  /** Runs the project's code. */
  apply(healthy: Timeline): Timeline;
}

/** The mutant freezes what it is given, so it gets a copy. */
const copy = (value: unknown): unknown => (typeof value === "object" ? JSON.parse(JSON.stringify(value)) : value);

function pathOf(timeline: Timeline, id: string, property: string, misses: Misses): string[] {
  const path = timeline
    .homes()
    .map((home) => [...home, id])
    .find((each) => timeline.track(each));
  const thing = path && timeline.track(path);
  if (!path || !thing) {
    const ids = misses.knownIds();
    throw new Error(`the history never has "${id}". ${nearest(id, ids).length > 0 ? suggestion(id, ids) : ""}`.trim());
  }
  const known = [...thing.children(), ...(thing.child("properties")?.children() ?? [])].map(({ key }) => key);
  if (!known.includes(property) && nearest(property, known).length > 0)
    throw new Error(`"${id}" never has "${property}" (to add it, use patch). ${suggestion(property, known)}`);
  return thing.child("properties") && !thing.child(property) ? [...path, "properties", property] : [...path, property];
}

function mergedInto(old: unknown, patch: unknown): unknown {
  if (!isFields(patch)) return patch ?? undefined;
  const base = isFields(old) ? old : {};
  const entries = Object.entries(patch).map(([key, value]) => [key, mergedInto(base[key], value)]);
  return { ...base, ...Object.fromEntries(entries) };
}

/** A patch as edits that each go as deep as the history does, so that little is built anew. */
function patchEdits(timeline: Timeline, patch: unknown, path: string[]): Pick<Edit, "path" | "change">[] {
  const { values = [], points = [] } = timeline.track(path) ?? {};
  return isFields(patch) && points[0] === 0 && values.every((value) => typeof value === "symbol")
    ? Object.entries(patch).flatMap(([key, value]) => patchEdits(timeline, value, [...path, key]))
    : [{ path, change: (old) => mergedInto(old, patch) }];
}

function apply(mutation: HistoryMutation, healthy: Timeline): Timeline {
  const reading = new HistoryReader(healthy, healthy.end);
  const edits: Edit[] = [];
  let differs = false;
  /** The first point at or after the time. */
  const pointFrom = (time: unknown) => {
    const minutes = reading.minutes(time);
    const point = floor(healthy.times, minutes);
    return healthy.times[point] === minutes ? point : point + 1;
  };
  const add = ({ path, change }: Pick<Edit, "path" | "change">, { from, to }: MutationSpan = {}) =>
    edits.push({
      path,
      from: from === undefined ? 0 : pointFrom(from),
      to: to === undefined || healthy.minutesOf(to) > healthy.end ? healthy.times.length : pointFrom(to),
      change(old, point) {
        const value = copy(change(old, point));
        differs ||= !sameJson(old, value);
        return value;
      },
    });
  const context: MutationContext = {
    ...reading.context,
    set(id, property, value, span) {
      const path = pathOf(healthy, id, property, reading.misses);
      add(
        { path, change: (old) => (typeof value !== "function" ? value : old === undefined ? old : value(old)) },
        span,
      );
    },
    patch(changes, span) {
      if (!isFields(changes)) throw new TypeError("patch takes an object");
      for (const edit of patchEdits(healthy, changes, [])) add(edit, span);
    },
  };
  mutation.mutate(Object.freeze(context));
  const mutant = healthy.with(edits);
  if (!differs)
    throw new Failure("it changes nothing. It must call set or patch, for a span that holds a point of the history");
  return mutant;
}

/** The mutations that a file exports. */
export function ownMutations(exported: unknown): OwnMutation[] {
  const isMutation = (value: unknown) => isFields(value) && ("mutate" in value || "caught_by" in value);
  const mutations = itemsOf(exported, "mutations", isMutation).map(([key, item], at) => {
    const given = isFields(item) ? item : {};
    const name = textOf(given.name, key) ?? `mutation ${at + 1}`;
    const caught_by = textOf(given.caught_by);
    if (!caught_by || typeof given.mutate !== "function")
      throw new Failure(
        `"${name}" needs a "mutate" function, and in "caught_by" the id of the invariant that should catch it`,
      );
    return { name, caught_by, apply: (healthy: Timeline) => apply(item as HistoryMutation, healthy) };
  });
  if (mutations.length === 0) throw new Failure("it exports no mutations. Each is { name, caught_by, mutate }");
  return mutations;
}
