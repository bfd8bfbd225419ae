import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isNode, isScalar, isSeq, type Pair, parseDocument, stringify, type YAMLMap } from "yaml";
import * as z from "zod";
import { describeProblem } from "../core/constraint.ts";
import { InputError } from "../core/errors.ts";
import { monitorRule } from "./monitor.ts";
import { Yaml } from "./yaml.ts";
import { lineEnd } from "./yaml-edit.ts";

type Fields = Record<string, unknown> & { id: string };

/** Rules given as JSON or YAML: a list, or `{constraints: […]}`. Each comes back as it was written, with its keys in lower case. */
export function parseUpdate(text: string, file: string): Fields[] {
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

function findRule(document: Document, id: string): { list: unknown; rule?: YAMLMap } {
  const list = pairOf(document.contents, "constraints")?.value;
  const rules = isSeq(list) ? list.items.filter((item) => isMap(item)) : [];
  return { list, rule: rules.findLast((item) => String(pairOf(item, "id")?.value) === String(id)) };
}

const rangeOf = (node: unknown) => (isNode(node) && node.range) || ([0, 0, 0] as const);
/** Just past the last visible character of a node's value. */
const endOf = (text: string, node: unknown) => text.slice(0, rangeOf(node)[1]).trimEnd().length;

/** Adds lines after a block collection, at its indentation. */
function extend(text: string, node: unknown, yaml: string): string {
  const [start] = rangeOf(node);
  const indent = " ".repeat(start - text.slice(0, start).lastIndexOf("\n") - 1);
  const at = lineEnd(text, endOf(text, node));
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return text.slice(0, at) + `\n${yaml.trimEnd()}`.replaceAll("\n", newline + indent) + text.slice(at);
}

function setField(text: string, id: string, key: string, value: unknown): string {
  const { rule } = findRule(parseDocument(text), id);
  const old = pairOf(rule, key)?.value;
  if (isScalar(old) && old.value === value) return text;
  const plain = stringify(value, { lineWidth: 0 }).trimEnd();
  const inline = typeof value === "object" || rule?.flow || plain.includes("\n") ? JSON.stringify(value) : plain;
  const colon = text.indexOf(":", rangeOf(pairOf(rule, key)?.key)[1]) + 1;
  if (old) return `${text.slice(0, colon)} ${inline}${text.slice(endOf(text, old))}`;
  if (!rule?.flow) return extend(text, rule, `${key}: ${inline}`);
  const end = endOf(text, rule.items.at(-1)?.value);
  return `${text.slice(0, end)}, ${key}: ${inline}${text.slice(end)}`;
}

function spliced(text: string, fields: Fields): string {
  const { list, rule } = findRule(parseDocument(text), fields.id);
  return rule
    ? Object.entries(fields).reduce((current, [key, value]) => setField(current, fields.id, key, value), text)
    : extend(text, list, stringify([fields], { lineWidth: 0 }));
}

function mergeRule(text: string, fields: Fields, file: string): string {
  const document = parseDocument(text);
  if (document.errors[0])
    throw new InputError(`${file}: ${document.errors[0].message.split("\n")[0]} Fix it, then run this again.`);
  const { list, rule } = findRule(document, fields.id);
  if (rule) for (const [key, value] of Object.entries(fields)) rule.set(pairOf(rule, key)?.key ?? key, value);
  else if (isSeq(list)) list.add(document.createNode(fields));
  else if (list && !(isScalar(list) && list.value === null))
    throw new InputError(`${file}: "constraints" must be a list.`);
  else document.set(pairOf(document.contents, "constraints")?.key ?? "constraints", document.createNode([fields]));
  const exact = isSeq(list) ? spliced(text, fields) : text;
  const result = parseDocument(exact);
  if (result.errors.length === 0 && isDeepStrictEqual(result.toJS(), document.toJS())) return exact;
  // An empty list, or one in brackets, has no line to add to.
  const rewritten = document.toString({ lineWidth: 0, indentSeq: !/^- /m.test(text) });
  return text.includes("\r\n") ? rewritten.replace(/\r?\n/g, "\r\n") : rewritten;
}

/** Adds each rule to a Monitor file's text, or sets its fields in the rule of that id. The rest stays as it is. */
export function mergeRules(text: string, rules: Fields[], file: string): string {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const body = text.trim() === "" ? "constraints:\n" : text.slice(mark.length);
  return mark + rules.reduce((current, rule) => mergeRule(current, rule, file), body);
}
