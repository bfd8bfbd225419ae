import type { UndoOptions } from "../types.ts";

export type UndoRequest = UndoOptions & { id?: string };

/** The arguments of `undo`. Undefined if any word isn't one. */
export function parseUndo(words: string[]): UndoRequest | undefined {
  const request: UndoRequest = {};
  const rest = words.flatMap((word) => /^(--file)=(.*)/s.exec(word)?.slice(1) ?? word);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--force") request.force = true;
    else if (word === "--dry-run") request.dryRun = true;
    else if (word === "--file" && rest.length > 0) request.files = [...(request.files ?? []), ...rest.splice(0, 1)];
    else if (request.id === undefined && /^[\da-f]{4,}$/i.test(word)) request.id = word;
    else if (!["--json", "--yes", "-y"].includes(word)) return undefined;
  }
  return request;
}

/**
 * What a prompt that starts with `ce undo` asks for, or "unclear", as for "ce undo doesn't work". Only its very start
 * counts, so that quoted or pasted text can't undo anything.
 */
export function undoInPrompt(prompt: string): UndoRequest | "unclear" | undefined {
  const line = /^[ \t]*\/?ce[ \t]+undo(?![\w-])(.*)/i.exec(prompt)?.[1];
  if (line === undefined) return undefined;
  const typed = [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  const words: string[] = [];
  for (const word of typed) {
    if (/^(and|then)$/i.test(word)) break;
    const isLast = /[,.;!]$/.test(word) && !(words.at(-1) === "--file" && word.endsWith("."));
    // Phones and editors turn two hyphens into a dash.
    const plain = (isLast ? word.replace(/[,.;!]+$/, "") : word).replace(/^[\u2013\u2014]/, "--");
    if (!/^(|please|it|that|this|now)$/i.test(plain)) words.push(plain);
    if (isLast) break;
  }
  return parseUndo(words) ?? "unclear";
}
