import type { MatchContext } from "../match/context.ts";
import type { Found } from "../match/regex.ts";
import type { Condition } from "../rule/constraint.ts";
import { extensionOf, namedExtensions } from "./languages.ts";
import type { CodePattern } from "./rule.ts";

/** Where syntax rules match a text of the file at `path`, which the condition `when` has picked. */
export function findCode(
  patterns: readonly CodePattern[],
  when: Condition,
  path: string,
  text: string,
  { checks }: Pick<MatchContext, "checks">,
): Found[] {
  return checks.code(patterns, path, text, namedExtensions(when).flat().includes(extensionOf(path)));
}

/** A test for whether a match lies inside one of the nodes. */
export function coveredBy(nodes: Found[]): (match: Found) => boolean {
  const sorted = nodes.toSorted((a, b) => a.index - b.index);
  let furthest = 0;
  const ends = sorted.map(({ index, text }) => (furthest = Math.max(furthest, index + text.length)));
  return ({ index, text }) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] as Found).index <= index) low = middle + 1;
      else high = middle;
    }
    return (ends[low - 1] ?? -1) >= index + text.length;
  };
}
