import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import type { OlderFiles } from "../../core/evidence/history.ts";
import { attempt } from "../disk.ts";
import type { StatusEntry } from "./status-entry.ts";

/** With more new files than this, only the most recent are hashed. */
const MOST_NEW = 1_000;
const RECENT = 200;
/** A file system's clock may be this coarse, so a younger file could change again and keep its time. */
export const SETTLED_MS = 2_000;

/** A watched checkout keeps a file's entry until the file is touched, so the daemon needn't look at it again. */
const TIMES = new WeakMap<StatusEntry, number>();

/** The time of the last status change, which every write moves and no program can set. */
export function changeTimeOf(file: string): number {
  return attempt(() => lstatSync(file).ctimeMs) ?? Number.POSITIVE_INFINITY;
}

function timeOfEntry(root: string, entry: StatusEntry): number {
  const time = TIMES.get(entry) ?? changeTimeOf(`${root}/${entry.path}`);
  if (entry.version !== undefined) TIMES.set(entry, time);
  return time;
}

export function digestOfNames(paths: string[]): string {
  const names = paths.sort().concat("").join("\0");
  return createHash("sha1").update(names).digest("hex");
}

/** Stands for all but the most recent of many new files. `times` has the change time of each file that it stands for. */
export function summariseOlder(
  root: string,
  entries: StatusEntry[],
): { summary: OlderFiles; times: Map<string, number> } | undefined {
  if (entries.length <= MOST_NEW) return undefined;
  const all = Float64Array.from(entries, (entry) => timeOfEntry(root, entry));
  const until = Math.min(all.toSorted().at(-RECENT) ?? 0, Date.now() - SETTLED_MS);
  const times = new Map<string, number>();
  for (const [index, { path }] of entries.entries()) {
    const time = all[index] ?? Number.POSITIVE_INFINITY;
    if (time <= until) times.set(path, time);
  }
  return { summary: { until, names: digestOfNames([...times.keys()]) }, times };
}
