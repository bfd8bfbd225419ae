import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import type { Line } from "../line.ts";
import { quoted } from "../quote.ts";
import type { Scope } from "../scope.ts";
import { Arithmetic, REFERENCE } from "./arithmetic.ts";
import { isKnown } from "./holes.ts";
import { patternTest } from "./patterns.ts";
import { element, isAssociative, keysOf, type Variable } from "./variable.ts";

/** Expands the words inside `${…}`. */
export interface Operands {
  text(word: Word): string;
  /** As a glob, in which what was quoted is escaped. */
  pattern(word: Word): string;
}

function given(name: string, scope: Scope, line: Line): string | undefined {
  if (name === "IFS") return " \t\n";
  if (name === "#") return scope.parameters && String(scope.parameters.length - 1);
  if (scope.remote) return undefined;
  const values = {
    ...line.facts.moved,
    HOME: line.facts.home,
    TMPDIR: line.facts.temp,
    PWD: scope.cwd,
    _: scope.lastArgument,
    OLDPWD: scope.previous,
    BASH_SOURCE: scope.parameters?.[0],
  };
  return Object.hasOwn(values, name) ? values[name as keyof typeof values] : undefined;
}

export function lookUp(name: string, scope: Scope, line: Line): Variable {
  const isPositional = /^([@*#]|\d+)$/.test(name);
  const set = scope.variable(name);
  if (isPositional ? scope.unsure.has("parameters") : set?.unsure) line.giveUp("value", `$${name}`);
  if (set) return set;
  if (name === "@" || name === "*") return { values: scope.parameters?.slice(1) };
  if (isPositional && name !== "#") return { values: scope.parameters?.slice(Number(name), Number(name) + 1) };
  const value = given(name, scope, line);
  return { values: value === undefined ? undefined : [value] };
}

/** What `$name` stands for: several values for `$@`, none if it is unset, and undefined when that isn't known. */
export function parameter(name: string, scope: Scope, line: Line): string[] | undefined {
  const variable = lookUp(name, scope, line);
  return name === "@" || name === "*" ? variable.values : element(variable, "0");
}

/** The length of the shortest or longest start, or end, of the value that matches. */
function matched(value: string, test: (text: string) => boolean, fromEnd: boolean, longest: boolean): number {
  for (let step = 0; step <= value.length; step++) {
    const length = longest ? value.length - step : step;
    if (test(fromEnd ? value.slice(value.length - length) : value.slice(0, length))) return length;
  }
  return -1;
}

function replaced(value: string, glob: string, operator: string, replacement: (found: string) => string): string {
  const test = patternTest(glob);
  if (/[#%]/.test(operator)) {
    const fromEnd = operator.includes("%");
    const length = matched(value, test, fromEnd, operator.length === 2);
    if (length < 0) return value;
    const cut = fromEnd ? value.length - length : length;
    const [start, end] = [value.slice(0, cut), value.slice(cut)];
    return fromEnd ? start + replacement(end) : replacement(start) + end;
  }
  // Without a star or a group, no match is longer than the pattern.
  const most = /[*(]/.test(glob) ? value.length : glob.length;
  let result = "";
  for (let at = 0; at < value.length; ) {
    const length = matched(value.slice(at, at + most), test, false, true);
    result += length > 0 ? replacement(value.slice(at, at + length)) : value[at];
    at += Math.max(length, 1);
    if (length > 0 && operator === "/") return result + value.slice(at);
  }
  return result;
}

const CHANGES: Record<string, (value: string) => string> = {
  "^^": (value) => value.toUpperCase(),
  ",,": (value) => value.toLowerCase(),
  "^": (value) => value.charAt(0).toUpperCase() + value.slice(1),
  ",": (value) => value.charAt(0).toLowerCase() + value.slice(1),
  "@Q": quoted,
};

/** What an operation does to each value. Its own words are expanded once, whether or not that is known. */
function changeBy(operation: ParameterOperation, words: Operands): ((value: string) => string | undefined) | undefined {
  if (operation.type === "CaseModification" || operation.type === "Transform") {
    const name = operation.operator + (operation.operand ? words.text(operation.operand) : "");
    return CHANGES[{ "@U": "^^", "@L": ",,", "@u": "^" }[name] ?? name];
  }
  if (operation.type !== "Remove" && operation.type !== "Replace") return undefined;
  const glob = words.pattern(operation.type === "Remove" ? operation.operand : operation.pattern);
  const text = operation.type === "Remove" ? "" : words.text(operation.replacement);
  // `&` stands for the match in some versions of bash only.
  if (!isKnown(glob) || text.includes("&")) return undefined;
  const longest = /[*(]/.test(glob) && (operation.type === "Replace" || glob.includes("(")) ? 256 : 4096;
  return (value) => (value.length > longest ? undefined : replaced(value, glob, operation.operator, () => text));
}

function sliced<Whole extends string | string[]>(whole: Whole, offset: number, length = Number.POSITIVE_INFINITY) {
  const start = offset < -whole.length ? whole.length : offset < 0 ? whole.length + offset : offset;
  return whole.slice(start, length < 0 ? length : start + length) as Whole;
}

/** The values that a `${…}` expression starts from. */
function subject(
  { parameter: name, index, prefix }: ParameterExpansionPart,
  scope: Scope,
  line: Line,
  words: Operands,
) {
  const valuesOf = (array: string, subscript: string | undefined) => {
    if (subscript === undefined) return parameter(array, scope, line);
    const variable = lookUp(array, scope, line);
    if (subscript === "@" || subscript === "*") {
      // Their order is that of the shell's hash table.
      if (isAssociative(variable) && variable.keys?.[1] !== undefined) line.giveUp("value", `$${array}`);
      return variable.values;
    }
    const key = new Arithmetic(scope).key(array, subscript);
    return key === undefined ? undefined : element(variable, key);
  };
  const values = valuesOf(name, index && words.text(index));
  if (prefix !== "!" || !values) return values;
  // An unknown value may be any number of elements.
  if (/^[@*]$/.test(index?.text ?? "")) return values.every(isKnown) ? keysOf(lookUp(name, scope, line)) : undefined;
  const [, target, subscript] = REFERENCE.exec(values[0] ?? "") ?? /^(\d+)$/.exec(values[0] ?? "") ?? [];
  return target === undefined || scope.variables.get(name)?.traits?.includes("n")
    ? undefined
    : valuesOf(target, subscript);
}

/** The values of a `${…}` expression, or the word in it that takes their place. Undefined when they aren't known. */
export function expansion(
  part: ParameterExpansionPart,
  scope: Scope,
  line: Line,
  words: Operands,
): string[] | Word | undefined {
  const isList = /^[@*]$/.test(part.index?.text ?? part.parameter);
  return operated(part, subject(part, scope, line, words), isList, scope, words);
}

/** Applies the operation of a `${…}` expression to the values that it starts from. */
export function operated(
  {
    parameter: name,
    index,
    operation,
    prefix,
  }: Pick<ParameterExpansionPart, "parameter" | "index" | "operation" | "prefix">,
  values: string[] | undefined,
  isList: boolean,
  scope: Scope,
  words: Operands,
): string[] | Word | undefined {
  const known = values?.every(isKnown) ? values : undefined;
  if (prefix === "#") return known && [String(isList ? known.length : [...known.join("")].length)];
  if (!operation) return values;
  if (operation.type === "Default") {
    const { operator, operand } = operation;
    const isMissing = operator[0] === ":" ? values?.join(" ") === "" : values?.length === 0;
    if (!values || operator.endsWith("?") || isMissing === operator.endsWith("+")) {
      words.text(operand);
      return values && operator.endsWith("+") ? [] : values;
    }
    if (!operator.endsWith("=")) return operand;
    const value = [words.text(operand)];
    scope.assign(name, index ? undefined : value);
    return value;
  }
  if (operation.type === "Slice") {
    const numbers = [operation.offset, operation.length ?? []]
      .flat()
      .map((word) => new Arithmetic(scope).ofText(words.text(word)));
    const [offset = 0, length] = numbers;
    if (numbers.includes(undefined) || (isList && scope.variable(name)?.keys)) return undefined;
    if (isList)
      return values && sliced(/^[@*]$/.test(name) ? [scope.parameters?.[0] ?? "", ...values] : values, offset, length);
    return known && [sliced(known.join(""), offset, length)];
  }
  const change = changeBy(operation, words);
  const results = change && known?.map(change);
  return results?.includes(undefined) ? undefined : (results as string[] | undefined);
}
