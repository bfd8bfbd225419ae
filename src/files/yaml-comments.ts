import { Parser } from "yaml";

export interface Comment {
  offset: number;
  /** With its `#`. */
  source: string;
}

/** The comments in YAML text, in order. A `#` inside a value isn't one. */
export function commentsIn(text: string): Comment[] {
  const comments: Comment[] = [];
  const tokens: unknown[] = [...new Parser().parse(text)];
  for (const token of tokens) {
    if (typeof token !== "object" || token === null) continue;
    if ("type" in token && token.type === "comment") comments.push(token as unknown as Comment);
    else for (const inner of Object.values(token)) tokens.push(inner);
  }
  return comments.sort((a, b) => a.offset - b.offset);
}

/** The edited text, with any comment that the edit removed put back at the top. */
export function keepComments(before: string, after: string): string {
  const kept = new Set(commentsIn(after).map(({ source }) => source.trim()));
  const lost = commentsIn(before).filter(({ source }) => !kept.has(source.trim()));
  const newline = after.includes("\r\n") ? "\r\n" : "\n";
  return after.replace(/^\ufeff?/, (mark) => mark + lost.map(({ source }) => source.trim() + newline).join(""));
}
