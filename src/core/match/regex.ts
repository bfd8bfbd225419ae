import { memo } from "../memo.ts";

export interface Found {
  index: number;
  text: string;
}

/** Finds a regex's matches. The engine swaps in a linear-time one when the native one runs away. */
export type Search = (regex: RegExp, text: string) => Iterable<Found>;

export const nativeSearch: Search = function* (regex, text) {
  // Most texts have no match, and `matchAll` starts by copying the regex.
  if (text.search(regex) < 0) return;
  for (const match of text.matchAll(regex)) yield { index: match.index, text: match[0] };
};

/** JavaScript's syntax, plus leading inline flags such as `(?i)`. Throws a SyntaxError. */
export function compileRegex(source: string, flags = ""): RegExp {
  const [prefix = "", inline = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const unicode = /\\[pP]\{|\\u\{/.test(source) ? "u" : "";
  return new RegExp(source.slice(prefix.length), [...new Set(`g${flags}${inline}${unicode}`)].join(""));
}

/** A regex's source that matches just this text. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A rule's regexes, compiled once: for a whole text, and with `^` and `$` at each line. */
export const wholeRegexes = memo((sources: readonly string[]) => sources.map((source) => compileRegex(source)));
export const lineRegexes = memo((sources: readonly string[]) => sources.map((source) => compileRegex(source, "m")));
