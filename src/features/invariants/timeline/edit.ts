import { memo } from "../../../core/memo.ts";
import { isFields } from "./json.ts";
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

function nameOf(item: unknown): string {
  if (!isFields(item)) return "";
  const isName = (key: string) => typeof item[key] === "string" || typeof item[key] === "number";
  if ((item.task ?? item.task_id) && !item.id)
    return NAMES.filter(isName)
      .map((key) => item[key])
      .join("/");
  const key = NAMES.find(isName);
  return key === undefined ? "" : String(item[key]);
}

/** A list's items by names that stay the same from one point to the next, where they have any. */
export function recordsOf(list: readonly unknown[]): Map<string, unknown> {
  const records = new Map<string, unknown>();
  for (const [at, item] of list.entries()) {
    const name = nameOf(item);
    records.set(name === "" || records.has(name) ? `${name}#${at}` : name, item);
  }
  return records;
}

function changedIn(value: unknown, [key, ...rest]: readonly string[], change: (old: unknown) => unknown): unknown {
  if (key === undefined) return change(value);
  if (Array.isArray(value)) {
    const found = key.includes("#")
      ? [...recordsOf(value).keys()].indexOf(key)
      : value.findIndex((item) => nameOf(item) === key);
    const at = found < 0 ? value.length : found;
    const next = changedIn(value[at], rest, change);
    if (next === value[at]) return value;
    return next === undefined ? value.toSpliced(at, 1) : value.toSpliced(at, 1, next);
  }
  if (!isFields(value)) return value;
  const fields = new Map(Object.entries(value));
  const next = changedIn(fields.get(key), rest, change);
  if (next === undefined) fields.delete(key);
  else fields.set(key, next);
  return Object.fromEntries(fields);
}

/** Mutants share the values of the tracks above the one that they change. */
const holdsLists = memo((values: unknown[]) => values.some(Array.isArray));

/** The track with the edit made. Only the tracks along its path are new. */
export function edited(track: Track, edit: Edit, path = edit.path): Track {
  const [key, ...rest] = path;
  if (key !== undefined && !holdsLists(track.values)) return track.withChild(key, (child) => edited(child, edit, rest));
  const { from, to, change, also = [] } = edit;
  return track.revised(merged([from, to].filter(Number.isFinite), also), (point) =>
    point >= from && point < to ? changedIn(track.at(point), path, (old) => change(old, point)) : track.at(point),
  );
}
