import { isMap, isNode, isScalar, isSeq, parseDocument, type Range, type Scalar } from "yaml";
import { InputError } from "../core/errors.ts";
import { sectionsOf } from "./markdown.ts";
import { commentsIn, keepComments } from "./yaml-comments.ts";

/** Sets a value in YAML text, and leaves every other byte as it is: comments, quoting and line endings. */
export function setYamlValue(
  text: string,
  [key = "", ...below]: string[],
  value: string | number,
  file: string,
): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const splice = (start: number, end: number, insert: string) =>
    text.slice(0, start) + insert.replaceAll("\n", newline) + text.slice(end);
  const block = (keys: string[], indent: string): string =>
    `${indent}${keys[0]}:${keys.length > 1 ? `\n${block(keys.slice(1), `${indent}  `)}` : ` ${value}`}`;
  const inline = (keys: string[]) => keys.reduceRight((inner, each) => `{ ${each}: ${inner} }`, String(value));

  const set = (node: unknown, keys: string[]): string => {
    if (!isMap(node) || !node.range)
      throw new InputError(
        `${file}: ${key} can't be set, because the YAML around it isn't a set of keys. Edit it by hand.`,
      );
    const pair = node.items.find(
      (item) => isScalar(item.key) && String(item.key.value).toLowerCase() === keys[0]?.toLowerCase(),
    );
    const old = isNode(pair?.value) ? pair.value.range : undefined;
    const [start, end] = node.range;
    const indent = text.slice(text.lastIndexOf("\n", start) + 1, start).replace("\ufeff", "");
    if (pair && keys.length > 1 && !(isScalar(pair.value) && pair.value.value === null))
      return set(pair.value, keys.slice(1));
    if (old && old[0] < old[1]) return splice(old[0], text.slice(0, old[1]).trimEnd().length, inline(keys.slice(1)));
    if (old && isScalar(pair?.key)) {
      const colon = text.indexOf(":", pair.key.range?.[1]) + 1;
      if (node.flow || keys.length === 1) return splice(colon, colon, ` ${inline(keys.slice(1))}`);
      return splice(lineEnd(text, colon), lineEnd(text, colon), `\n${block(keys.slice(1), `${indent}  `)}`);
    }
    if (node.flow) return splice(start + 1, start + 1, ` ${keys[0]}: ${inline(keys.slice(1))},`);
    return text[end - 1] === "\n"
      ? splice(end, end, `${block(keys, indent)}\n`)
      : splice(lineEnd(text, end), lineEnd(text, end), `\n${block(keys, indent)}`);
  };

  const { contents, errors } = parseDocument(text);
  if (errors[0]) throw new InputError(`${file}: ${errors[0].message.split("\n")[0]} Fix it, then run this again.`);
  if (contents && !(isScalar(contents) && contents.value === null)) return set(contents, [key, ...below]);
  return splice(text.length, text.length, `${/[^\n\ufeff]$/.test(text) ? "\n" : ""}${block([key, ...below], "")}\n`);
}

export function lineEnd(text: string, from: number): number {
  return from + text.slice(from).search(/\r?\n|$/);
}

const asScalar = (word: string) =>
  /^[a-z]\w*(-\w+)*$/i.test(word) && !/^(true|false|null)$/i.test(word) ? word : JSON.stringify(word);

type Item = Scalar & { range: Range };

/** Edits a list in brackets in place, so that the comments between its words stay where they are. */
function editFlowList(text: string, start: number, items: Item[], removed: Item[], added: string[]): string {
  const last = items.findLast((item) => !removed.includes(item));
  const open = text.indexOf("[", start) + 1;
  let edited = text;
  for (const item of items.toReversed()) {
    const [from, to] = item.range;
    const rest = edited.slice(to);
    if (removed.includes(item)) edited = edited.slice(0, from) + rest.replace(/^((?:\s|#[^\n]*\n)*),/, "$1");
    else if (item === last) edited = edited.slice(0, to) + added.map((word) => `, ${word}`).join("") + rest;
  }
  return edited.slice(0, open) + (last ? "" : added.join(", ")) + edited.slice(open).replace(/^#/, " #");
}

/** Edits a list of lines. The comment beside a removed word stays, on a line of its own, unless it is a reason. */
function editBlockList(
  text: string,
  first: number,
  items: Item[],
  removed: Item[],
  added: string[],
  reasons: boolean,
): string {
  const start = text.lastIndexOf("\n", first - 1) + 1;
  const indent = text.slice(start, first);
  const comments = commentsIn(text);
  let end = start;
  const kept = items.flatMap((item) => {
    const from = end;
    end = lineEnd(text, item.range[1]);
    if (!removed.includes(item)) return text.slice(from, end).replace(/^\r?\n/, "");
    const to = reasons ? item.range[0] : end;
    return comments.filter(({ offset }) => offset >= from && offset < to).map(({ source }) => indent + source.trim());
  });
  const isEmpty = removed.length === items.length && added.length === 0;
  const lines = [...kept, ...(isEmpty ? [`${indent}  []`] : added.map((word) => `${indent}- ${word}`))];
  return text.slice(0, start) + lines.join(text.includes("\r\n") ? "\r\n" : "\n") + text.slice(end);
}

/**
 * Sets a key to a list of words, and keeps every comment. With `reasons`, the comment on a word's own line says why the
 * word is listed, and so is removed with it.
 */
export function setYamlList(
  text: string,
  path: string[],
  words: readonly string[],
  file: string,
  { reasons = false } = {},
): string {
  const old = path.reduce<unknown>(
    (node, name) => (isMap(node) ? node.items.find(({ key }) => String(key).toLowerCase() === name)?.value : undefined),
    parseDocument(text).contents,
  );
  if (!isSeq(old) || !old.range || (old.flow && !text.slice(old.range[0], old.range[1]).includes("#")))
    return keepComments(text, setYamlValue(text, path, `[${words.map(asScalar).join(", ")}]`, file));
  const items = old.items.filter((item): item is Item => isScalar(item));
  const removed = items.filter(({ value }) => !words.includes(String(value)));
  const added = words.filter((word) => !items.some(({ value }) => String(value) === word)).map(asScalar);
  return old.flow
    ? editFlowList(text, old.range[0], items, removed, added)
    : editBlockList(text, old.range[0], items, removed, added, reasons);
}

/** Sets keys in a rule file's front matter, which is added if there is none. */
export function setFrontMatter(text: string, values: Record<string, string>, file: string): string {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const body = text.slice(mark.length);
  const { front } = sectionsOf(body);
  const newline = body.includes("\r\n") ? "\r\n" : "\n";
  if (!front) return setFrontMatter(`${mark}---${newline}${newline}---${newline}${body}`, values, file);
  const lines = body.split(/(?<=\n)/);
  const end = front.linesAbove + front.lines;
  const old = lines.slice(front.linesAbove, end).join("");
  const yaml = Object.entries(values).reduce(
    (current, [key, value]) => setYamlValue(current, [key], value, file),
    old.trim() === "" ? "" : old,
  );
  return mark + lines.slice(0, front.linesAbove).join("") + yaml.replace(/\r?\n/g, newline) + lines.slice(end).join("");
}
