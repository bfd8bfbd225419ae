import { RE2JS } from "re2js";
import { nativeSearch, type Search } from "../core/match/regex.ts";
import { memo } from "../core/memo.ts";

const FLAGS = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL };

/** Undefined for a regex that needs backtracking, such as one with a lookahead. */
const linear = memo((regex: RegExp) => {
  const flags = Object.entries(FLAGS).reduce(
    (all, [letter, flag]) => (regex.flags.includes(letter) ? all | flag : all),
    0,
  );
  try {
    return RE2JS.compile(RE2JS.translateRegExp(regex.source), flags);
  } catch {
    return undefined;
  }
});

/** Slower than V8 on ordinary input, but it never runs away. */
export const linearSearch: Search = function* (regex, text) {
  const matcher = linear(regex)?.matcher(text);
  if (!matcher) return yield* nativeSearch(regex, text);
  while (matcher.find()) yield { index: matcher.start(), text: matcher.group() ?? "" };
};
