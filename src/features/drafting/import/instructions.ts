import { Lexer, type Token, type Tokens } from "marked";
import { InputError } from "../../../core/errors.ts";

/** A part of an instruction file: a sentence or list item, or a block that is never read as one. */
export interface Passage {
  line: number;
  text: string;
  /** The headings and lead-ins above it, the nearest last. */
  leads: string[];
  /** What it is, if it isn't prose. */
  block?: string;
}

const MOST_DEPTH = 20;
/** After a blank line or a comment, only a key that we know tells front matter from a ruler. */
const FRONT_MATTER =
  /^\s*---[ \t]*\n(?=[\w-]+\s*:|(?:[ \t]*(?:#[^\n]*)?\n)*[ \t]*(?:name|description|globs|applyTo|paths):)(.*?)\n[ \t]*---[ \t]*(?:\n|$)/s;
const BLOCKS: Record<string, string> = { code: "a code block", table: "a table", html: "a comment or HTML" };
/** A line that introduces a list, or stands for a heading. */
const LEAD_IN = /:[\s*_]*$|^\W*\*\*[^*.]{1,60}\*\*\W*$/;
const BAN = /^\W*(never|do not|don.?ts?|avoid|forbidden|ask first)\W*$/i;
/** A word processor's bullet, or a dash with no space before the sentence. */
const LOOSE_BULLET =
  /^([ \t]*)(?:[\u2022\u25e6\u25aa\u25cf\u2023][ \t]*|-(?=[A-Z][a-z]+\b|(?:never|always|use|avoid|do|don.t) ))/gm;
const linesIn = (text: string) => text.split("\n").length - 1;

/** Splits a text at its front matter, whose lines are left blank in the body. */
export function frontMatterOf(written: string): { front: string; body: string } {
  const text = written.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const [whole = "", front = ""] = FRONT_MATTER.exec(text) ?? [];
  return { front, body: "\n".repeat(linesIn(whole)) + text.slice(whole.length) };
}

/** The files that a Cursor, Copilot or Claude rule is limited to. Cursor's `globs: *.ts` isn't valid YAML. */
function globsIn(front: string): string[] | undefined {
  const list =
    /^[ \t]*(?:globs|applyTo|paths)\s*:(.*(?:\n[ \t]*(?:- .*|$))*)/im.exec(front.replace(/(^|[ \t])#.*/gm, ""))?.[1] ??
    "";
  const globs = list.replace(/^[ \t]*- /gm, "").match(/(?:\{[^{}]*\}|[^\s,"'[\]])+/g) ?? [];
  return globs.length === 0 ||
    /^[ \t]*alwaysApply\s*:\s*true/im.test(front) ||
    globs.some((glob) => /^[*/]+$/.test(glob))
    ? undefined
    : globs;
}

/** Some files have one instruction a line; in others, a sentence is wrapped over several. */
function sentencesOf(text: string, line: number): { line: number; text: string }[] {
  const parts: { line: number; text: string }[] = [];
  let previous = "";
  for (const [index, raw] of text.trimEnd().split("\n").entries()) {
    const own = raw.trim();
    const last = parts.at(-1);
    const hasEnded =
      /[.!:?][*_)"]*$/.test(previous) ||
      (!/[,;]$|\b(the|an?|and|or|to|in|of|with|not|before|after|than|use|run|do|must|should|never|is|are|be|for|from)$/i.test(
        previous,
      ) &&
        /^\W*[A-Z]/.test(own) &&
        own[0] !== "`");
    if (last && !(hasEnded && !/^[a-z(]|^(Except|Unless|But|It|This|The only|They|These)\b/.test(own)))
      last.text += ` ${own}`;
    else parts.push({ line: line + index, text: own });
    previous = own;
  }
  return parts;
}

class Outline {
  readonly passages: Passage[] = [];
  private readonly headings: { depth: number; text: string }[] = [];

  walk(tokens: Token[], start: number, above: string[]): void {
    let line = start;
    let leadIn: string[] = [];
    let previous = "";
    for (const token of tokens) {
      const leads = [...above, ...leadIn];
      // A "Never" heading applies to its list, and not to the prose that follows.
      if (
        token.type === "paragraph" &&
        previous === "list" &&
        above.length === 0 &&
        BAN.test(this.headings.at(-1)?.text ?? "")
      )
        this.headings.pop();
      if (token.type !== "space") previous = token.type;
      if (token.type !== "space") leadIn = this.take(token, line, above, leads);
      line += linesIn(token.raw);
    }
  }

  /** Returns the headings and lead-ins that apply to the next token. */
  private take(token: Token, line: number, above: string[], leads: string[]): string[] {
    const add = (text: string, at: number, more: string[], block?: string) =>
      this.passages.push({ line: at, text, leads: [...this.headings.map((each) => each.text), ...more], block });
    if (token.type === "heading") {
      const deeper = this.headings.findIndex(({ depth }) => depth >= token.depth);
      this.headings.splice(deeper < 0 ? this.headings.length : deeper, Number.POSITIVE_INFINITY, {
        depth: token.depth,
        text: token.text,
      });
      // "### Never commit secrets" is an instruction itself.
      if (/^\W*(never|do not|don.t|always|no|use) +\S+ +\S/i.test(token.text)) add(token.text, line, []);
    } else if (above.length > MOST_DEPTH) add(token.raw.trim().split("\n", 1)[0] ?? "", line, [], "nested too deeply");
    else if (token.type === "list") {
      let at = line;
      for (const item of (token as Tokens.List).items) {
        this.walk(item.tokens, at, leads);
        at += linesIn(item.raw);
      }
    } else if (token.type === "blockquote") this.walk(token.tokens ?? [], line, leads);
    else if (
      token.type === "paragraph" ||
      token.type === "text" ||
      (token.type === "html" && /^\s*<[\w-]+>\s*\n/.test(token.raw))
    ) {
      // Tags such as <important> wrap instructions; a line of a table without a header is still a table.
      const text =
        token.type === "html"
          ? token.raw.replace(/^\s*<\/?[\w-]+>\s*?$|^\s*[-*] /gm, (each) => each.replace(/[^\n]/g, ""))
          : token.text;
      let lead = leads.slice(above.length).filter((each) => !each.endsWith(":"));
      for (const part of sentencesOf(text, line).filter((each) => each.text)) {
        add(part.text, part.line, [...above, ...lead], part.text[0] === "|" ? BLOCKS.table : undefined);
        if (LEAD_IN.test(part.text)) lead = [part.text];
      }
      const last = this.passages.at(-1);
      return last && last.line >= line && (LEAD_IN.test(last.text) || token.type === "text") ? [last.text] : [];
    } else if (BLOCKS[token.type]) add(token.raw.trim().split("\n", 1)[0] ?? "", line, [], BLOCKS[token.type]);
    else if (token.type === "checkbox") return leads.slice(above.length);
    return [];
  }
}

/** The passages of a CLAUDE.md, or of any file of instructions in Markdown or plain text. */
export function parseInstructions(text: string): { passages: Passage[]; globs?: string[] } {
  const { front, body } = frontMatterOf(text);
  const outline = new Outline();
  try {
    outline.walk(new Lexer().blockTokens(body.replace(LOOSE_BULLET, "$1- "), []), 1, []);
  } catch (error) {
    throw error instanceof RangeError ? new InputError("its lists or quotes are nested too deeply") : error;
  }
  return { passages: outline.passages, globs: globsIn(front) };
}
