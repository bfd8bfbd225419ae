import MurmurHash3 from "imurmurhash";
import {
  keyOf,
  type Mistake,
  type ObservationRecord,
  type Occurrence,
  type Vote,
} from "../../../core/events/observation.ts";
import { cached } from "../../../core/memo.ts";
import { dateOf } from "../../../core/time.ts";
import { closestEarlier } from "./likeness.ts";
import { patternOf } from "./pattern.ts";

/** All that is known of one mistake, from all of its records. */
export interface Group {
  id: string;
  /** Its id, those of the observations that were merged into it, and those of its entries in other tools' files. */
  names: string[];
  pattern: string;
  /** Oldest first. */
  occurrences: Occurrence[];
  votes: Vote[];
  /** Its observation files. The first is the one that is added to. */
  files: ObservationRecord[];
}

/** A union-find of the names that refer to one mistake. */
class NameSets {
  private readonly parents = new Map<string, string>();

  rootOf(name: string): string {
    let top = name;
    for (let up = this.parents.get(top); up !== undefined; up = this.parents.get(top)) top = up;
    if (top !== name) this.parents.set(name, top);
    return top;
  }

  join([first = "", ...others]: string[]): void {
    const top = this.rootOf(first);
    for (const other of others) if (this.rootOf(other) !== top) this.parents.set(this.rootOf(other), top);
  }
}

const namesOf = ({ names, occurrences }: ObservationRecord) => [...names, ...occurrences.map(keyOf)];

/** The ways to put a mistake in words. */
function descriptionsOf(mistake: Mistake): string[] {
  const { signal, subject } = mistake;
  if (signal === "skipped") return [`commit ${subject}`, `push ${subject}`];
  return signal === "refused" ? [subject, patternOf(mistake)] : [patternOf(mistake)];
}

/** Each note joins at most one earlier description, so a vague one can't tie two observations together. */
function joinNotes(sets: NameSets, occurrences: Occurrence[]): void {
  const isNote = ({ signal }: Mistake) => signal === "note";
  if (!occurrences.some(isNote)) return;
  const ordered = occurrences.toSorted((a, b) => Number(isNote(a)) - Number(isNote(b)) || a.time - b.time);
  const descriptions = [...new Map(ordered.map((each) => [keyOf(each), each]))].flatMap(([key, each]) =>
    descriptionsOf(each).map((text) => ({ key, text, mayJoin: isNote(each) })),
  );
  const closest = closestEarlier(descriptions.map(({ text }) => text));
  // Only notes are joined by wording: two detected mistakes may differ in just one word.
  for (const [at, { key, mayJoin }] of descriptions.entries()) {
    const earlier = descriptions[closest[at] ?? -1];
    if (earlier && mayJoin) sets.join([earlier.key, key]);
  }
}

function nameSetsOf(records: ObservationRecord[]): NameSets {
  const sets = new NameSets();
  for (const record of records) sets.join([...namesOf(record), ...record.links]);
  joinNotes(
    sets,
    records.flatMap(({ occurrences }) => occurrences),
  );
  return sets;
}

/** The digits come from the mistake, so teammates who meet it on one day write one file. */
function freeId(time: number, key: string, taken: Set<string>): string {
  for (let attempt = 0; ; attempt++) {
    const digits = Math.min(3 + Math.floor(attempt / 10), 9);
    const number = new MurmurHash3(`${attempt} ${key}`).result() % 10 ** digits;
    const id = `OBS-${dateOf(time).replaceAll("-", "")}-${String(number).padStart(digits, "0")}`;
    if (!taken.has(id)) return id;
  }
}

function groupOf(records: ObservationRecord[], taken: Set<string>): Group[] {
  const byId = new Map<string, Occurrence>();
  for (const each of records.flatMap(({ occurrences }) => occurrences)) cached(byId, each.id, () => each);
  const [first] = byId.values();
  if (!first) return [];
  const merged = new Set(records.flatMap(({ names }) => names.slice(1)));
  const isMerged = ({ names: [name = ""] }: ObservationRecord) => Number(merged.has(name));
  const files = records.filter(({ file }) => file).sort((a, b) => isMerged(a) - isMerged(b));
  const id = files[0]?.names[0] ?? freeId(records[0]?.noted ?? first.time, keyOf(first), taken);
  taken.add(id);
  return [
    {
      id,
      names: [...new Set([id, ...records.flatMap(({ names }) => names)])],
      pattern: files[0]?.title ?? patternOf(first),
      occurrences: [...byId.values()].sort((a, b) => a.time - b.time),
      votes: records.flatMap(({ votes }) => votes),
      files,
    },
  ];
}

/** An occurrence that is in several records counts once. If two groups want one id, the earlier record gets it. */
export function groupsOf(records: ObservationRecord[]): Group[] {
  const sets = nameSetsOf(records);
  const recordsByRoot = new Map<string, ObservationRecord[]>();
  for (const record of records) cached(recordsByRoot, sets.rootOf(namesOf(record)[0] ?? ""), () => []).push(record);
  const taken = new Set(records.flatMap(({ names }) => names));
  return [...recordsByRoot.values()].flatMap((members) => groupOf(members, taken));
}

/** The latest vote on each occurrence. Of two at the same time, the dismissal wins. */
export function latestVotes(votes: Vote[]): Map<string, Vote> {
  const ordered = votes.toSorted((a, b) => a.time - b.time || a.verdict.localeCompare(b.verdict));
  return new Map(ordered.map((vote) => [vote.occurrence, vote]));
}
