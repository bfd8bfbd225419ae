import type { RunEffect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { matchesRun } from "../match/run-match.ts";
import { splitPattern } from "../match/run-pattern.ts";
import { wildcardSource } from "../match/wildcard.ts";
import { memoText } from "../memo.ts";
import { resolvePath, within } from "../paths.ts";
import { fillPattern } from "./fill.ts";
import { combinations, distinct, namesIn, type Parts, partReader } from "./names.ts";

/** More arguments than this aren't tried as the value of one part. */
const MOST_VALUES = 100;

const plainPath = (text: string) => text.replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
const readerOf = memoText((word) => partReader(plainPath(word), (marked) => `^${wildcardSource(marked)}$`));

/** The values that one word of a pattern, or one folder, takes from these texts. */
export function valuesIn(word: string, texts: string[]): Parts[] {
  return distinct(texts.map((text) => readerOf(word)(plainPath(text))).filter((each) => each !== undefined)).slice(
    0,
    MOST_VALUES,
  );
}

const withInner = (run: RunEffect): RunEffect[] => [run, ...run.inner.flatMap(withInner)];

function candidates(word: string, previous: string | undefined, run: RunEffect, context: MatchContext): Parts[] {
  const runs = withInner(run);
  const options = runs.flatMap(({ forms }) => forms.flatMap((form) => form.options));
  const [, name = previous, value = word] = /^(-[\w-]+)=(.*)/s.exec(word) ?? [];
  const values = options.flatMap((option) => (name && option.names.includes(name) ? (option.value ?? []) : []));
  const ofOption = valuesIn(value, values);
  if (ofOption.length > 0) return ofOption;
  const texts = runs.flatMap(({ args, env, path, cwd }) => {
    const root = cwd && context.area.rootOf(cwd);
    const typed = [...args, ...(path ? [path] : [])].filter((text) => text[0] !== "-" || word[0] === "-");
    // A word that is a path may be typed from another folder.
    const paths =
      root && cwd && word.includes("/") ? typed.flatMap((text) => within(root, resolvePath(cwd, text)) ?? []) : [];
    return [...typed, ...paths, ...(word.includes("=") ? Object.entries(env).map((pair) => pair.join("=")) : [])];
  });
  return valuesIn(word, texts);
}

/** Each set of values with which the run matches the pattern: two for `cargo test -p a -p b`. */
export function partsOfRun(pattern: string, run: RunEffect, context: MatchContext): Parts[] {
  if (!matchesRun([pattern], run, context)) return [];
  const words = splitPattern(pattern).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  const lists = words.flatMap((word, index) =>
    namesIn([word]).length > 0
      ? [word.split("|").flatMap((each) => candidates(each, words[index - 1], run, context))]
      : [],
  );
  return combinations(lists).filter((parts) => matchesRun([fillPattern(pattern, parts)], run, context));
}

/**
 * The pattern, and those for the other values that the same run covers. A part that stands alone, with no option or
 * folder before it, takes one value only, since a second word there may be a filter.
 */
export function withOtherValues(pattern: string, run: RunEffect, context: MatchContext): string[] {
  const repeatable = context.required.filter(
    (each) => each.includes("<") && !/(^|\s)([^-\s]\S*|--) <[^>]*>(\s|$)/.test(each),
  );
  const lists = repeatable.map((each) => partsOfRun(each, run, context).map((parts) => fillPattern(each, parts)));
  return lists.find((list) => list.includes(pattern)) ?? [pattern];
}
