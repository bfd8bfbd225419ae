export interface HarnessLine {
  /** With spaces in place of its comments, so that columns are those of the file. */
  text: string;
  number: number;
  /** Its offset in the file. */
  start: number;
  /** It is part of a fenced code block. */
  fenced: boolean;
}

/** A fenced block, an escape, a code span within one paragraph or list item, or the start of a comment. */
const OUTSIDE =
  /^[ \t]*(?<fence>(?<mark>`{3,}(?=[^`\r\n]*$)|~{3,})[\s\S]*?^[ \t]*\k<mark>[`~]*[ \t]*$)|\\.|(?<!`)(?<ticks>`+)(?!`)(?:(?!\n[ \t]*(?:\r?\n|[-*+] |#|<!--))[\s\S])*?(?<!`)\k<ticks>(?!`)|(?<!\S)(?<comment><!--)/gm;
const BLOCK_END = /\n[ \t]*(\r?\n|[-*+] |#)/;

/** The original's template quotes `-->` inside a comment, so a marker in backticks ends nothing. */
function commentEnd(text: string, from: number): number | undefined {
  const inside = /`[^`\r\n]*`|-->/g;
  inside.lastIndex = from;
  for (const { 0: found, index } of text.matchAll(inside)) if (found === "-->") return index + 3;
  return undefined;
}

function scan(text: string): { visible: string; fences: [number, number][]; unclosed?: number } {
  const fences: [number, number][] = [];
  const outside = new RegExp(OUTSIDE);
  let visible = "";
  let unclosed: number | undefined;
  for (let match = outside.exec(text); match; match = outside.exec(text)) {
    const { index, groups } = match;
    if (groups?.fence) fences.push([index, outside.lastIndex]);
    if (!groups?.comment) continue;
    const startsLine = text.slice(text.lastIndexOf("\n", index) + 1, index).trim() === "";
    const end = commentEnd(text, index + 2);
    if (!startsLine && (end === undefined || BLOCK_END.test(text.slice(index, end)))) continue;
    if (end === undefined) unclosed = index;
    outside.lastIndex = end ?? text.length;
    visible += text.slice(visible.length, index) + text.slice(index, end).replace(/[^\r\n]/g, " ");
  }
  return { visible: visible + text.slice(visible.length), fences, unclosed };
}

/** A Markdown file's lines without their comments, and the line of a comment that is never closed. */
export function linesOf(text: string): { lines: HarnessLine[]; unclosed?: number } {
  const { visible, fences, unclosed } = scan(
    text
      .replace(/^\ufeff|[\u00a0\u202f]/g, " ")
      .replace(/\r(?!\n)/g, "\n")
      .replace(/^([ \t]*)\u2022(?=[ \t])/gm, "$1-"),
  );
  let [next, fence] = [0, 0];
  const lines = visible.split("\n").map((raw, index): HarnessLine => {
    const start = next;
    next += raw.length + 1;
    while (start >= (fences[fence]?.[1] ?? Number.POSITIVE_INFINITY)) fence++;
    const fenced = start >= (fences[fence]?.[0] ?? Number.POSITIVE_INFINITY);
    return { text: raw.replace(/\r$/, ""), number: index + 1, start, fenced };
  });
  return {
    lines,
    unclosed: unclosed === undefined ? undefined : lines.findLast(({ start }) => start <= unclosed)?.number,
  };
}

/** The offset just past the line's last visible character. */
export function endOf({ start, text }: HarnessLine): number {
  return start + text.trimEnd().length;
}

export function isBlank({ text }: HarnessLine): boolean {
  return text.trim() === "";
}

export function isRuler({ text, fenced }: HarnessLine): boolean {
  return !fenced && /^ {0,3}([-*_] *){3,}$/.test(text);
}
