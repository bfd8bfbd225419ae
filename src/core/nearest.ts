import { distance } from "fastest-levenshtein";

/** The candidates that a misspelt word may have meant, best first. */
export function nearest(word: string, candidates: readonly string[], most = 1): string[] {
  const typed = word.toLowerCase().slice(0, 100);
  const gap = (candidate: string) => (typed.length > 2 && candidate.includes(typed) ? 1 : distance(typed, candidate));
  return candidates
    .map((candidate) => ({ candidate, gap: gap(candidate.toLowerCase()) }))
    .filter(({ gap }) => gap <= Math.max(2, typed.length / 3))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

/** The "Did you mean" part of a message about an unknown word. */
export function suggestion(word: string, candidates: readonly string[]): string {
  const [best] = nearest(word, candidates);
  return best ? `Did you mean "${best}"?` : `Use one of: ${candidates.join(", ")}.`;
}

/** One letter added, lost or changed, or two swapped. */
export function isSlipFor(typed: string, word: string): boolean {
  const gap = distance(typed, word);
  return gap === 1 || (gap === 2 && [...typed].sort().join() === [...word].sort().join());
}
