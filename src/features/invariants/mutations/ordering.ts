import { memo } from "../../../core/memo.ts";
import type { Edit } from "../timeline/edit.ts";
import { isFields } from "../timeline/json.ts";
import { minutesOf, speltLike } from "../timeline/minutes.ts";
import { type Activity, activitiesOf, isEnd, isStart, isStatus } from "./activities.ts";
import { FOREVER, type HistoryEdit, type Kind, type MutationSite, preferred, type Random } from "./kind.ts";
import { exchanges, milestonesOf } from "./milestones.ts";
import { named, type Phase, type StatePath, type StateSummary } from "./survey.ts";

const isDescriptive = named("type kind name title description emoji unit category step operation role requires");

/** A field with more values than this, or a thing with more names, is too general to link activities. */
const MOST_NAMES = 8;

type Slot = Pick<Activity, "start" | "end" | "span">;

interface Pair {
  first: Activity;
  second: Activity;
  /** The second names the first, as a dependency does. */
  isStated: boolean;
}

/** A value with the times of the activity's start and end, wherever it records them, changed to the slot's. */
function retimed(value: unknown, key: string, activity: Activity, slot: Slot): unknown {
  for (const edge of ["start", "end"] as const)
    if ((edge === "start" ? isStart : isEnd)(key) && minutesOf(value) === activity[edge])
      return speltLike(value, slot[edge]);
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, retimed(each, name, activity, slot)]));
}

/** Moves the activity to another time slot, with the values that it had before, during and after. */
function moved(activity: Activity, slot: Slot): Edit[] {
  const [old, next] = [activity.span, slot.span];
  const sourceOf = (point: number) => {
    if (!old || !next || point < Math.min(old.from, next.from) || point >= Math.max(old.to, next.to)) return point;
    if (point < next.from) return old.from > 0 || activity.isTask ? old.from - 1 : old.to;
    return point >= next.to ? old.to : point >= old.from && point < old.to ? point : old.from;
  };
  const also = [old?.from, old?.to, next?.from, next?.to].filter((point) => Number.isFinite(point)) as number[];
  return activity.parts.map(({ path, key, track }) => ({
    path,
    from: Math.min(track.points[0] ?? 0, ...also),
    to: track.values.at(-1) === undefined ? Math.max(track.points.at(-1) ?? 0, ...also) + 1 : FOREVER,
    also: also.sort((a, b) => a - b),
    change: (value, point) => {
      const source = sourceOf(point);
      return retimed(source === point ? value : track.at(source), key, activity, slot);
    },
  }));
}

function overlap(survey: StateSummary, { first, second }: Pair, random: Random): HistoryEdit {
  const from = first.span && first.span.from + Math.floor(random() * (first.span.to - first.span.from));
  const start = from === undefined ? first.start + Math.floor((first.end - first.start) / 2) : survey.timeOf(from);
  const span = second.span && from !== undefined ? { ...second.span, from } : undefined;
  const show = (time: number) => survey.timeline.show(time);
  return {
    description: `${second.label} starts at ${show(start)}, not ${show(second.start)}, before ${first.label} has ended`,
    edits: moved(second, { start, end: second.end, span }),
  };
}

function reversal(survey: StateSummary, { first, second }: Pair): HistoryEdit {
  return {
    description: `${second.label} takes place at ${survey.timeline.show(first.start)}, and ${first.label} after it`,
    edits: [...moved(second, first), ...moved(first, second)],
  };
}

/** Two states of one thing can't overlap, so the first is left out, or they change places. */
function reordered(survey: StateSummary, { first, second }: Pair, skip: boolean): HistoryEdit {
  const [a, b] = [first.span, second.span] as [Phase, Phase];
  const path = first.parts[0]?.path ?? [];
  const become = ({ from, to }: Phase, { value }: Phase): Edit => ({ path, from, to, change: () => value });
  return {
    description: `${second.label} comes at ${survey.show(a.from)}, ${skip ? "without" : "before"} "${a.value}"`,
    edits: skip ? [become(a, b)] : [become(a, b), become(b, a)],
  };
}

function namesIn(leaves: readonly StatePath[]): string[] {
  const naming = leaves.filter(({ key, parent }) => !isDescriptive(key) && !isStatus(key) && !isStatus(parent?.key));
  return naming.flatMap((leaf) => (leaf.track.values.length > MOST_NAMES ? [] : leaf.texts()));
}

const namesBeside = memo((owner: StatePath) => namesIn(owner.fields).slice(0, MOST_NAMES));

/** The names that tie an activity to others: what it uses, who does it, and what it waits for. */
function linksOf({ id, parts, isTask }: Activity): string[] {
  const names = (part: StatePath) =>
    isTask ? namesIn(part.leaves) : part.owner?.parent ? namesBeside(part.owner) : [];
  return [id, ...parts.flatMap(names)];
}

/** Pairs each activity with the last earlier one that it is linked to or, without links, with the one before it. */
function pairsOf(activities: Activity[]): Pair[] {
  const [tasks, latest] = [new Map<string, Activity>(), new Map<string, Activity>()];
  const [tied, adjacent]: [Pair[], Pair[]] = [[], []];
  for (const [at, second] of activities.entries()) {
    const links = linksOf(second);
    const precedes = (first?: Activity): first is Activity =>
      first !== undefined && first.end <= second.start && first.label !== second.label;
    const stated = new Set(links.map((link) => tasks.get(link)).filter(precedes));
    for (const first of new Set([...stated, ...links.map((link) => latest.get(link)).filter(precedes)]))
      tied.push({ first, second, isStated: stated.has(first) });
    const previous = activities[at - 1];
    if (precedes(previous)) adjacent.push({ first: previous, second, isStated: false });
    for (const link of links) latest.set(link, second);
    if (second.isTask) tasks.set(second.id, second);
  }
  // The states of one thing are always linked, which says nothing about links between separate things.
  const [within, across] = [tied.filter(isOneThing), tied.filter((pair) => !isOneThing(pair))];
  return [
    ...within,
    ...preferred(
      across,
      adjacent.filter((pair) => !isOneThing(pair)),
    ),
  ];
}

function isOneThing({ first, second }: Pair): boolean {
  return !first.isTask && first.parts[0] === second.parts[0];
}

/** What takes no time can't overlap, only change places. */
function momentary(survey: StateSummary): MutationSite[] {
  const pairs = pairsOf(milestonesOf(survey)).filter(({ first, second }) => first.start < second.start);
  return preferred(
    pairs.filter(({ isStated }) => isStated),
    pairs,
  ).map((pair) => () => reversal(survey, pair));
}

export const ordering: Kind = {
  needs:
    "two things that happen one after the other: tasks with a status or with start and end times, states, flags, or the entries of a log",
  sites(survey) {
    const pairs = pairsOf(activitiesOf(survey));
    // Where the history states its dependencies, other tasks may well change places.
    const statesAny = pairs.some(({ isStated }) => isStated);
    const lasting = pairs.flatMap((pair): MutationSite[] => {
      if (isOneThing(pair)) return [true, false].map((skip) => () => reordered(survey, pair, skip));
      const reverses = pair.second.end !== FOREVER && (statesAny ? pair.isStated : pair.second.isTask);
      return [(random) => overlap(survey, pair, random), ...(reverses ? [() => reversal(survey, pair)] : [])];
    });
    return lasting.length > 0 ? lasting : [...momentary(survey), ...exchanges(survey)];
  },
};
