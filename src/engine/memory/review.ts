import { cached } from "../../core/memo.ts";
import { type MemoryEntry, SHARED_SCOPES } from "../../core/remembered.ts";
import { DAY } from "../../core/time.ts";
import { wordsOf } from "../../core/words.ts";
import type { MemoryReview } from "./index.ts";

const STALE_DAYS = 90;
/** The share of their words that two values must have in common. */
const ALIKE = 0.6;
/** An entry is compared with this many others for each word, so that the work grows only as the entries do. */
const MOST_COMPARED = 30;

const stemsOf = (text: string) => [
  ...new Set(wordsOf(text).map((word) => word.replace(/(?<=...)(ing|ed|e?s|e)$/, ""))),
];

function likeness(one: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared / (one.size + other.size - shared);
}

/** Entries of two sessions never meet, so they don't repeat each other. */
function meet(one: MemoryEntry, other: MemoryEntry): boolean {
  return one.scope === other.scope || [one, other].some(({ scope }) => SHARED_SCOPES.includes(scope));
}

/** Each entry joins the first earlier one that has its key, in any spelling, or most of its words. */
function nearDuplicates(entries: MemoryEntry[]): MemoryEntry[][] {
  const frequency = new Map<string, number>();
  const items = entries.map((entry) => {
    const [key, value] = [stemsOf(entry.key), stemsOf(entry.value)];
    // A value such as "yes" says nothing without its key.
    const words = new Set(value.length < 3 ? [...key, ...value] : value);
    for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);
    return { entry, words, key: `key ${key.sort().join(" ") || entry.key}`, group: [entry] };
  });
  const firsts = new Map<string, typeof items>();
  for (const item of items) {
    // Two sets that are alike enough share one of their rarest words.
    const rarest = [...item.words]
      .sort((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || (a < b ? -1 : 1))
      .slice(0, item.words.size - Math.ceil(item.words.size * ALIKE) + 1);
    const lists = [item.key, ...rarest].map((word) => cached(firsts, word, () => []));
    const twin = lists
      .flatMap((list) => list.slice(-MOST_COMPARED))
      .find(
        ({ entry, key, words }) =>
          meet(entry, item.entry) && (key === item.key || likeness(words, item.words) >= ALIKE),
      );
    if (twin) twin.group.push(item.entry);
    else for (const list of lists) list.push(item);
  }
  return items.map(({ group }) => group).filter((group) => group.length > 1);
}

export function review(entries: MemoryEntry[], now: number): MemoryReview {
  return {
    stale: entries.filter(({ updated_at }) => now - updated_at > STALE_DAYS * DAY),
    duplicates: nearDuplicates(entries),
  };
}
