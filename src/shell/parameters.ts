import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { hasWildcard, wildcard } from "../core/wildcard.ts";
import { isKnown } from "./holes.ts";
import type { Line } from "./line.ts";
import type { Scope } from "./scope.ts";

/** A parameter's values: several for `$@` and arrays, and undefined when they aren't known. */
export function parameter(name: string, scope: Scope, line: Line): string[] | undefined {
  if (name === "@" || name === "*") return scope.parameters?.slice(1);
  if (/^\d+$/.test(name)) return scope.parameters?.slice(Number(name), Number(name) + 1);
  const set = scope.variables.get(name);
  if (set || scope.remote) return set;
  const given = {
    HOME: line.facts.home,
    TMPDIR: line.facts.temp,
    PWD: scope.cwd,
    _: scope.lastArgument,
    OLDPWD: scope.previous,
    BASH_SOURCE: scope.parameters?.[0],
  };
  const value = Object.hasOwn(given, name) ? given[name as keyof typeof given] : undefined;
  return value === undefined ? undefined : [value];
}

function trimmed(value: string, glob: string, operator: string): string {
  const test = wildcard(glob);
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  const fromEnd = operator[0] === "%";
  const cut = (length: number) => test(fromEnd ? value.slice(value.length - length) : value.slice(0, length));
  const length = (operator.length === 2 ? lengths.findLast(cut) : lengths.find(cut)) ?? 0;
  return fromEnd ? value.slice(0, value.length - length) : value.slice(length);
}

function operate(given: string | undefined, operation: ParameterOperation, text: (word: Word) => string) {
  const value = given ?? "";
  if (operation.type === "Default") {
    const isMissing = operation.operator[0] === ":" ? value === "" : given === undefined;
    if (operation.operator.endsWith("?")) return value;
    if (operation.operator.endsWith("+")) return isMissing ? "" : text(operation.operand);
    return isMissing ? text(operation.operand) : value;
  }
  if (!isKnown(value) || value.length > 4096) return undefined;
  if (operation.type === "Remove") {
    const glob = text(operation.operand);
    const isPartlyQuoted = /["'\\]/.test(operation.operand.text) && hasWildcard(glob);
    return isPartlyQuoted || !isKnown(glob) ? undefined : trimmed(value, glob, operation.operator);
  }
  if (operation.type !== "Replace" || !/^[^*?[\ufdd0]+$/.test(operation.pattern.text)) return undefined;
  const [pattern, replacement] = [text(operation.pattern), text(operation.replacement)];
  if (operation.operator === "//") return value.replaceAll(pattern, () => replacement);
  return operation.operator === "/" && isKnown(pattern) ? value.replace(pattern, () => replacement) : undefined;
}

function subscripted(values: string[], subscript: string): string[] | undefined {
  if (subscript === "@" || subscript === "*") return values;
  return /^\d+$/.test(subscript) ? values.slice(Number(subscript), Number(subscript) + 1) : undefined;
}

/** The values of a `${…}` expression, or undefined when they aren't known. */
export function expansion(part: ParameterExpansionPart, scope: Scope, line: Line, text: (word: Word) => string) {
  const { index, operation, prefix } = part;
  const all = prefix ? undefined : parameter(part.parameter, scope, line);
  const subscript = index?.text ?? (/^[@*]$/.test(part.parameter) ? "@" : "0");
  const values = all && subscripted(all, subscript);
  if (!values || !operation) return values;
  const results = (values.length > 0 ? values : [undefined]).map((value) => operate(value, operation, text));
  if (results.includes(undefined)) return undefined;
  if (operation.type === "Default" && operation.operator.endsWith("=") && !index)
    scope.assign(part.parameter, results.slice(0, 1) as string[]);
  return results as string[];
}
