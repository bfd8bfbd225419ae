import { isMap, isSeq, parseDocument } from "yaml";
import * as z from "zod";
import { describeProblem } from "../core/constraint.ts";
import { InputError } from "../core/errors.ts";
import { monitorRule } from "./monitor.ts";
import { Yaml } from "./yaml.ts";

type Fields = Record<string, unknown> & { id: string };

/** Rules given as JSON or YAML: a list, or `{constraints: […]}`. Each comes back as it was written. */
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
  return rules;
}

/** Adds each rule to a Monitor file's text, or sets its fields in the rule of that id. Comments and other fields stay. */
export function mergeRules(text: string, rules: Fields[], file: string): string {
  const document = parseDocument(text.trim() === "" ? "constraints:\n" : text);
  if (document.errors[0])
    throw new InputError(`${file}: ${document.errors[0].message.split("\n")[0]} Fix it, then run this again.`);
  if (!isSeq(document.get("constraints"))) document.set("constraints", document.createNode([]));
  const list = document.get("constraints");
  if (!isSeq(list)) throw new InputError(`${file}: "constraints" must be a list.`);
  for (const rule of rules) {
    const old = list.items.findLast((item) => isMap(item) && String(item.get("id")) === String(rule.id));
    if (isMap(old)) for (const [key, value] of Object.entries(rule)) old.set(key, value);
    else list.add(document.createNode(rule));
  }
  const merged = document.toString({ lineWidth: 0, indentSeq: !/^- /m.test(text) });
  return text.includes("\r\n") ? merged.replaceAll("\n", "\r\n") : merged;
}
