import { Unreadable } from "../core/evidence/history.ts";
import type { Found } from "../core/match/regex.ts";
import { cached } from "../core/memo.ts";
import { FetchedFacts } from "./fetched-facts.ts";

const MOST_LENGTH = 2_000_000;

/** Searches code by its syntax. The parser is a native module, so it is loaded only when a pattern could match. */
export class CodeSearch {
  private readonly texts = new Map<string, FetchedFacts>();

  find(patterns: readonly string[], path: string, text: string): Found[] {
    const possible = patterns.filter((pattern) => wordsOf(pattern).every((word) => text.includes(word)));
    if (possible.length === 0) return [];
    if (text.length > MOST_LENGTH) throw new Unreadable("the file is larger than 2 MB, too large to parse");
    const search = async () => (await import("./syntax.ts")).findCode(possible, path, text);
    const found = cached(this.texts, text, () => new FetchedFacts()).get(JSON.stringify([possible, path]), search);
    if (!found) throw new Unreadable("the code parser couldn't be loaded");
    return found;
  }
}

/** The names and keywords of a pattern, without its `$VARIABLES`. A match holds them all. */
function wordsOf(pattern: string): string[] {
  return pattern.replace(/\$+[A-Z_0-9]*/g, " ").match(/[A-Za-z_]\w*/g) ?? [];
}
