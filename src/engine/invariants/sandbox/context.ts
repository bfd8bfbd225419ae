import { inspect } from "node:util";
import { cached } from "../../../core/memo.ts";
import { minutesOf, TIME_FORMS } from "../../../core/timeline/minutes.ts";
import type { Timeline } from "../../../core/timeline/timeline.ts";
import { floor, merged, type Track } from "../../../core/timeline/track.ts";
import type { InvariantContext } from "../authoring.ts";

const MOST_NOTED = 20;

/** A property's value, from one time up to another. */
class Standing {
  readonly id: string;
  readonly property: string | undefined;
  value: unknown;
  from = Number.NaN;
  to = Number.NaN;
  /** What was asked for after it. */
  next?: Standing;

  constructor(id: string, property: string | undefined) {
    this.id = id;
    this.property = property;
  }
}

/** One check's reading of a history, with what it asked for in vain. */
export class Reading {
  readonly context: InvariantContext;
  readonly unknownIds = new Set<string>();
  hasRead = false;
  private readonly missedProperties = new Set<string>();
  private readonly timeline: Timeline;
  private readonly homes: Track[];
  /** By property, then by id. */
  private readonly standings = new Map<string | undefined, Map<string, Standing>>();
  private last = new Standing("", undefined);

  constructor(timeline: Timeline, time: number) {
    this.timeline = timeline;
    this.homes = timeline.homes().flatMap((path) => timeline.track(path) ?? []);
    const stateAt = (at: unknown) => timeline.root.at(this.pointAt(at));
    const getAt = (at: unknown, id: string, property?: string) => this.valueAt(at, id, property);
    this.context = Object.freeze({
      time,
      times: (id?: string, property?: string) => this.times(time, id, property),
      get: (id: string, property?: string) => getAt(time, id, property),
      getAt,
      state: () => stateAt(time),
      stateAt,
    });
  }

  /** Throws a TypeError for what isn't a time, and a RangeError for one past the end. */
  minutes(time: unknown): number {
    const { timeline } = this;
    const minutes = minutesOf(time);
    if (minutes <= timeline.end) return minutes;
    if (Number.isNaN(minutes)) throw new TypeError(`${inspect(time)} isn't a time. Use ${TIME_FORMS}`);
    throw new RangeError(`${timeline.show(minutes)} is past the history's end, ${timeline.show(timeline.end)}`);
  }

  ids(): string[] {
    return this.things().map(({ key }) => key);
  }

  /** The properties that were asked for and that no object has, and those that some do have. */
  unknownProperties(): { unknown: string[]; known: string[] } {
    const fields = (thing: Track) => [...thing.children(), ...(thing.child("properties")?.children() ?? [])];
    const known = new Set(
      this.missedProperties.size > 0
        ? this.things()
            .flatMap(fields)
            .map(({ key }) => key)
        : [],
    );
    return { unknown: [...this.missedProperties].filter((key) => !known.has(key)), known: [...known] };
  }

  private things(): Track[] {
    return this.homes.flatMap((home) => home.children());
  }

  private pointAt(time: unknown): number {
    this.hasRead = true;
    return this.timeline.pointAt(this.minutes(time));
  }

  /** A sweep mostly asks for a value that hasn't changed since it last did, so each is kept with the times that it stands for. */
  private valueAt(time: unknown, id: string, property: string | undefined): unknown {
    let { last } = this;
    // It also asks for the same things in the same order, so what came next last time saves a search.
    if (last.id !== id || last.property !== property) {
      if (!last.next || last.next.id !== id || last.next.property !== property) last.next = this.standing(id, property);
      last = last.next;
      this.last = last;
    }
    if (typeof time !== "number" || !(time >= last.from && time < last.to)) this.refresh(last, this.pointAt(time));
    return last.value;
  }

  private standing(id: string, property: string | undefined): Standing {
    return cached(
      cached(this.standings, property, () => new Map()),
      id,
      () => new Standing(id, property),
    );
  }

  private refresh(standing: Standing, point: number): void {
    const { times, end } = this.timeline;
    const [id, span] = [String(standing.id), { from: 0, to: times.length }];
    for (const home of this.homes) home.child(id)?.narrow(span, point);
    standing.value = this.lookUp(point, id, standing.property);
    standing.from = times[span.from] as number;
    standing.to = Math.min(times[span.to] ?? end, end);
  }

  private lookUp(point: number, id: string, property: string | undefined): unknown {
    const key = String(property);
    let isKnown = false;
    for (const home of this.homes) {
      const thing = home.child(id);
      isKnown ||= thing !== undefined;
      if (thing?.peek(point) === undefined) continue;
      if (property === undefined) return thing.at(point);
      const field = thing.child(key);
      const own = field?.at(point);
      if (own !== undefined) return own;
      const track = thing.child("properties")?.child(key);
      if (!field && !track) note(this.missedProperties, key);
      return track?.at(point);
    }
    if (!isKnown) note(this.unknownIds, id);
    return undefined;
  }

  private times(selected: number, id: string | undefined, property: string | undefined): number[] {
    this.hasRead = true;
    const { times, end } = this.timeline;
    const all = typeof id === "string" ? this.changesOf(id, property).map((point) => times[point] as number) : times;
    const resolved = all.slice(0, floor(all, end) + 1);
    const before = floor(resolved, selected);
    if (typeof id !== "string" && resolved[before] !== selected) resolved.splice(before + 1, 0, selected);
    return resolved;
  }

  private changesOf(id: string, property: string | undefined): number[] {
    const things = this.homes.flatMap((home) => home.child(id) ?? []);
    if (things.length === 0) note(this.unknownIds, id);
    const tracks = things.flatMap((thing) =>
      property === undefined ? thing : [thing.child(property), thing.child("properties")?.child(property)],
    );
    return tracks.reduce<number[]>((points, track) => merged(points, track?.points ?? []), [0]);
  }
}

function note(names: Set<string>, name: string): void {
  if (names.size < MOST_NOTED) names.add(name);
}
