import { basename, dirname } from "../../core/paths.ts";
import { LIMITS, PastLimit } from "../limits.ts";
import { COMPUTED, shellVariable, wordsOf } from "./plan.ts";

/** The index of the first of these characters that is outside all brackets, or -1. */
export function indexOutside(text: string, characters: string, from = 0): number {
  for (let at = from, depth = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (depth === 0 && characters.includes(character)) return at;
    if (character === "(" || character === "{") depth++;
    else if (depth > 0 && (character === ")" || character === "}")) depth--;
  }
  return -1;
}

export function splitArguments(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let comma = indexOutside(text, ","); comma >= 0; comma = indexOutside(text, ",", start)) {
    parts.push(text.slice(start, comma));
    start = comma + 1;
  }
  return [...parts, text.slice(start)];
}

/** What `%` stands for, if the word fits the pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [start = "", end] = pattern.split("%");
  if (end === undefined) return pattern === word ? "" : undefined;
  const fits = word.length >= start.length + end.length && word.startsWith(start) && word.endsWith(end);
  return fits ? word.slice(start.length, word.length - end.length) : undefined;
}

const eachWord = (text: string, change: (word: string) => string | string[]) => wordsOf(text).flatMap(change).join(" ");
const fitsAny = (patterns: string, word: string) => wordsOf(patterns).some((each) => stemOf(each, word) !== undefined);

function replaceWords(from: string, to: string, text: string): string {
  return eachWord(text, (word) => {
    const stem = stemOf(from.trim(), word);
    return stem === undefined ? word : to.replace("%", () => stem);
  });
}

const FUNCTIONS = new Map<string, (first: string, second: string, third: string) => string>([
  ["subst", (from, to, text) => text.split(from).join(to)],
  ["patsubst", replaceWords],
  ["addprefix", (prefix, text) => eachWord(text, (word) => prefix.trim() + word)],
  ["addsuffix", (suffix, text) => eachWord(text, (word) => word + suffix.trim())],
  ["filter", (patterns, text) => eachWord(text, (word) => (fitsAny(patterns, word) ? word : []))],
  ["filter-out", (patterns, text) => eachWord(text, (word) => (fitsAny(patterns, word) ? [] : word))],
  ["findstring", (part, text) => (text.includes(part) ? part : "")],
  ["firstword", (text) => wordsOf(text)[0] ?? ""],
  ["lastword", (text) => wordsOf(text).at(-1) ?? ""],
  ["dir", (text) => eachWord(text, (word) => (word.includes("/") ? `${dirname(word)}/` : "./"))],
  ["notdir", (text) => eachWord(text, basename)],
  ["or", (first, second, third) => first.trim() || second.trim() || third.trim()],
  ...["strip", "sort", "abspath", "realpath"].map((name) => [name, (text: string) => text.trim()] as const),
  ...["info", "warning", "error"].map((name) => [name, () => ""] as const),
]);

const WORK_FOR_ONE_TEXT = 30;

type Locals = Readonly<Record<string, string>>;

/** A Makefile's variables. They expand to shell text, in which what only Make can compute is an unknown value. */
export class MakeVariables {
  readonly values = new Map<string, string>();
  /** How many values couldn't be computed so far. */
  computed = 0;
  private readonly expanding = new Set<string>();
  private inCondition = false;
  private work = 0;
  /** The work at which the text that is being expanded is given up. */
  private mostWork = 0;
  private depth = 0;

  /** Once a Makefile has taken much work, each further text is expanded only as far as a little more work goes. */
  expand(text: string, locals: Locals = {}): string {
    if (this.depth++ === 0) this.mostWork = Math.max(LIMITS.steps, this.work + WORK_FOR_ONE_TEXT);
    const result = this.expanded(text, locals);
    this.depth--;
    return result;
  }

  private expanded(text: string, locals: Locals): string {
    let [result, at] = ["", 0];
    for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
      const next = text[dollar + 1] ?? "$";
      const isLong = next === "(" || next === "{";
      const end = isLong ? indexOutside(text, ")}", dollar + 2) : dollar + 1;
      if (end < 0) return result + this.unknown();
      // Nested references scan the same text again, so long ones count for more.
      this.work += 1 + (end - dollar) / 100;
      result += text.slice(at, dollar);
      if (next === "$") result += "$";
      else if (this.work > this.mostWork || result.length > LIMITS.smallScript) result += this.unknown();
      else result += this.reference(isLong ? text.slice(dollar + 2, end) : next, locals);
      if (result.length > LIMITS.length) throw new PastLimit("a Makefile's variable expands to too much text");
      at = end + 1;
    }
    return result + text.slice(at);
  }

  /** A condition's value, in which a variable that nothing sets is empty. Undefined if it can't be computed. */
  decide(text: string, locals?: Locals): string | undefined {
    const { computed, inCondition } = this;
    this.inCondition = true;
    const value = this.expand(text, locals).trim();
    this.inCondition = inCondition;
    return this.computed === computed ? value : undefined;
  }

  private unknown(text = COMPUTED): string {
    this.computed++;
    return text;
  }

  private reference(text: string, locals: Locals): string {
    const call = /^([a-z-]+)\s/.exec(text);
    if (call) return this.call(call[1] as string, text.slice(call[0].length), locals);
    const [name = "", change] = this.expand(text, locals).split(":");
    const value = this.variable(name, locals);
    if (change === undefined) return value;
    const [from = "", to = ""] = change.split("=");
    return from.includes("%") ? replaceWords(from, to, value) : replaceWords(`%${from}`, `%${to}`, value);
  }

  private variable(name: string, locals: Locals): string {
    if (Object.hasOwn(locals, name)) return locals[name] as string;
    const value = this.values.get(name);
    if (value === undefined && (this.inCondition || /^\d$/.test(name))) return "";
    // The environment may set a variable that the file doesn't.
    if (value === undefined) return /^\w+$/.test(name) ? shellVariable(name) : this.unknown();
    if (this.expanding.has(name)) return this.unknown();
    this.expanding.add(name);
    const expanded = this.expand(value, locals);
    this.expanding.delete(name);
    return expanded;
  }

  private call(name: string, text: string, locals: Locals): string {
    const expand = (part = "", more?: Locals) => this.expand(part, { ...locals, ...more });
    if (name === "shell") return this.unknown(`$( ${expand(text)} )`);
    if (name === "wildcard") return this.unknown(expand(text));
    const [first = "", ...rest] = splitArguments(text);
    if (name === "if") return expand(this.decide(first, locals) === "" ? rest[1] : rest[0]);
    if (name === "foreach") return eachWord(expand(rest[0]), (word) => expand(rest[1], { [first.trim()]: word }));
    if (name === "call") {
      const args = Object.fromEntries(rest.map((part, index) => [index + 1, expand(part)]));
      return this.variable(expand(first).trim(), { ...locals, ...args });
    }
    return FUNCTIONS.get(name)?.(expand(first), expand(rest[0]), expand(rest[1])) ?? this.unknown();
  }
}
