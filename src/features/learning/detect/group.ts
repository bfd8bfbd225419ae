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

/** All that is known of one mistake, from whichever sheets. */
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

/** Joins names that stand for one thing. */
class Kin {
  private readonly parents = new Map<string, string>();

  eldest(name: string): string {
    let top = name;
    for (let up = this.parents.get(top); up !== undefined; up = this.parents.get(top)) top = up;
    if (top !== name) this.parents.set(name, top);
    return top;
  }

  join([first = "", ...others]: string[]): void {
    const top = this.eldest(first);
    for (const other of others) if (this.eldest(other) !== top) this.parents.set(this.eldest(other), top);
  }
}

const namesOf = ({ names, occurrences }: ObservationRecord) => [...names, ...occurrences.map(keyOf)];

/** The ways to put a mistake in words. */
function accountsOf(mistake: Mistake): string[] {
  const { signal, subject } = mistake;
  if (signal === "skipped") return [`commit ${subject}`, `push ${subject}`];
  return signal === "refused" ? [subject, patternOf(mistake)] : [patternOf(mistake)];
}

/** Each note joins one earlier account at most, so a vague one can't tie two observations together. */
function joinNotes(kin: Kin, occurrences: Occurrence[]): void {
  const isNote = ({ signal }: Mistake) => signal === "note";
  if (!occurrences.some(isNote)) return;
  const ordered = occurrences.toSorted((a, b) => Number(isNote(a)) - Number(isNote(b)) || a.time - b.time);
  const accounts = [...new Map(ordered.map((each) => [keyOf(each), each]))].flatMap(([key, each]) =>
    accountsOf(each).map((text) => ({ key, text, mayJoin: isNote(each) })),
  );
  const closest = closestEarlier(accounts.map(({ text }) => text));
  // Detected mistakes differ in one word and yet are different.
  for (const [at, { key, mayJoin }] of accounts.entries()) {
    const earlier = accounts[closest[at] ?? -1];
    if (earlier && mayJoin) kin.join([earlier.key, key]);
  }
}

function kinOf(sheets: ObservationRecord[]): Kin {
  const kin = new Kin();
  for (const sheet of sheets) kin.join([...namesOf(sheet), ...sheet.links]);
  joinNotes(
    kin,
    sheets.flatMap(({ occurrences }) => occurrences),
  );
  return kin;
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

function groupOf(sheets: ObservationRecord[], taken: Set<string>): Group[] {
  const byId = new Map<string, Occurrence>();
  for (const each of sheets.flatMap(({ occurrences }) => occurrences)) cached(byId, each.id, () => each);
  const [first] = byId.values();
  if (!first) return [];
  const merged = new Set(sheets.flatMap(({ names }) => names.slice(1)));
  const isMerged = ({ names: [name = ""] }: ObservationRecord) => Number(merged.has(name));
  const files = sheets.filter(({ file }) => file).sort((a, b) => isMerged(a) - isMerged(b));
  const id = files[0]?.names[0] ?? freeId(sheets[0]?.noted ?? first.time, keyOf(first), taken);
  taken.add(id);
  return [
    {
      id,
      names: [...new Set([id, ...sheets.flatMap(({ names }) => names)])],
      pattern: files[0]?.title ?? patternOf(first),
      occurrences: [...byId.values()].sort((a, b) => a.time - b.time),
      votes: sheets.flatMap(({ votes }) => votes),
      files,
    },
  ];
}

/** Merging is a union of sets: an occurrence that is on several sheets counts once. Earlier sheets have the first pick of ids. */
export function groupsOf(sheets: ObservationRecord[]): Group[] {
  const kin = kinOf(sheets);
  const families = new Map<string, ObservationRecord[]>();
  for (const sheet of sheets) cached(families, kin.eldest(namesOf(sheet)[0] ?? ""), () => []).push(sheet);
  const taken = new Set(sheets.flatMap(({ names }) => names));
  return [...families.values()].flatMap((family) => groupOf(family, taken));
}

/** The verdict that stands for each occurrence. At the same moment, a dismissal wins. */
export function standing(votes: Vote[]): Map<string, Vote> {
  const ordered = votes.toSorted((a, b) => a.time - b.time || a.verdict.localeCompare(b.verdict));
  return new Map(ordered.map((vote) => [vote.occurrence, vote]));
}
