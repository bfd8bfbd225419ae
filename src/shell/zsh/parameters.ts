import { parse, type Word, type WordPart } from "unbash";
import { Arithmetic } from "../expansion/arithmetic.ts";
import { fieldsOf, separators } from "../expansion/fields.ts";
import { isKnown } from "../expansion/holes.ts";
import { lookUp, type Operands, operated } from "../expansion/parameters.ts";
import { patternTest } from "../expansion/patterns.ts";
import { element, isAssociative, keysOf } from "../expansion/variable.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import { areModifiers, modified } from "./modifiers.ts";

/** What an expansion comes to. */
export interface Expanded {
  /** Undefined when they aren't known. */
  values?: string[];
  isArray?: boolean;
  /** The values are words of their own even within quotes. */
  staysApart?: boolean;
  /** The values are globs, as with `${~pattern}`. */
  isGlob?: boolean;
  /** The word in `${name:-word}`, where it takes the place of the values. */
  fallback?: Word;
}

const HEAD = /^(?:\(([^)]*)\))?([=~^]*)(#(?=[\w$@*]))?/s;
const NAME = /^(\w+|[@*#?!-]|\$(?![({]))(?:\[((?:[^[\]]|\[[^\]]*\])*)\])?/;
const FLAG = /([sj])(\W)(.*?)\2|./gs;

/** The flags that are followed. With any other, the values aren't known. */
const FLAGS = /^[@fFsjuoOULkvM0]$/;

const EACH: Record<string, (values: string[]) => string[]> = {
  U: (values) => values.map((value) => value.toUpperCase()),
  L: (values) => values.map((value) => value.toLowerCase()),
  u: (values) => [...new Set(values)],
  o: (values) => values.toSorted(),
  O: (values) => values.toSorted().reverse(),
};

/** Expands parameters as zsh does: an array is all of its values, counted from 1, and nothing is split unasked. */
export class ZshParameters {
  private readonly line: Line;
  private readonly scope: Scope;
  private readonly words: Operands;

  constructor(line: Line, scope: Scope, words: Operands) {
    this.line = line;
    this.scope = scope;
    this.words = words;
  }

  /** Takes `$name` or `${…}`. */
  expand(typed: string, quoted: boolean): Expanded {
    const inner = typed[1] === "{" ? typed.slice(2, -1) : typed.slice(1);
    const [head = "", letters = "", signs = "", counts] = HEAD.exec(inner) ?? [];
    const flags = new Map([...letters.matchAll(FLAG)].map(([flag, letter, , text]) => [letter ?? flag, text]));
    const [subject, name, rest] = this.line.nested(() => this.subject(inner.slice(head.length), quoted, flags));
    subject.staysApart ||= flags.has("@");
    // Within quotes, an array is joined before anything is done to it.
    const isJoined = quoted && subject.isArray && !subject.staysApart && !counts && !flags.has("j");
    const start = isJoined ? { values: subject.values && [subject.values.join(this.firstSeparator)] } : subject;
    const result = rest === "" ? start : this.changed(start, name, rest, flags);
    const { values } = result;
    if (counts) {
      const count = result.isArray ? values?.length : [...(values?.[0] ?? "")].length;
      return { values: values?.every(isKnown) ? [String(count)] : undefined };
    }
    if (flags.has("e")) this.line.giveUp("program", typed);
    if (signs.includes("^") || [...flags.keys()].some((flag) => !FLAGS.test(flag))) return {};
    const { settings } = this.scope;
    const splits = signs.includes("=") || (settings.has("shwordsplit") && !quoted);
    const isGlob = !quoted && (signs.includes("~") || settings.has("globsubst"));
    return { ...result, ...(values && this.flagged(values, flags, splits)), isGlob };
  }

  private get firstSeparator(): string {
    return separators(this.scope, this.line).first;
  }

  private flagged(given: string[], flags: Map<string, string | undefined>, splits: boolean): Expanded {
    const joiner = flags.has("F") ? "\n" : flags.get("j");
    const gap = flags.has("f") ? "\n" : flags.has("0") ? "\0" : flags.get("s");
    let values = joiner === undefined ? given : [given.join(joiner)];
    if (gap !== undefined)
      values = values.flatMap((value) => value.split(gap).filter((part) => part || flags.has("@")));
    else if (splits) values = values.flatMap((value) => fieldsOf(value, separators(this.scope, this.line), Infinity));
    for (const [flag, change] of Object.entries(EACH))
      if (flags.has(flag) && values.every(isKnown)) values = change(values);
    return gap !== undefined || splits ? { values, isArray: true, staysApart: true } : { values };
  }

  /** Parses text as a word, whose substitutions then quote that text as their source. */
  private asWord<Result>(text: string, use: (word: Word | undefined) => Result): Result {
    const { source } = this.scope;
    this.scope.source = `: ${text}`;
    const command = parse(this.scope.source).commands[0]?.command;
    const word = command?.type === "Command" ? command.args[0] : undefined;
    const result = use(word?.type === "Word" ? word : undefined);
    this.scope.source = source;
    return result;
  }

  private textOf(typed: string): string {
    return /[$`'"\\]/.test(typed) ? this.asWord(typed, (word) => (word ? this.words.text(word) : "")) : typed;
  }

  /** What the expansion starts from, its name if it has one, and the text after it. */
  private subject(text: string, quoted: boolean, flags: Map<string, unknown>): [Expanded, string, string] {
    const [typed, name = "", subscript] = NAME.exec(text) ?? [];
    if (typed !== undefined) return [this.variable(name, subscript, flags), name, text.slice(typed.length)];
    return this.asWord(text, (word) => {
      const part = word?.parts?.[0];
      if (!part) return [{}, "", ""];
      const [after = "", index] = /^\[([^\]]*)\]/.exec(text.slice(part.text.length)) ?? [];
      const nested = this.nested(part, quoted);
      return [this.subscripted(nested, index), "", text.slice(part.text.length + after.length)];
    });
  }

  private nested(part: WordPart, quoted: boolean): Expanded {
    if (part.type !== "ParameterExpansion") {
      const text = this.textOf(part.text);
      return part.type === "CommandExpansion" && !quoted ? this.flagged([text], new Map(), true) : { values: [text] };
    }
    const { fallback, ...inner } = this.expand(part.text, quoted);
    return fallback ? { values: [this.words.text(fallback)] } : inner;
  }

  private variable(name: string, subscript: string | undefined, flags: Map<string, unknown>): Expanded {
    const variable = lookUp(name === "argv" ? "*" : name, this.scope, this.line);
    const { values } = variable;
    if (isAssociative(variable) && subscript !== undefined && !/^[@*]$/.test(subscript)) {
      const key = this.textOf(subscript);
      return { values: isKnown(key) && key[0] !== "(" ? element(variable, key) : undefined };
    }
    // The order of a table's entries is that of the shell's hash table, and the gaps in an array are empty values.
    if (variable.keys?.length) this.line.giveUp("value", `$${name}`);
    if (flags.has("k") && flags.has("v")) return {};
    const isArray = /^([@*]|argv)$/.test(name) || variable.isArray || (values?.length ?? 0) > 1;
    const all = flags.has("k") && isAssociative(variable) ? values && keysOf(variable) : values;
    return this.subscripted({ values: all, isArray, staysApart: name === "@" }, subscript);
  }

  private subscripted(whole: Expanded, subscript: string | undefined): Expanded {
    if (subscript === undefined || subscript === "*") return whole;
    if (subscript === "@") return { ...whole, staysApart: true };
    const bounds = subscript.split(",").map((text) => new Arithmetic(this.scope).ofText(this.textOf(text)));
    const { values, isArray } = whole;
    if (!values?.every(isKnown) || bounds.includes(undefined)) return {};
    const items = isArray ? values : [...values.join("")];
    const [from = 0, to = from] = bounds.map((bound = 0) => (bound < 0 ? items.length + bound + 1 : bound));
    const taken = items.slice(Math.max(from - 1, 0), Math.max(to, 0));
    return isArray ? { ...whole, values: taken, isArray: bounds.length > 1 } : { values: [taken.join("")] };
  }

  private changed(start: Expanded, name: string, rest: string, flags: Map<string, unknown>): Expanded {
    const known = start.values?.every(isKnown) ? start.values : undefined;
    if (areModifiers(rest)) {
      const values = known?.map((value) => modified(value, rest, this.scope.cwd));
      return { ...start, values: values?.every((value) => value !== undefined) ? values : undefined };
    }
    const filters = rest.startsWith(":#");
    return this.asWord(`\${name${rest.slice(filters ? 1 : 0)}}`, (word) => {
      const part = word?.parts?.[0];
      if (part?.type !== "ParameterExpansion" || !part.operation) return {};
      const { operation } = part;
      if (filters && operation.type === "Remove") {
        const pattern = this.words.pattern(operation.operand);
        const test = patternTest(pattern);
        return {
          ...start,
          values: isKnown(pattern) ? known?.filter((value) => test(value) === flags.has("M")) : undefined,
        };
      }
      // A letter after the colon is a modifier that isn't followed, not a variable that holds an offset.
      if (/^:[A-Za-z]/.test(rest) || flags.has("M")) return {};
      const subject = { parameter: name, operation, index: undefined, prefix: undefined };
      const result = operated(subject, start.values, start.isArray ?? false, this.scope, this.words);
      return Array.isArray(result) || !result ? { ...start, values: result } : { fallback: result };
    });
  }
}
