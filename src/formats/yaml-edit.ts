import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { InputError } from "../core/errors.ts";
import { sectionsOf } from "./markdown.ts";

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

  const set = (node: unknown, keys: string[]): string => {
    if (!isMap(node) || !node.range)
      throw new InputError(
        `${file}: ${key} can't be set, because the YAML around it isn't a set of keys. Edit it by hand.`,
      );
    const pair = node.items.find(
      (item) => isScalar(item.key) && String(item.key.value).toLowerCase() === keys[0]?.toLowerCase(),
    );
    const old = isNode(pair?.value) ? pair.value.range : undefined;
    const isBlank = isScalar(pair?.value) && pair.value.value === null && old?.[0] === old?.[1];
    if (isBlank && keys.length > 1 && isScalar(pair?.key)) {
      const end = lineEnd(text, pair.key.range?.[1] ?? 0);
      return splice(end, end, `\n${block(keys.slice(1), "  ")}`);
    }
    if (pair && keys.length > 1) return set(pair.value, keys.slice(1));
    if (old) return splice(old[0], old[1], `${old[0] === old[1] && text[old[0] - 1] === ":" ? " " : ""}${value}`);
    const [start, end] = node.range;
    if (node.flow)
      return splice(
        start + 1,
        start + 1,
        ` ${keys.reduceRight((inner, each, index) => (index > 0 ? `{ ${each}: ${inner} }` : `${each}: ${inner}`), String(value))},`,
      );
    const indent = text.slice(text.lastIndexOf("\n", start) + 1, start).replace("\ufeff", "");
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

/** Sets a key to a list of words, on one line. Comments between the old items go with them. */
export function setYamlList(text: string, path: string[], words: readonly string[], file: string): string {
  const list = `[${words.map((word) => (/^[a-z][\w]*-[\w-]+$/i.test(word) ? word : JSON.stringify(word))).join(", ")}]`;
  const old = path.reduce<unknown>(
    (node, name) => (isMap(node) ? node.items.find(({ key }) => String(key).toLowerCase() === name)?.value : undefined),
    parseDocument(text).contents,
  );
  if (!isSeq(old) || old.flow || !old.range) return setYamlValue(text, path, list, file);
  const last = old.items.at(-1);
  const start = text.slice(0, old.range[0]).trimEnd().length;
  const end = (isNode(last) && last.range?.[1]) || old.range[1];
  // Below a comment, the list must be indented more than its key.
  return /^[^#]*:$/.test(text.slice(text.lastIndexOf("\n", start - 1) + 1, start))
    ? `${text.slice(0, start)} ${list}${text.slice(end)}`
    : `${text.slice(0, old.range[0])}  ${list}${text.slice(end)}`;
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
