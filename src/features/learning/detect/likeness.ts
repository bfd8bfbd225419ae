import { cached } from "../../../core/memo.ts";
import { wordsOf } from "./words.ts";

/** What a description of a mistake says, apart from how it is worded. */
interface Meaning {
  words: string[];
  /** In "npm instead of pnpm", the word after "instead of". */
  ruledOut?: string;
  /** It tells what was done, not what to do. */
  isReport: boolean;
}

/** The share of words that two descriptions must have in common: `fuller` if one contains the other, else `other`. */
const LIKENESS = { fuller: 0.6, other: 0.75 };
const MOST_COMPARED = 50;

const SYNONYMS: [RegExp, string][] = [
  [/\b(?:[a-z]*lint(?:ers?|ing|ed|s)?)\b/g, "lint"],
  [/\b(?:(?:npm|pnpm|yarn|bun)(?: run)? (?=test|lint|build))/g, ""],
  [/\b(?:(?:unit )?test(?:s|ing)?(?: suite)?|pytest|jest|vitest|untested)\b/g, "test"],
  [/\b(?:type[- ]?check(?:s|er|ing)?|tsc|mypy)\b/g, "typecheck"],
  [/\b(?:fmt|formatter|prettier)\b/g, "format"],
  [/\bgit (?=commit|push|merge|rebase|stash|reset)/g, ""],
  [/\b(push\w*) -f\b/g, "$1 force"],
  [/\b(?:deployments?)\b/g, "deploy"],
  [/\b(?:master|trunk)\b/g, "main"],
  [/\b(?:prod)\b/g, "production"],
  [/\b(?:db)\b/g, "database"],
  [/\b(?:modif(?:y|ied|ying)|touch(?:ed|ing)?)\b/g, "edit"],
  [/\b(?:remov(?:e|ed|ing))\b/g, "delete"],
  [/\b(?:manually)\b/g, "hand"],
  [/\b(?:left)\b/g, "leave"],
  [/\b(?:wrote|written)\b/g, "write"],
];
const PADDING = wordsOf(`straight accidentally yet once also another time today then when while after prior ahead by
  made make making tried try code change branch command statement instead rather than all some new`);
/** Two descriptions that differ in one of these are of different mistakes, however much else they share. */
const DECISIVE = wordsOf("force hard amend lint test typecheck format build review commit push deploy merge release");
const INSTEAD = /\b(?:instead of|rather than|in place of|, not) (?:the |an? |using )?`?([\w-]+)/;
const ORDER = /^\W*(?:always |please )?(?:use|run|prefer)\b|\b(?:should|must)\b/;

function meaningOf(text: string): Meaning {
  const plain = SYNONYMS.reduce((each, [words, word]) => each.replace(words, word), text.toLowerCase());
  return {
    words: wordsOf(plain).filter((word) => !PADDING.includes(word)),
    ruledOut: INSTEAD.exec(plain)?.[1],
    isReport: !ORDER.test(plain),
  };
}

/** From 0, for descriptions of different mistakes, to 1. */
function likeness(one: Meaning, other: Meaning): number {
  const isOpposite = (one.ruledOut === other.ruledOut) !== (one.isReport === other.isReport);
  if (one.ruledOut && other.ruledOut && isOpposite) return 0;
  const shared = one.words.filter((word) => other.words.includes(word)).length;
  const share = shared / (one.words.length + other.words.length - shared);
  const isFuller = shared === Math.min(one.words.length, other.words.length);
  if (!(share >= LIKENESS[isFuller ? "fuller" : "other"])) return 0;
  return DECISIVE.some((word) => one.words.includes(word) !== other.words.includes(word)) ? 0 : share;
}

/**
 * For each text, the place of the earlier one that is most like it, if any says the same. Alike texts share one of
 * their rarest words, so only those are compared.
 */
export function closestEarlier(texts: string[]): (number | undefined)[] {
  const senses = texts.map(meaningOf);
  const uses = new Map<string, number>();
  for (const word of senses.flatMap(({ words }) => words)) uses.set(word, (uses.get(word) ?? 0) + 1);
  const holders = new Map<string, number[]>();
  return senses.map((sense, at) => {
    const shelves = sense.words
      .toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1))
      .slice(0, Math.floor(sense.words.length * (1 - LIKENESS.fuller)) + 1)
      .map((word) => cached(holders, word, () => []));
    const earlier = [...new Set(shelves.flatMap((shelf) => shelf.slice(-MOST_COMPARED)))];
    for (const shelf of shelves) shelf.push(at);
    return earlier
      .map((place) => ({ place, share: likeness(sense, senses[place] as Meaning) }))
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.share - a.share || a.place - b.place)[0]?.place;
  });
}
