import { isFields, type JsonObject } from "../timeline/json.ts";
import type { Track } from "../timeline/track.ts";

const MOST_NOTED = 20;
/** A state is watched through a copy, so only this many objects are copied for one check. */
const MOST_WATCHED = 5_000;
/** What the language asks of any object, and what an absent id turns into. */
const NO_ID = /^(toJSON|then|length|undefined|null)$/;

/** What a check asked for and the history never has, which is a sign that the check can't fail. */
export class Misses {
  readonly ids = new Set<string>();
  /** Each with an id that it was asked of. */
  private readonly missed = new Map<string, string>();
  private readonly found = new Set<string>();
  private readonly homes: Track[];
  private readonly watched = new Map<unknown, JsonObject>();
  private copied = 0;
  private readonly watcher = new Proxy(
    {},
    {
      get: (target, key, receiver) => {
        if (typeof key === "string" && !(key in target) && !NO_ID.test(key)) this.note(key);
        return Reflect.get(target, key, receiver);
      },
    },
  );

  constructor(homes: Track[]) {
    this.homes = homes;
  }

  /** The properties that nothing of which they were asked ever has. */
  get properties(): [property: string, id: string][] {
    return [...this.missed].filter(([property]) => !this.found.has(property));
  }

  knownIds(): string[] {
    return this.things().map(({ key }) => key);
  }

  knownProperties(): string[] {
    const fields = this.things().flatMap((thing) => [thing.children(), thing.child("properties")?.children() ?? []]);
    return [...new Set(fields.flat().map(({ key }) => key))];
  }

  note(id: string, property?: string): void {
    const things = this.homes.flatMap((home) => home.child(id) ?? []);
    if (things.length === 0) {
      if (this.ids.size < MOST_NOTED) this.ids.add(id);
    } else if (property === undefined) return;
    else if (things.some((thing) => thing.child(property) ?? thing.child("properties")?.child(property)))
      this.found.add(property);
    else if (this.missed.size < MOST_NOTED) this.missed.set(property, id);
  }

  /** The state, with sections that note the ids which they lack, as in `state().objects.resn?.properties`. */
  watch(state: JsonObject): JsonObject {
    const known = this.watched.get(state);
    if (known || this.copied > MOST_WATCHED) return known ?? state;
    const sections = this.homes.filter(({ key }) => key !== "" && isFields(state[key]));
    this.copied += sections.reduce((sum, home) => sum + home.size, 1);
    if (sections.length === 0 || this.copied > MOST_WATCHED) return state;
    const copy = { ...state };
    // As a prototype, the watcher hears only of misses, and slows no other reading.
    for (const { key } of sections)
      copy[key] = Object.freeze(Object.setPrototypeOf({ ...(state[key] as JsonObject) }, this.watcher));
    this.watched.set(state, Object.freeze(copy));
    return copy;
  }

  private things(): Track[] {
    return this.homes.flatMap((home) => home.children());
  }
}
