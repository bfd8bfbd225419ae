import { cached, memoText } from "../../../core/memo.ts";
import { recordsOf } from "../timeline/edit.ts";
import { isFields } from "../timeline/json.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { BRANCH, Track } from "../timeline/track.ts";

/** `onHand` and `on-hand` are both `on_hand`. */
const normal = memoText((key) =>
  key
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[\s-]+/g, "_")
    .toLowerCase(),
);

/** Tests whether a key has one of these words in it, in any style of spelling. */
export function named(words: string): (key: string | undefined) => boolean {
  const regex = new RegExp(`(^|_)(${words.trim().split(/\s+/).join("|")})s?(_|$)`);
  const test = memoText((key) => regex.test(normal(key)));
  return (key) => key !== undefined && test(key);
}

/** A value, and the points from which and up to which it stands. */
export interface Phase<Value = unknown> {
  value: Value;
  from: number;
  to: number;
}

const NONE: readonly StatePath[] = [];

/** A place in the state, at any depth and inside lists too. */
export class StatePath {
  readonly key: string;
  readonly track: Track;
  readonly parent?: StatePath;
  children = NONE;
  /** The first value that it has. */
  readonly first: unknown;

  constructor(track: Track, parent?: StatePath) {
    this.key = track.key;
    this.track = track;
    this.parent = parent;
    this.first = track.values.find((value) => value !== undefined && value !== null);
  }

  get path(): string[] {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  /** The thing that it is a field of. */
  get owner(): StatePath | undefined {
    return this.parent?.key === "properties" ? this.parent.parent : this.parent;
  }

  get fields(): readonly StatePath[] {
    const properties = this.track.child("properties") && this.children.find(({ key }) => key === "properties");
    return properties
      ? this.children.filter((child) => child !== properties).concat(properties.children)
      : this.children;
  }

  /** The places with plain values, in it or as it. */
  get leaves(): StatePath[] {
    return this.children.length === 0 ? [this] : this.children.flatMap(({ leaves }) => leaves);
  }

  /** As people would name it: `resin.quantity`. */
  get label(): string {
    return this.path
      .filter((key, at) => key !== "properties" && (at > 0 || !/^(objects|locations)$/.test(key)))
      .join(".");
  }

  field(key: string): unknown {
    return (this.track.child(key) ?? this.track.child("properties")?.child(key))?.values[0];
  }

  phases(): Phase[] {
    const { points, values } = this.track;
    return values.map((value, at) => ({
      value,
      from: points[at] as number,
      to: points[at + 1] ?? Number.POSITIVE_INFINITY,
    }));
  }

  numbers(): Phase<number>[] {
    return this.phases().filter((phase): phase is Phase<number> => typeof phase.value === "number");
  }

  /** Each text that it ever holds, alone or in a list. */
  texts(): string[] {
    const { values } = this.track;
    if (values.length === 1 && !Array.isArray(values[0])) return typeof values[0] === "string" ? [values[0]] : [];
    return [...new Set(values.flat().filter((value) => typeof value === "string"))];
  }
}

/** A list of records or numbers as an object, so that each item has a track. Any other track as it is. */
function opened(track: Track): Track {
  const holdsItems = (value: unknown) => Array.isArray(value) && (isFields(value[0]) || typeof value[0] === "number");
  if (!track.values.some(holdsItems)) return track;
  const open = new Track(track.key);
  for (const [at, value] of track.values.entries())
    open.write(
      track.points[at] as number,
      Array.isArray(value) ? Object.fromEntries(recordsOf(value)) : undefined,
      false,
    );
  return open;
}

const TASK_KEY = /^(task|job)(_?id)?$/i;

/**
 * Describes a history's content, to find places to mutate. It uses names and how values change, never the invariants.
 */
export class StateSummary {
  readonly timeline: Timeline;
  readonly things: StatePath[] = [];
  readonly leaves: StatePath[] = [];
  private readonly byId = new Map<string, StatePath[]>();

  constructor(timeline: Timeline) {
    this.timeline = timeline;
    this.visit(timeline.root);
    for (const place of [...this.things, ...this.leaves]) cached(this.byId, this.idOf(place), () => []).push(place);
  }

  /** A record in a list that names a task, such as a reservation, is a part of that task. */
  idOf(place: StatePath): string {
    const task = /[/#]/.test(place.key) ? place.children.find(({ key }) => TASK_KEY.test(key))?.first : undefined;
    return typeof task === "string" ? task : place.key.startsWith("#") ? place.label : place.key;
  }

  /** A snapshot keeps the parts of one task in several sections, each under its id. */
  partsOf(id: string): StatePath[] {
    return this.byId.get(id) ?? [];
  }

  timeOf(point: number): number {
    return this.timeline.times[point] ?? this.timeline.end;
  }

  show(point: number): string {
    return this.timeline.show(this.timeOf(point));
  }

  private visit(track: Track, parent?: StatePath): StatePath {
    const place = new StatePath(opened(track), parent);
    if (parent) (place.track.values.includes(BRANCH) ? this.things : this.leaves).push(place);
    // In order of their keys, so that a seed gives the same mutants however the file was written.
    const children = place.track.children().sort((a, b) => (a.key < b.key ? -1 : 1));
    if (children.length > 0) place.children = children.map((child) => this.visit(child, place));
    return place;
  }
}
