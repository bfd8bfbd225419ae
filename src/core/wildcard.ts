import { memo } from "./memo.ts";

const TOKENS = /\\(.)|\*+|\?|\[(!?)([^\]]{1,200})\]|\{([^{}]*,[^{}]*)\}|[^\w\s]/gs;

function toSource(glob: string): string {
  return glob.replace(TOKENS, (token, escaped?: string, not?: string, set?: string, choices?: string) => {
    if (escaped) return /\w/.test(escaped) ? `\\\\${escaped}` : `\\${escaped}`;
    if (set) return `[${not ? "^" : ""}${set.replaceAll("\\", "\\\\")}]`;
    if (choices) return `(?:${choices.split(",").map(toSource).join("|")})`;
    return token[0] === "*" ? ".*" : token === "?" ? "." : `\\${token}`;
  });
}

export function hasWildcard(text: string): boolean {
  return /[*?[{\\]/.test(text);
}

/** A glob over plain text, such as a word, a branch or a tool's name. Unlike in a path, `*` also matches `/`. */
export function wildcard(glob: string): (text: string) => boolean {
  if (!hasWildcard(glob)) return (text) => text === glob;
  try {
    const regex = new RegExp(`^${toSource(glob)}$`, "s");
    return (text) => regex.test(text);
  } catch {
    // A range that is out of order, such as [z-a]: shells take it literally.
    return (text) => text === glob;
  }
}

export function anyWildcard(globs: readonly string[]): (text: string) => boolean {
  const tests = globs.map(wildcard);
  return (text) => tests.some((test) => test(text));
}

/** For a rule's own list, which is compiled once. */
export const wildcards = memo(anyWildcard);
