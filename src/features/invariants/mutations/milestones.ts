import { isFields, type JsonObject, sameJson } from "../timeline/json.ts";
import { type Activity, isAtRest, isStatus, subjectOf } from "./activities.ts";
import { FOREVER, type MutationSite } from "./kind.ts";
import { named, type StatePath, type StateSummary } from "./survey.ts";

const isStamp = named("at time timestamp date when seq sequence");

/** States that are reached in one step: a flag that stays set, or a task that goes straight from waiting to done. */
export function milestonesOf(survey: StateSummary): Activity[] {
  const milestones = survey.leaves.flatMap((place): Activity | [] => {
    const { points, values } = place.track;
    const [point = 0, value] = [points.at(-1), values.at(-1)];
    if (point === 0 || values.length > 2) return [];
    const isTask = typeof value === "string" && isAtRest(value) && (isStatus(place.key) || isStatus(place.parent?.key));
    if (!(value === true || (isTask && /^(done|completed?|finished)$/i.test(value)))) return [];
    const [id, time] = [survey.idOf(subjectOf(place)), survey.timeOf(point)];
    const span = { value, from: point, to: point };
    const parts = isTask ? survey.partsOf(id) : [place];
    return { id, label: isTask ? id : place.label, start: time, end: time, span, parts, isTask };
  });
  return milestones.sort((a, b) => a.start - b.start);
}

/** One record with the other's time. */
function stamped(record: JsonObject, other: JsonObject): JsonObject {
  return { ...record, ...Object.fromEntries(Object.entries(other).filter(([key]) => isStamp(key) && key in record)) };
}

function exchange(survey: StateSummary, log: StatePath, entries: [StatePath, StatePath]): MutationSite[] {
  const [from = 0, next = 0] = entries.map(({ track }) => track.points[0]);
  const [first, second] = [entries[0].track.at(from), entries[1].track.at(next)];
  if (from === next || !isFields(first) || !isFields(second)) return [];
  const [early, late] = [stamped(second, first), stamped(first, second)];
  if (sameJson(early, first)) return [];
  const swap = (item: unknown) => (sameJson(item, first) ? early : sameJson(item, second) ? late : item);
  return [
    () => ({
      description: `in ${log.label}, the entries of ${survey.show(from)} and ${survey.show(next)} change places`,
      edits: [{ path: log.path, from, to: FOREVER, change: (old) => (Array.isArray(old) ? old.map(swap) : old) }],
    }),
  ];
}

/** Swaps neighbouring items in an append-only list, such as a log of events. */
export function exchanges(survey: StateSummary): MutationSite[] {
  return survey.things.flatMap((log) => {
    const isLog =
      log.children.every(({ track }) => track.points.length === 1) &&
      survey.timeline.track(log.path)?.values.some(Array.isArray);
    const entries = isLog ? log.children.toSorted((a, b) => (a.track.points[0] ?? 0) - (b.track.points[0] ?? 0)) : [];
    return entries.slice(1).flatMap((entry, at) => exchange(survey, log, [entries[at] as StatePath, entry]));
  });
}
