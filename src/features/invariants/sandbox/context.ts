import { inspect } from "node:util";
import { cached } from "../../../core/memo.ts";
import type { InvariantContext } from "../authoring.ts";
import type { JsonObject } from "../timeline/json.ts";
import { spellingOf, TIME_FORMS } from "../timeline/minutes.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { floor, merged, type Track } from "../timeline/track.ts";
import { Misses } from "./misses.ts";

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
export class HistoryReader {
  readonly context: InvariantContext;
  readonly misses: Misses;
  hasRead = false;
  private readonly timeline: Timeline;
  private readonly homes: Track[];
  /** By property, then by id. */
  private readonly standings = new Map<string | undefined, Map<string, Standing>>();
  private last = new Standing("", undefined);

  constructor(timeline: Timeline, time: number) {
    this.timeline = timeline;
    this.homes = timeline.homes().flatMap((path) => timeline.track(path) ?? []);
    this.misses = new Misses(this.homes);
    const stateAt = (at: unknown) => this.misses.watch(timeline.root.at(this.pointAt(at)) as JsonObject);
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
    const minutes = timeline.minutesOf(time);
    if (Number.isNaN(minutes)) throw new TypeError(`${inspect(time)} isn't a time. Use ${TIME_FORMS}`);
    const first = timeline.times[0] as number;
    // It would be a time in 1970, and so read the first state.
    if (minutes < first && timeline.spelling === "date" && timeline.origin === 0 && spellingOf(time) === "clock")
      throw new TypeError(
        `${inspect(time)} has no date, and this history's times do. Use one such as "${timeline.show(first)}"`,
      );
    if (minutes <= timeline.end) return minutes;
    throw new RangeError(`${timeline.show(minutes)} is past the history's end, ${timeline.show(timeline.end)}`);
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
      () => {
        this.misses.note(String(id), property === undefined ? property : String(property));
        return new Standing(id, property);
      },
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
    for (const home of this.homes) {
      const thing = home.child(id);
      if (thing?.peek(point) === undefined) continue;
      if (property === undefined) return thing.at(point);
      const own = thing.child(key)?.at(point);
      return own === undefined ? thing.child("properties")?.child(key)?.at(point) : own;
    }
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
    this.misses.note(id, property);
    const tracks = things.flatMap((thing) =>
      property === undefined ? thing : [thing.child(property), thing.child("properties")?.child(property)],
    );
    return tracks.reduce<number[]>((points, track) => merged(points, track?.points ?? []), [0]);
  }
}
