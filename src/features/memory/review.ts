import { cached } from "../../core/memo.ts";
import { DAY } from "../../core/time.ts";
import { type MemoryEntry, SHARED_SCOPES } from "./remembered.ts";
import { wordsOf } from "./store/words.ts";
import type { MemoryReview } from "./types.ts";

const STALE_DAYS = 90;
/** The share of their words that two values must have in common. */
const ALIKE = 0.6;
/** An entry is compared with this many others for each word, so that the work grows only as the entries do. */
const MOST_COMPARED = 30;

/** Numbers each stem, and counts the entries that have it. Numbers compare faster than words. */
class Vocabulary {
  readonly counts: number[] = [];
  private readonly stems = new Map<string, number>();
  private readonly words = new Map<string, number>();

  numbersIn(text: string): number[] {
    const numberOf = (word: string) =>
      cached(this.stems, word.replace(/(?<=...)(ing|ed|e?s|e)$/, ""), () => this.counts.push(0) - 1);
    return wordsOf(text).map((word) => cached(this.words, word, numberOf));
  }
}

/** No agent sees the entries of two session scopes together, so those can't be duplicates. */
function canBeSeenTogether(one: MemoryEntry, other: MemoryEntry): boolean {
  return one.scope === other.scope || [one, other].some(({ scope }) => SHARED_SCOPES.includes(scope));
}

/** Each entry joins the first earlier one that has its key, in any spelling, or most of its words. */
function nearDuplicates(entries: MemoryEntry[]): MemoryEntry[][] {
  const vocabulary = new Vocabulary();
  const { counts } = vocabulary;
  const items = entries.map((entry) => {
    const [key, value] = [vocabulary.numbersIn(entry.key), vocabulary.numbersIn(entry.value)];
    // A value such as "yes" says nothing without its key.
    const words = [...new Set(value.length < 3 ? [...key, ...value] : value)];
    for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
    return { entry, words, key: key.sort().join() || entry.key, group: [entry] };
  });
  type Item = (typeof items)[number];
  const firsts = new Map<string | number, Item[]>();
  const heldBy = new Int32Array(counts.length).fill(-1);
  for (const [at, item] of items.entries()) {
    const { words } = item;
    for (const word of words) heldBy[word] = at;
    const isDuplicate = (other: Item) => {
      let shared = 0;
      for (const word of other.words) if (heldBy[word] === at) shared++;
      const isAlike = other.key === item.key || shared / (words.length + other.words.length - shared) >= ALIKE;
      return isAlike && canBeSeenTogether(other.entry, item.entry);
    };
    // Two sets that are alike enough share one of their rarest words.
    const rarest = words
      .sort((a, b) => (counts[a] ?? 0) - (counts[b] ?? 0) || a - b)
      .slice(0, words.length - Math.ceil(words.length * ALIKE) + 1);
    const lists = [item.key, ...rarest].map((word) => cached(firsts, word, () => []));
    const duplicate = lists.reduce<Item | undefined>(
      (found, list) => found ?? list.slice(-MOST_COMPARED).find(isDuplicate),
      undefined,
    );
    if (duplicate) duplicate.group.push(item.entry);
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
