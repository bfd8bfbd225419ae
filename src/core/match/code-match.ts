import type { FileEffect } from "../effect.ts";
import type { MatchContext } from "./context.ts";
import { lineAround } from "./pattern-match.ts";
import { versionsIn } from "./text-match.ts";

const withoutSpace = (code: string) => code.replace(/\s+/g, "");

/**
 * A line of code that a write adds and that an ast-grep pattern matches. Code that was there before doesn't count,
 * even if it was reformatted or its arguments changed.
 */
export function addedCode(
  patterns: readonly string[],
  effect: FileEffect,
  excused: (line: string) => boolean,
  context: MatchContext,
): string | undefined {
  const { before, after } = versionsIn(context.facts)(effect);
  const matchesIn = (text: string) =>
    context.checks
      .code(patterns, effect.path, text)
      .map((found) => ({ code: withoutSpace(found.text), line: lineAround(text, found.index) }))
      .filter(({ line }) => !excused(line));
  const now = matchesIn(after);
  if (now.length === 0) return undefined;
  const then = matchesIn(before);
  const old = new Set(then.map(({ code }) => code));
  return now.length > then.length ? (now.find(({ code }) => !old.has(code)) ?? now.at(-1))?.line : undefined;
}
