import { memo } from "../memo.ts";

const TOKENS = /\\(.)|\*+|\?|\[(!?)([^\]]{1,200})\]|\{([^{}]*,[^{}]*)\}|[^\w\s]/gs;

/** No path is this long, and a longer regex may be too large to compile. */
const LONGEST = 4096;

export function wildcardSource(glob: string): string {
  return glob.replace(TOKENS, (token, escaped?: string, not?: string, set?: string, choices?: string) => {
    if (escaped) return /\w/.test(escaped) ? `\\\\${escaped}` : `\\${escaped}`;
    if (set) return `[${not ? "^" : ""}${set.replaceAll("\\", "\\\\")}]`;
    if (choices) return `(?:${choices.split(",").map(wildcardSource).join("|")})`;
    return token[0] === "*" ? ".*" : token === "?" ? "." : `\\${token}`;
  });
}

/** Each part between two stars keeps its first match. With backtracking, many stars would take exponential time. */
function withoutBacktracking(source: string): string {
  const stretches: string[][] = [[]];
  for (const [token] of source.matchAll(/\\.|\[\^?[^\]]*\]|\.\*|./gs)) {
    if (token === "(") return source;
    if (token === ".*") stretches.push([]);
    else stretches.at(-1)?.push(token);
  }
  const [first, ...rest] = stretches.map((tokens) => tokens.join(""));
  return (
    first + rest.map((text, at) => (at < rest.length - 1 ? `(?=(.*?${text}))(?:\\${at + 1})` : `.*${text}`)).join("")
  );
}

export function hasWildcard(text: string): boolean {
  return /[*?[{\\]/.test(text);
}

/** A glob over plain text, such as a word, a branch or a tool's name. Unlike in a path, `*` also matches `/`. */
export function wildcard(glob: string): (text: string) => boolean {
  if (!hasWildcard(glob) || glob.length > LONGEST) return (text) => text === glob;
  try {
    const source = wildcardSource(glob);
    const regex = new RegExp(`^${glob.split("*", 5).length > 4 ? withoutBacktracking(source) : source}$`, "s");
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
