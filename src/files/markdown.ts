import { Lexer } from "marked";

export interface Sections {
  /** The YAML between the `---` lines, and the number of lines above it. */
  front?: { text: string; lines: number; linesAbove: number };
  heading?: string;
  /** The first paragraph or list below the heading. */
  paragraph?: string;
  /** A `when` below the front matter, or in a block of code. */
  unread?: { line: number; isCode: boolean };
  fault?: { line: number; message: string };
}

const FENCE = /^---+\s*$/;
const RULE_KEY = /^\s*(when|unless|require|severity|response)\s*:(\s*$|\s*[{[]|\s+\w+\s*$)/i;

const CONDITION =
  /^[ \t]*when[ \t]*[:=][\s[{-]{0,40}(run|write|create|edit|delete|read|call|text|code|prompt|pattern|finish)\s*[:=]/im;

/** Front matter may follow blank lines, a comment or a title; after those, it must look like YAML, not a ruler. */
function opening(lines: string[]): number {
  const index = lines.findIndex((line) => !/^\s*$|^#{1,6}\s|^<!--.*-->\s*$/.test(line));
  if (!FENCE.test(lines[index] ?? "")) return -1;
  const titled = lines.slice(0, index).some((line) => line[0] === "#");
  const first = lines.slice(index + 1).find((line) => !/^\s*(#|$)/.test(line));
  return !titled || /^\w+\s*:/.test(first ?? "") ? index : -1;
}

/** Splits a Markdown file into its front matter, its first heading and the paragraph below that. */
export function sectionsOf(text: string): Sections {
  const lines = text.replace(/^(#+)\u00a0/gm, "$1 ").split(/\r\n?|\n/);
  const start = opening(lines);
  const end =
    start < 0 ? -1 : lines.findIndex((line, index) => index > start && (FENCE.test(line) || /^\.\.\.\s*$/.test(line)));
  if (start >= 0 && end < 0)
    return { fault: { line: start + 1, message: "the front matter is never closed. End it with a line of ---." } };
  const body = lines.map((line, index) => (index >= start && index <= end ? "" : line));
  const tokens = new Lexer().blockTokens(body.join("\n"), []);
  // Rule keys outside front matter would otherwise load as prose, and enforce nothing.
  const stray =
    start < 0 && tokens.find(({ type, raw }) => type !== "code" && raw.split("\n").some((line) => RULE_KEY.test(line)));
  if (stray) {
    const line = body.findIndex((each) => RULE_KEY.test(each)) + 1;
    return {
      fault: { line, message: "rule keys belong in front matter: between two lines of --- at the top of the file." },
    };
  }
  const at = tokens.findIndex(({ type }) => type === "heading");
  const heading = tokens[at];
  const next = tokens.slice(at + 1).find(({ type }) => !["space", "html", "hr"].includes(type));
  const holder = tokens.find(({ raw }) => CONDITION.test(raw));
  const rest = body.join("\n");
  return {
    unread: holder && {
      line: rest.slice(0, rest.search(CONDITION)).split("\n").length,
      isCode: holder.type === "code",
    },
    front:
      start < 0
        ? undefined
        : { text: lines.slice(start + 1, end).join("\n"), lines: end - start - 1, linesAbove: start + 1 },
    heading: heading?.type === "heading" ? heading.text.trim() : undefined,
    paragraph:
      next && next.type !== "heading" ? next.raw.trim().replace(/\n(?!\s*([-*+]|\d+\.)\s)\s*/g, " ") : undefined,
  };
}
