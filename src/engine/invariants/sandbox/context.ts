import { inspect } from "node:util";
import { cached } from "../../../core/memo.ts";
import { minutesOf, TIME_FORMS } from "../../../core/timeline/minutes.ts";
import type { Timeline } from "../../../core/timeline/timeline.ts";
import { floor, merged, type Track } from "../../../core/timeline/track.ts";
import type { InvariantContext } from "../authoring.ts";

const MOST_NOTED = 20;

interface Standing {
  value: unknown;
  from: number;
  to: number;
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
  private readonly values = new Map<string | undefined, Map<string, Standing>>();
  private lastProperty?: string;
  private lastValues = new Map<string, Standing>();
  private lastTime = Number.NaN;
  private lastPoint = 0;

  constructor(timeline: Timeline, time: number) {
    this.timeline = timeline;
    this.homes = timeline.homes().flatMap((path) => timeline.track(path) ?? []);
    const stateAt = (at: unknown) => timeline.root.at(this.pointAt(at));
    const getAt = (at: unknown, id: string, property?: string) => this.valueAt(this.pointAt(at), id, property);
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
    if (typeof time === "number" && time === this.lastTime) return this.lastPoint;
    const minutes = this.minutes(time);
    this.lastPoint = this.timeline.pointAt(minutes);
    this.lastTime = minutes;
    return this.lastPoint;
  }

  /** A sweep mostly asks for a value that hasn't changed since it last did, so each is kept with the points that it stands for. */
  private valueAt(point: number, id: string, property: string | undefined): unknown {
    if (property !== this.lastProperty) {
      this.lastValues = cached(this.values, property, () => new Map());
      this.lastProperty = property;
    }
    const known = this.lastValues.get(id);
    if (known && point >= known.from && point < known.to) return known.value;
    const standing = { value: this.lookUp(point, String(id), property), from: 0, to: this.timeline.times.length };
    for (const home of this.homes) home.child(String(id))?.narrow(standing, point);
    this.lastValues.set(id, standing);
    return standing.value;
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
