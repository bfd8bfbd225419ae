import { AUTHORS } from "./remembered.ts";
import type { Memories, StoredEntry } from "./store/memories.ts";

const MOST_RELEVANT = 12;
const CANDIDATES = 80;
/** How much length counts against an entry: the shorter it is, the more of it the shared words are. */
const LENGTH_PENALTY = 0.4;
const PERSON_BONUS = 1.25;
/** More than an opening has room for. */
const MOST_OPENING_ENTRIES = 120;

/** The entries that a text is about, best first. Of two that match alike, a person's wins, as does a shorter one. */
export function relevant(memories: Memories, scopes: string[], text: string): StoredEntry[] {
  const scores = new Map(memories.matches(scopes, text, CANDIDATES).map(({ id, score }) => [id, score]));
  const weighed = memories.withIds([...scores.keys()]).map((entry) => {
    const { id, saved_by, value } = entry;
    const bonus = saved_by === "person" ? PERSON_BONUS : 1;
    return { entry, weight: ((scores.get(id) ?? 0) * bonus) / ((value?.length ?? 0) + 30) ** LENGTH_PENALTY };
  });
  // Keep the best match first, whatever bonus the shorter entries or a person's get.
  return [...weighed.splice(0, 1), ...weighed.sort((a, b) => b.weight - a.weight)]
    .slice(0, MOST_RELEVANT)
    .map(({ entry }) => entry);
}

/** What matters when nothing has been asked yet: a person's entries, the newest first, from each scope in turn. */
export function openingEntries(memories: Memories, scopes: string[]): StoredEntry[] {
  const found: StoredEntry[] = [];
  for (const author of AUTHORS) {
    if (found.length >= MOST_OPENING_ENTRIES) break;
    const ranked = scopes.flatMap((scope) =>
      memories.newest(scope, author, MOST_OPENING_ENTRIES).map((entry, rank) => ({ entry, rank })),
    );
    found.push(...ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry));
  }
  return found;
}
