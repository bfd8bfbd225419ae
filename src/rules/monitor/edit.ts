import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, type Pair, parseDocument, stringify, type YAMLMap } from "yaml";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { describeProblem } from "../../core/rule/constraint.ts";
import { TO_JS, Yaml } from "../../files/yaml.ts";
import { keepComments } from "../../files/yaml-comments.ts";
import { lineEnd } from "../../files/yaml-edit.ts";
import { monitorRule } from "./read.ts";

type Fields = Record<string, unknown> & { id: string };

const MOST_BYTES = 1_000_000;

/** Rules given as JSON or YAML: a list, or `{constraints: […]}`. Each comes back as it was written, with its keys in lower case. */
export function parseUpdate(text: string, file: string): Fields[] {
  if (text.length > MOST_BYTES) throw new InputError(`${file} is larger than 1 MB. Nothing was changed.`);
  const yaml = new Yaml(text, file);
  const { value, problems } = yaml.read(z.unknown());
  const list: unknown = Array.isArray(value) ? value : Object(value).constraints;
  if (problems.length === 0 && (!Array.isArray(list) || list.length === 0))
    problems.push({ file, line: 1, message: 'give a list of rules, or {"constraints": […]}.' });
  const rules = Array.isArray(list) ? list : [];
  for (const [index, rule] of rules.entries())
    problems.push(...yaml.readPart(list === value ? [index] : ["constraints", index], rule, monitorRule).problems);
  if (problems.length > 0) throw new InputError(`${problems.map(describeProblem).join("\n")}\nNothing was changed.`);
  return rules.map(
    (rule) => Object.fromEntries(Object.entries(rule).map(([key, value]) => [key.toLowerCase(), value])) as Fields,
  );
}

function pairOf(node: unknown, name: string): Pair | undefined {
  return isMap(node) ? node.items.find(({ key }) => String(key).toLowerCase() === name) : undefined;
}

const rangeOf = (node: unknown) => (isNode(node) && node.range) || ([0, 0, 0] as const);
/** Just past the last visible character of a node's value. */
const endOf = (text: string, node: unknown) => text.slice(0, rangeOf(node)[1]).trimEnd().length;

interface Splice {
  from: number;
  to: number;
  /** With plain line ends. */
  text: string;
}

/** Adds lines after a block collection, at its indentation. */
function extend(text: string, node: unknown, yaml: string): Splice {
  const [start] = rangeOf(node);
  const indent = " ".repeat(start - text.slice(0, start).lastIndexOf("\n") - 1);
  const at = lineEnd(text, endOf(text, node));
  return { from: at, to: at, text: `\n${yaml.trimEnd()}`.replaceAll("\n", `\n${indent}`) };
}

function setField(text: string, rule: YAMLMap, key: string, value: unknown): Splice | [] {
  const old = pairOf(rule, key)?.value;
  if (isScalar(old) && old.value === value) return [];
  const plain = stringify(value, { lineWidth: 0 }).trimEnd();
  const inline = typeof value === "object" || rule.flow || plain.includes("\n") ? JSON.stringify(value) : plain;
  if (old) {
    const from = text.indexOf(":", rangeOf(pairOf(rule, key)?.key)[1]) + 1;
    return { from, to: Math.max(from, endOf(text, old)), text: ` ${inline}` };
  }
  if (!rule.flow) return extend(text, rule, `${key}: ${inline}`);
  const end = endOf(text, rule.items.at(-1)?.value);
  return { from: end, to: end, text: `, ${key}: ${inline}` };
}

/** The text with the rules merged in, all from one parse of it. */
function merged(text: string, rules: Fields[], file: string): string {
  const document = parseDocument(text);
  if (document.errors[0])
    throw new InputError(`${file}: ${document.errors[0].message.split("\n")[0]} Fix it, then run this again.`);
  const { key: name = "constraints", value: list } = pairOf(document.contents, "constraints") ?? {};
  if (list && !isSeq(list) && !(isScalar(list) && list.value === null))
    throw new InputError(`${file}: "constraints" must be a list.`);
  const held = isSeq(list) ? list.items.filter((item) => isMap(item)) : [];
  const byId = new Map(held.map((rule) => [String(pairOf(rule, "id")?.value), rule]));
  const added = rules.filter(({ id }) => !byId.has(String(id)));
  const changes = rules.flatMap((fields) => {
    const rule = byId.get(String(fields.id));
    return rule ? Object.entries(fields).map(([key, value]) => ({ rule, key, value })) : [];
  });
  const splices = changes.flatMap(({ rule, key, value }) => setField(text, rule, key, value));
  if (isSeq(list) && added.length > 0) splices.push(extend(text, list, stringify(added, { lineWidth: 0 })));

  for (const { rule, key, value } of changes) rule.set(pairOf(rule, key)?.key ?? key, value);
  if (isSeq(list)) for (const fields of added) list.add(document.createNode(fields));
  else document.set(name, document.createNode(added));

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  let [exact, at] = ["", 0];
  for (const splice of splices.sort((a, b) => a.from - b.from)) {
    exact += text.slice(at, splice.from) + splice.text.replaceAll("\n", newline);
    at = splice.to;
  }
  exact += text.slice(at);
  const result = parseDocument(exact);
  if (result.errors.length === 0 && isDeepStrictEqual(result.toJS(TO_JS), document.toJS(TO_JS))) return exact;
  // An empty list, or one in brackets, has no line to add to.
  return document.toString({ lineWidth: 0, indentSeq: !/^- /m.test(text) }).replace(/\r?\n/g, newline);
}

/** Adds each rule to a Monitor file's text, or sets its fields in the rule of that id. The rest stays as it is. */
export function mergeRules(text: string, rules: Fields[], file: string): string {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const body = text.trim() === "" ? "constraints:\n" : text.slice(mark.length);
  const byId = new Map<string, Fields>();
  for (const rule of rules) byId.set(String(rule.id), { ...byId.get(String(rule.id)), ...rule });
  const result = mark + keepComments(body, merged(body, [...byId.values()], file));
  if (Buffer.byteLength(result) > MOST_BYTES)
    throw new InputError(`${file} would be larger than 1 MB, and so wouldn't be read. Nothing was changed.`);
  return result;
}
