import { type Found, lineRegexes, type Search } from "../../core/match/regex.ts";
import type { Hunk } from "../../facts/git/diff-format.ts";

let last: { hunks: Hunk[]; text: string } | undefined;

/** All rules search one file before the next, so only the last file's text is kept. */
export function joined(hunks: Hunk[]): string {
  if (last?.hunks !== hunks) last = { hunks, text: hunks.map(({ text }) => text).join("\n") };
  return last.text;
}

export function lastLineOf({ line, text }: Hunk): number {
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** Without the lines that `other` has too, however they are indented. `other` may be huge, so it is never split. */
export function linesNotIn(other: string, lines: Hunk[]): Hunk[] {
  const unseen = new Set(lines.map(({ text }) => text.trim()));
  for (let [from, to] = [0, 0]; from <= other.length && unseen.size > 0; from = to) {
    to = other.indexOf("\n", from) + 1 || other.length + 1;
    unseen.delete(other.slice(from, to).trim());
  }
  return lines.filter(({ text }) => unseen.has(text.trim()));
}

/** The whole lines that hold each match, once each. The matches must be in order. */
export function linesHolding(matches: Iterable<Found>, { line, text }: Hunk): Hunk[] {
  const lineEnd = (from: number) => text.indexOf("\n", from) + 1 || text.length + 1;
  const found: Hunk[] = [];
  let start = 0;
  let next = lineEnd(start);
  for (const match of matches) {
    for (; next <= match.index; line++) [start, next] = [next, lineEnd(next)];
    if (found.at(-1)?.line === line) continue;
    found.push({ line, text: text.slice(start, lineEnd(match.index + Math.max(match.text.length - 1, 0)) - 1) });
  }
  return found;
}

/** Most files hold no match at all, and one search of all their hunks together shows that. */
export function linesMatching(sources: string[], hunks: Hunk[], search: Search): Hunk[] {
  if (hunks.length === 0) return [];
  return lineRegexes(sources).flatMap((regex) => {
    const [any] = search(regex, joined(hunks));
    return any ? hunks.flatMap((hunk) => linesHolding(search(regex, hunk.text), hunk)) : [];
  });
}
