import { deepFreeze, isFields, type JsonObject, MOST_DEPTH, put, sameJson, TooDeep } from "./json.ts";
import { lazyView } from "./lazy-view.ts";

/** Stands for an object, whose fields have tracks of their own. */
export const BRANCH = Symbol("branch");

/** An object with more fields than this isn't built until they are needed. */
const WIDE = 32;
/** Once all of a wide object's fields were needed, this many of its next versions are built whole, which is quicker. */
const EAGER = 32;

/** The place of the last number that is at most `value`, or -1. A sweep finds it at or just after `hint`. */
export function floor(sorted: readonly number[], value: number, hint = 0): number {
  let [low, high] = [0, sorted.length];
  if (hint >= 0 && hint < high && (sorted[hint] as number) <= value) {
    if (hint + 1 === high || (sorted[hint + 1] as number) > value) return hint;
    if (hint + 2 === high || (sorted[hint + 2] as number) > value) return hint + 1;
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Most lists here stay short, and an array that is pushed to keeps room for 16 more. */
function appended<Item>(list: Item[], item: Item): Item[] {
  if (list.length === 0) return [item];
  if (list.length === 1) return [list[0] as Item, item];
  if (list.length === 2) return [list[0] as Item, list[1] as Item, item];
  list.push(item);
  return list;
}

/** What only the track of an object needs. */
class Members {
  tracks = new Map<string, Track>();
  /** Each arrival or departure of a field, in order: its point, and its track. */
  points: number[] = [];
  movers: Track[] = [];
  /** The fields that were there after this many moves. It is carried from one reading to the next. */
  moves = 0;
  present?: Set<Track>;
  sorted?: Track[];
  view?: JsonObject;
  viewed = -1;
  eager = 0;
}

/** One place in a state, with each value that it takes. Points are numbered from 0, and are written in order. */
export class Track {
  readonly key: string;
  /** The points at which it, or anything in it, changes. */
  points: number[] = [];
  /** `undefined` while it is absent. */
  values: unknown[] = [];
  private readonly rank: number;
  private members?: Members;
  private hint = 0;

  constructor(key = "", rank = 0) {
    this.key = key;
    this.rank = rank;
  }

  child(key: string): Track | undefined {
    return this.members?.tracks.get(key);
  }

  /** How many fields it ever has. */
  get size(): number {
    return this.members?.tracks.size ?? 0;
  }

  /** Every field that it ever has. */
  children(): Track[] {
    return [...(this.members?.tracks.values() ?? [])];
  }

  /** Its value, but BRANCH for an object. */
  peek(point: number): unknown {
    this.hint = floor(this.points, point, this.hint);
    return this.hint < 0 ? undefined : this.values[this.hint];
  }

  /** Narrows a span around a point to where nothing in this track changes. */
  narrow(span: { from: number; to: number }, point: number): void {
    const at = floor(this.points, point, this.hint);
    if (at >= 0) span.from = Math.max(span.from, this.points[at] as number);
    if (at + 1 < this.points.length) span.to = Math.min(span.to, this.points[at + 1] as number);
  }

  /** Its value, deeply frozen. */
  at(point: number): unknown {
    const value = this.peek(point);
    if (value !== BRANCH) return value;
    const members = this.members as Members;
    if (members.viewed !== this.hint) {
      members.view = members.tracks.size <= WIDE || members.eager-- > 0 ? this.fill({}, point) : this.lazily(point);
      members.viewed = this.hint;
    }
    return members.view;
  }

  /** Gives it a new value, or merges a JSON merge patch into it. True if that changes anything. */
  write(point: number, value: unknown, merge: boolean, depth = 0): boolean {
    const old = this.values[this.values.length - 1];
    if (!isFields(value)) {
      const next = merge && value === null ? undefined : value;
      if (sameJson(old, next)) return false;
      if (old === BRANCH) for (const { key } of this.presentAt(point)) this.writeField(point, key, undefined, false, 0);
      return this.push(point, deepFreeze(next, depth));
    }
    if (depth > MOST_DEPTH) throw new TooDeep();
    this.members ??= new Members();
    let changed = old !== BRANCH;
    let fields = 0;
    for (const key in value) {
      changed = this.writeField(point, key, value[key], merge, depth + 1) || changed;
      if (value[key] !== undefined) fields++;
    }
    if (!merge && fields < this.members.tracks.size) {
      for (const { key } of this.presentAt(point))
        if (!Object.hasOwn(value, key)) changed = this.writeField(point, key, undefined, false, 0) || changed;
    }
    return changed && this.push(point, BRANCH);
  }

  /** Forgets what was written at this point and after it. */
  truncate(point: number): void {
    const { points, values, members } = this;
    if (!((points.at(-1) ?? -1) >= point)) return;
    points.length = floor(points, point - 1) + 1;
    values.length = points.length;
    if (!members) return;
    for (const track of members.tracks.values()) {
      track.truncate(point);
      if (track.points.length === 0) members.tracks.delete(track.key);
    }
    members.points.length = floor(members.points, point - 1) + 1;
    members.movers.length = members.points.length;
    members.present = undefined;
    members.viewed = -1;
  }

  /** A track like this one, which `revise` gives the value of at each of its changes and at the other points. */
  revised(points: readonly number[], revise: (point: number) => unknown): Track {
    const track = new Track(this.key, this.rank);
    for (const point of merged(this.points, points)) track.write(point, revise(point), false);
    return track;
  }

  /** A copy in which one field has another track. All the other fields are shared. */
  withChild(key: string, replace: (old: Track) => Track): Track {
    const { tracks, points, movers } = this.members ?? new Members();
    const old = tracks.get(key) ?? new Track(key, tracks.size);
    const child = replace(old);
    const copy = new Track(this.key, this.rank);
    const isNew = (point: number) => {
      this.hint = floor(this.points, point, this.hint);
      return this.points[this.hint] !== point;
    };
    const added = child.points !== old.points && child.points.some(isNew);
    copy.points = added ? merged(this.points, child.points) : this.points;
    copy.values = added ? copy.points.map((point) => this.peek(point)) : this.values;
    copy.members = new Members();
    copy.members.tracks = new Map(tracks).set(key, child);
    // A move only has its field looked at again, so the old track's moves do no harm.
    const isMove = (_: number, at: number) => (child.values[at] === undefined) !== (child.values[at - 1] === undefined);
    const moves = child.values === old.values ? [] : child.points.filter(isMove);
    for (let [i, j] = [0, 0]; i < points.length || j < moves.length; ) {
      const isOld = i < points.length && !((moves[j] as number) < (points[i] as number));
      const mover = isOld ? (movers[i] as Track) : child;
      copy.members.points.push((isOld ? points[i++] : moves[j++]) as number);
      copy.members.movers.push(mover === old ? child : mover);
    }
    return copy;
  }

  private push(point: number, value: unknown): true {
    const last = this.points.length - 1;
    if (last >= 0 && this.points[last] === point) this.values[last] = value;
    else {
      this.points = appended(this.points, point);
      this.values = appended(this.values, value);
    }
    return true;
  }

  private writeField(point: number, key: string, value: unknown, merge: boolean, depth: number): boolean {
    const members = this.members as Members;
    const { tracks } = members;
    let track = tracks.get(key);
    if (!track) {
      if (value === undefined || (merge && value === null)) return false;
      track = new Track(key, tracks.size);
      tracks.set(key, track);
    }
    const wasAbsent = track.values[track.values.length - 1] === undefined;
    if (!track.write(point, value, merge, depth)) return false;
    if (wasAbsent || track.values[track.values.length - 1] === undefined) {
      members.points = appended(members.points, point);
      members.movers = appended(members.movers, track);
    }
    return true;
  }

  /** Takes time for the fields that are there and the moves since the last reading, not for all that ever were. */
  private presentAt(point: number): Track[] {
    const members = this.members as Members;
    const isThere = (track: Track) => track.peek(point) !== undefined;
    if (members.tracks.size <= WIDE) return this.children().filter(isThere);
    const moves = floor(members.points, point) + 1;
    if (members.present && members.moves === moves) return members.sorted as Track[];
    const [present, done] = members.present ? [members.present, members.moves] : [new Set<Track>(), 0];
    // A time limit may end a check here, and the next check must not find the work half done.
    members.present = undefined;
    for (const track of members.movers.slice(Math.min(moves, done), Math.max(moves, done))) {
      if (isThere(track)) present.add(track);
      else present.delete(track);
    }
    members.moves = moves;
    members.sorted = [...present].sort((a, b) => a.rank - b.rank);
    members.present = present;
    return members.sorted;
  }

  private fill(fields: JsonObject, point: number): JsonObject {
    const { tracks } = this.members as Members;
    for (const track of tracks.size <= WIDE ? tracks.values() : this.presentAt(point)) {
      const value = track.at(point);
      if (value !== undefined) put(fields, track.key, value);
    }
    return Object.freeze(fields);
  }

  private lazily(point: number): JsonObject {
    return lazyView(
      (key) => this.child(key)?.at(point),
      (target) => {
        (this.members as Members).eager = EAGER;
        this.fill(target, point);
      },
    );
  }
}

/** The numbers of two sorted lists, each once. */
export function merged(a: readonly number[], b: readonly number[]): number[] {
  const all: number[] = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length; ) {
    const next = Math.min(a[i] ?? Number.POSITIVE_INFINITY, b[j] ?? Number.POSITIVE_INFINITY);
    all.push(next);
    while (a[i] === next) i++;
    while (b[j] === next) j++;
  }
  return all;
}
