import { type Fields, isFields } from "./json.ts";
import { merged, type Track } from "./track.ts";

/** A change to one place in the state, over a span of points. */
export interface Edit {
  /** In a list, a step is the name that `recordsOf` gives an item. */
  path: readonly string[];
  from: number;
  /** The first point that is left alone. */
  to: number;
  /** The new value; `undefined` removes it. It is asked for at `from`, at each old change, and at `also`. */
  change(old: unknown, point: number): unknown;
  also?: readonly number[];
}

const NAMES = ["id", "sku", "name", "key", "task", "task_id", "resource"];

/** A list's items by names that stay the same from one point to the next, where they have any. */
export function recordsOf(list: readonly unknown[]): Map<string, unknown> {
  const records = new Map<string, unknown>();
  for (const [at, item] of list.entries()) {
    const names = isFields(item)
      ? NAMES.flatMap((key) => (/string|number/.test(typeof item[key]) ? item[key] : []))
      : [];
    const name = (isFields(item) && (item.task ?? item.task_id) && !item.id ? names : names.slice(0, 1)).join("/");
    records.set(name === "" || records.has(name) ? `${name}#${at}` : name, item);
  }
  return records;
}

function changedIn(value: unknown, [key, ...rest]: readonly string[], change: (old: unknown) => unknown): unknown {
  if (key === undefined) return change(value);
  if (!Array.isArray(value) && !isFields(value)) return value;
  const items = Array.isArray(value) ? recordsOf(value) : new Map(Object.entries(value as Fields));
  const next = changedIn(items.get(key), rest, change);
  if (next === undefined) items.delete(key);
  else items.set(key, next);
  return Array.isArray(value) ? [...items.values()] : Object.fromEntries(items);
}

/** The track with the edit made. Only the tracks along its path are new. */
export function edited(track: Track, edit: Edit, path = edit.path): Track {
  const [key, ...rest] = path;
  if (key !== undefined && !track.values.some(Array.isArray))
    return track.withChild(key, (child) => edited(child, edit, rest));
  const { from, to, change, also = [] } = edit;
  return track.revised(merged([from, to].filter(Number.isFinite), also), (point) =>
    point >= from && point < to ? changedIn(track.at(point), path, (old) => change(old, point)) : track.at(point),
  );
}
