import { join } from "../../core/paths.ts";
import { unescaped } from "../programs/text/printers.ts";
import { type Language, TOKENS } from "./languages.ts";

/** How far an expression is followed, in characters. */
const REACH = 400;

/** Splits at the separators that aren't inside brackets, and stops at a bracket that closes what came before. */
export function splitTopLevel(text: string, separators: string): string[] {
  const parts: string[] = [];
  let [depth, from, at] = [0, 0, 0];
  for (; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === "(" || character === "[" || character === "{") depth++;
    else if ((character === ")" || character === "]" || character === "}") && --depth < 0) break;
    if (depth > 0 || !separators.includes(character)) continue;
    parts.push(text.slice(from, at).trim());
    from = at + 1;
  }
  return [...parts, text.slice(from, at).trim()];
}

/** What starts an interpolated value in this kind of string, if anything does. */
function interpolation(language: Language, prefix: string, quote: string): RegExp | undefined {
  if (language === "python") return /f/i.test(prefix) ? /\{/ : undefined;
  if (language === "node") return quote === "`" ? /\$\{/ : undefined;
  return language === "awk" || quote === "'" ? undefined : /#\{|\$[\w{]/;
}

/** A program's text without its comments, and with each string literal replaced by its number in quotes. */
export class ProgramText {
  readonly skeleton: string;
  readonly language: Language;
  /** Commands in backticks, in the languages that run them. */
  readonly backticks: string[] = [];
  private readonly literals: (string | undefined)[] = [];
  private readonly assignments = new Map<string, { index: number; value: string }[]>();
  private readonly home: string;

  constructor(code: string, language: Language, home: string) {
    this.home = home;
    this.language = language;
    this.skeleton = code
      .replace(new RegExp(TOKENS[language], "gs"), (_, literal?: string) =>
        literal ? `"${this.keep(literal, language)}"` : "",
      )
      .replace(
        /require\("(\d+)"\)\./g,
        (_, index) => `${this.literals[index]?.replace("node:", "").replace("/", ".")}.`,
      );
    for (const { index, 0: head, 1: name = "" } of this.skeleton.matchAll(/(?<![\w.$])(\$?\w+)[ \t]*=(?![=>~])/g)) {
      const [value = ""] = splitTopLevel(this.after(index + head.length), ";\n");
      this.assignments.set(name, [...(this.assignments.get(name)?.slice(-20) ?? []), { index, value }]);
    }
  }

  after(index: number): string {
    return this.skeleton.slice(index, index + REACH);
  }

  before(index: number): string {
    return this.skeleton.slice(Math.max(0, index - REACH), index);
  }

  /** The string that an expression at this position comes to, if it is made of literals. */
  value(expression: string | undefined, at: number, depth = 0): string | undefined {
    if (expression === undefined || depth > 8) return undefined;
    const all = (parts: string[]) => {
      const values = parts.map((part) => this.value(part, at, depth + 1));
      return values.includes(undefined) ? undefined : (values as string[]);
    };
    const literal = /^(?:\w+=)?"(\d+)"$/.exec(expression)?.[1];
    if (literal !== undefined) return this.literals[Number(literal)];
    for (const operator of ["+", "/"]) {
      const parts = splitTopLevel(expression, operator);
      if (parts.length > 1) return all(parts)?.join(operator === "/" ? "/" : "");
    }
    if (/^((pathlib\.)?Path\.cwd|os\.getcwd|process\.cwd)\(\)$/.test(expression)) return ".";
    if (/^((pathlib\.)?Path\.home|os\.homedir)\(\)$|^process\.env\.HOME$/.test(expression)) return this.home;
    const [, callee, inner = ""] = /^([\w.]*)\((.*?)\)(?:\.(?:expanduser|resolve)\(\))?$/s.exec(expression) ?? [];
    if (callee !== undefined) {
      const parts = /(^|\.)(Path|join|resolve|abspath|expanduser|str)$|^$/.test(callee)
        ? all(splitTopLevel(inner, ","))
        : undefined;
      return parts && join(...parts).replace(/^~(?=\/|$)/, expression.includes("expanduser") ? this.home : "~");
    }
    const assigned = this.assignments.get(expression)?.findLast(({ index }) => index < at);
    return assigned && this.value(assigned.value, assigned.index, depth + 1);
  }

  /** The words of a list such as `["git", "push"]`. */
  list(expression: string | undefined, at: number): (string | undefined)[] | undefined {
    const text = this.assignments.get(expression ?? "")?.findLast(({ index }) => index < at)?.value ?? expression;
    return text?.[0] === "["
      ? splitTopLevel(text.slice(1), ",")
          .filter(Boolean)
          .map((item) => this.value(item, at))
      : undefined;
  }

  private keep(literal: string, language: Language): number {
    const [, prefix = "", quote = "", body = ""] = /^(\w*)("""|'''|.)(.*)\2$/s.exec(literal) ?? [];
    const isRaw = /r/i.test(prefix);
    const plain = isRaw ? body : unescaped(body);
    const text = interpolation(language, prefix, quote)?.test(body) ? undefined : plain;
    if (quote === "`" && language !== "node" && text !== undefined) this.backticks.push(text);
    return this.literals.push(text) - 1;
  }
}
