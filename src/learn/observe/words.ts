import { cached } from "../../core/memo.ts";

/** Words that every account of a mistake may have, and that tell none from another. */
const FILLER = new Set(
  `a an the to of in on at for from with without into and or but is are was were be been has have had it its this that
  these those i you we me my our your they he she agent claude not no never always don didn doesn t s do does did
  should must please again ever any anything here there just still keep keeps kept forgot forget forgets skip skips skipped skipping
  run runs ran running use uses used using before first directly`.split(/\s+/),
);
/** How much of two texts' words they must share. */
const LIKENESS = 0.6;

function stem(word: string): string {
  return word.length > 4 ? word.replace(/(ing|ed|es|s|e)$/, "").replace(/(.)\1$/, "$1") : word;
}

/** The words that carry a text's meaning, without their endings. Chinese and Japanese are taken in pairs of characters. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .toLowerCase()
    .replace(/[\u3040-\u9fff](?=([\u3040-\u9fff])?)/g, (one, next) => (next ? ` ${one}${next} ` : " "));
  return [...new Set((spaced.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word)).map(stem))];
}

/** One may say a little more than the other. If each has words of its own, they are likely to be about different things. */
function isAlike(one: string[], other: string[]): boolean {
  const shared = one.filter((word) => other.includes(word)).length;
  const share = shared / (one.length + other.length - shared);
  return share >= (shared === Math.min(one.length, other.length) ? LIKENESS : 0.75);
}

/** The places of the texts that say the same, in pairs. Alike texts share one of their rarest words, so only those are compared. */
export function alikePairs(texts: string[]): [number, number][] {
  const lists = texts.map(wordsOf);
  const uses = new Map<string, number>();
  for (const word of lists.flat()) uses.set(word, (uses.get(word) ?? 0) + 1);
  const holders = new Map<string, number[]>();
  return lists.flatMap((words, at) => {
    const rarest = words.toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1));
    const shelves = rarest
      .slice(0, Math.floor(words.length * (1 - LIKENESS)) + 1)
      .map((word) => cached(holders, word, () => []));
    const earlier = new Set(shelves.flatMap((shelf) => shelf.slice(-50)));
    for (const shelf of shelves) shelf.push(at);
    return [...earlier]
      .filter((other) => isAlike(words, lists[other] ?? []))
      .map((other): [number, number] => [other, at]);
  });
}
