import type { FileEffect } from "../effect.ts";
import { findCode } from "../syntax/find.ts";
import type { CodePattern } from "../syntax/rule.ts";
import type { MatchContext } from "./context.ts";
import { lineAround } from "./pattern-match.ts";
import { excuser, type LineScope, type Versions, wholeVersions } from "./text-match.ts";

const withoutSpace = (code: string) => code.replace(/\s+/g, "");

/**
 * A line of code that the later version adds and that a syntax rule matches. Code that was there before doesn't count,
 * even if it was reformatted or its arguments changed.
 */
export function addedCodeIn(
  patterns: readonly CodePattern[],
  path: string,
  versions: Versions,
  scope: LineScope,
  context: MatchContext,
): string | undefined {
  const matchesIn = (text: string) => {
    const isExcused = excuser("text", scope, path, text, context);
    return findCode(patterns, scope.when, path, text, context).filter(
      (found) => !isExcused(found, () => lineAround(text, found.index)),
    );
  };
  const now = matchesIn(versions.after);
  if (now.length === 0) return undefined;
  const then = matchesIn(versions.before);
  if (now.length <= then.length) return undefined;
  const old = new Set(then.map(({ text }) => withoutSpace(text)));
  const added = now.find(({ text }) => !old.has(withoutSpace(text))) ?? now.at(-1);
  return added && lineAround(versions.after, added.index);
}

export function addedCode(
  patterns: readonly CodePattern[],
  effect: FileEffect,
  scope: LineScope,
  context: MatchContext,
): string | undefined {
  return addedCodeIn(patterns, effect.path, wholeVersions(effect, context.facts), scope, context);
}
