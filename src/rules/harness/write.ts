import { documentOf, type HarnessEntry, type Section } from "./document.ts";
import { endOf, type HarnessLine, isBlank, isRuler } from "./lines.ts";
import { type Block, fieldOf } from "./outline.ts";

/** Field name → value, each on one line. */
export type HarnessFields = Record<string, string>;

const newlineOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? "\n";
const bullets = (fields: HarnessFields) => Object.entries(fields).map(([name, value]) => `- **${name}**: ${value}`);
const splice = (text: string, start: number, end: number, middle: string) =>
  text.slice(0, start) + middle + text.slice(end);

function lastLine({ heading, body }: Block): HarnessLine {
  return body.findLast((line) => !isBlank(line) && !isRuler(line)) ?? heading;
}

/** Past a comment that ends the line, unless that comment goes on. */
function insertAfter(text: string, line: HarnessLine, lines: string[]): string {
  const end = line.start + line.text.length;
  const at = /<!--(?!.*-->)/.test(text.slice(endOf(line), end)) ? endOf(line) : end;
  return splice(text, at, at, ["", ...lines].join(newlineOf(text)));
}

function append(text: string, lines: string[]): string {
  const newline = newlineOf(text);
  const gap = text.trim() === "" ? [] : /[\r\n]$/.test(text) ? [""] : ["", ""];
  return text + [...gap, ...lines, ""].join(newline);
}

function sectionNamed(sections: Section[], name: Section["name"]): Section | undefined {
  return sections.find((section) => section.name === name);
}

export function emptyHarness(project: string): string {
  return `# Harness \u2014 ${project}\n\n## Constraints\n`;
}

/** Adds a constraint after the last one, at the same heading level. */
export function addConstraint(text: string, title: string, fields: HarnessFields): string {
  const { sections, entries } = documentOf(text);
  const last = entries.findLast(({ section }) => section === "constraints");
  const home = sections.find(({ blocks }) => blocks.some(({ heading }) => heading === last?.heading));
  const section = home ?? sectionNamed(sections, "constraints");
  const lines = [`${"#".repeat(last?.level ?? 3)} ${title}`, "", ...bullets(fields)];
  const anchor = section?.blocks.at(-1);
  return anchor ? insertAfter(text, lastLine(anchor), ["", ...lines]) : append(text, ["## Constraints", "", ...lines]);
}

function setField(text: string, entry: HarnessEntry, name: string, value: string): string {
  const field = fieldOf(entry, name.toLowerCase());
  if (field) return splice(text, field.start, field.end, /\s/.test(text[field.start - 1] ?? "") ? value : ` ${value}`);
  const end = entry.fields.at(-1)?.end;
  const line = entry.body.find((each) => endOf(each) === end);
  return insertAfter(text, line ?? lastLine(entry), [...(line ? [] : [""]), ...bullets({ [name]: value })]);
}

/** Replaces the values of a rule's fields, and adds those that it lacks. */
export function setFields(text: string, id: string, fields: HarnessFields): string {
  return Object.entries(fields).reduce((current, [name, value]) => {
    const entry = documentOf(current).entries.find((each) => each.id === id);
    return entry ? setField(current, entry, name, value) : current;
  }, text);
}

/** One line of the Status block, with the lines that its bracketed remark runs on to. */
function statusField(block: Block, name: string): { start: number; end: number; value: string } | undefined {
  const label = new RegExp(`^\\s*(?:[-*] )?\\**${name}\\**:\\**`, "i");
  const at = block.body.findIndex(({ text }) => label.test(text));
  const first = block.body[at];
  if (!first) return undefined;
  const value = first.text.replace(label, "");
  let [depth, last] = [0, first];
  for (const line of block.body.slice(at)) {
    if (isBlank(line) || (line !== first && /^[A-Z][\w ]+: /.test(line.text))) break;
    depth += line.text.split("(").length - line.text.split(")").length;
    if (depth > 0) continue;
    last = line;
    break;
  }
  return { start: first.start + first.text.length - value.length, end: endOf(last), value: value.trim() };
}

const statusBlock = (text: string) => sectionNamed(documentOf(text).sections, "status")?.blocks[0];

export function statusValue(text: string, name: string): string | undefined {
  const block = statusBlock(text);
  return block && statusField(block, name)?.value;
}

/** Sets lines of the Status block, and leaves its other lines alone. */
export function setStatus(text: string, fields: HarnessFields): string {
  return Object.entries(fields).reduce((current, [name, value]) => {
    const block = statusBlock(current);
    if (!block) return append(current, ["## Status", "", `${name}: ${value}`]);
    const field = statusField(block, name);
    if (field) return splice(current, field.start, field.end, ` ${value}`);
    const line = lastLine(block);
    return insertAfter(current, line, [...(line === block.heading ? [""] : []), `${name}: ${value}`]);
  }, text);
}
