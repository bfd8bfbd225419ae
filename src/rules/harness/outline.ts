import { endOf, type HarnessLine, isBlank, isRuler, linesOf } from "./lines.ts";

export interface Field {
  name: string;
  /** The name in lower case, letters only. */
  key: string;
  value: string;
  line: number;
  /** Where the value lies in the file. */
  start: number;
  end: number;
}

/** A heading, and what lies between it and the next. */
export interface Block {
  title: string;
  level: number;
  heading: HarnessLine;
  body: HarnessLine[];
  fields: Field[];
}

const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)$/;
const BULLET = /^\s*([-*+]|\d+[.)])\s/;
const BOLD_FIELD = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:\*\*|__)([^*_:]+)(?:(?:\*\*|__)\s*:|:\s*(?:\*\*|__))/;
const PLAIN_FIELD = /^\s*(?:[-*+]\s+)?(rule|enforcement|tool|scope|what it checks|frequency|auto-?fix)\s*:/i;

const indentOf = ({ text }: HarnessLine) => text.replaceAll("\t", "    ").search(/\S/);

function fieldsOf(body: HarnessLine[]): Field[] {
  const fields: Field[] = [];
  let open: { field: Field; indent: number } | undefined;
  let gap = "";
  for (const line of body) {
    if (isBlank(line)) {
      gap += "\n";
      continue;
    }
    const nested = open !== undefined && (line.fenced || indentOf(line) >= open.indent + 2);
    const [label, name] =
      (!nested && !line.fenced && (BOLD_FIELD.exec(line.text) ?? PLAIN_FIELD.exec(line.text))) || [];
    if (label && name) {
      const value = line.text.slice(label.length).trim();
      const key = name.toLowerCase().replace(/[^a-z]/g, "");
      const end = endOf(line);
      const field = { name: name.trim(), key, value, line: line.number, start: end - value.length, end };
      fields.push(field);
      open = { field, indent: indentOf(line) };
    } else if (open && (nested || !(gap || BULLET.test(line.text) || isRuler(line)))) {
      open.field.value += open.field.value ? `${gap}\n${line.text.trimEnd()}` : line.text.trim();
      open.field.end = endOf(line);
    } else open = undefined;
    gap = "";
  }
  return fields;
}

export function outlineOf(text: string): { blocks: Block[]; unclosed?: number } {
  const { lines, unclosed } = linesOf(text);
  const blocks: Omit<Block, "fields">[] = [];
  for (const line of lines) {
    const [, marks, title = ""] = (!line.fenced && HEADING.exec(line.text)) || [];
    if (marks) blocks.push({ title: title.trim().replace(/\s#+$/, ""), level: marks.length, heading: line, body: [] });
    else blocks.at(-1)?.body.push(line);
  }
  return { blocks: blocks.map((block) => ({ ...block, fields: fieldsOf(block.body) })), unclosed };
}

export function fieldOf({ fields }: Block, key: string): Field | undefined {
  return fields.find((field) => field.key === key);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
