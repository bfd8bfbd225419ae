/** A line counts as edited, not lost, if the new lines have more than this share of its words. */
const EDITED_SHARE = 2 / 3;

const wordsOf = (line: string) => line.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The lines that hold a word. Indentation, line endings and lone brackets aren't content. */
export function contentLines(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** Gives a test that holds for each item as many times as the list has it. */
function taker(items: string[]): (item: string) => boolean {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return (item) => {
    const left = counts.get(item) ?? 0;
    if (left > 0) counts.set(item, left - 1);
    return left > 0;
  };
}

/** The lines that the other list has fewer of. */
export function without(lines: string[], others: string[]): string[] {
  const take = taker(others);
  return lines.filter((line) => !take(line));
}

/**
 * How many of `lines`, which are some of the lines of `before`, have no counterpart in `after`.
 * Lines that were only moved, reformatted, wrapped anew or slightly edited have one.
 */
export function countLost(lines: string[], before: string[], after: string[]): number {
  const kept = new Set(after);
  const takeWord = taker(without(after, before).flatMap(wordsOf));
  return lines.filter((line) => {
    if (kept.has(line)) return false;
    const words = wordsOf(line);
    return words.filter(takeWord).length <= words.length * EDITED_SHARE;
  }).length;
}

/** A file that still holds git's conflict markers is a merge's doing, and nobody's work yet. */
export function hasConflictMarkers(text: string): boolean {
  const start = text.search(/^<{7} /m);
  return start >= 0 && /^={7}\r?$/m.test(text.slice(start)) && /^>{7} /m.test(text.slice(start));
}
