import { AUTHORS } from "../../core/remembered.ts";
import type { Memories, StoredEntry } from "../../store/memories.ts";

const MOST_RELEVANT = 8;
const CANDIDATES = 24;
const PERSON_BONUS = 1.5;
/** More than an opening has room for. */
const MOST_STANDING = 120;

/** The entries that a text is about, best first. Of two that match alike, a person's wins, and then the shorter. */
export function relevant(memories: Memories, scopes: string[], text: string): StoredEntry[] {
  const scores = new Map(memories.matches(scopes, text, CANDIDATES).map(({ id, score }) => [id, score]));
  const weight = ({ id, saved_by, value }: StoredEntry) =>
    ((scores.get(id) ?? 0) * (saved_by === "person" ? PERSON_BONUS : 1)) / (1 + (value?.length ?? 0) / 2_000);
  const candidates = memories.withIds([...scores.keys()]);
  // However many of a person's entries come near it, the very best match stays.
  const [first, ...others] = candidates;
  return first ? [first, ...others.sort((a, b) => weight(b) - weight(a))].slice(0, MOST_RELEVANT) : [];
}

/** What matters when nothing has been asked yet: a person's entries, the newest first, from each scope in turn. */
export function standing(memories: Memories, scopes: string[]): StoredEntry[] {
  const found: StoredEntry[] = [];
  for (const author of AUTHORS) {
    if (found.length >= MOST_STANDING) break;
    const ranked = scopes.flatMap((scope) =>
      memories.newest(scope, author, MOST_STANDING).map((entry, rank) => ({ entry, rank })),
    );
    found.push(...ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry));
  }
  return found;
}
