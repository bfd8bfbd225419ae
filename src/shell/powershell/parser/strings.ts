import { Scanner } from "./scanner.ts";
import type { Expression, Statement } from "./tree.ts";

type Parts = (string | Expression)[];

// PowerShell takes typographic quotes for plain ones.
const SINGLE = /['\u2018-\u201b]/y;
const DOUBLE = /["\u201c-\u201e]/y;
const VARIABLE = /\$(\{[^}]+\}|([a-z]+:(?!:))?[\p{L}\d_][\p{L}\d_]*|[$?^])/iuy;
const ESCAPES: Record<string, string> = { 0: "\0", a: "\x07", b: "\b", e: "\x1b", f: "\f", n: "\n", r: "\r", t: "\t" };

export const WORD_END = /[\s{}();,|&]|`\r?\n|$/y;

/** Reads strings, variables and words without quotes. */
export abstract class StringParser extends Scanner {
  protected abstract statements(): Statement[];

  protected variable(): Expression | undefined {
    const name = this.take(VARIABLE)?.replace(/^\$\{?|\}$/g, "");
    return name === undefined ? undefined : { type: "variable", name };
  }

  /** Statements up to a closing bracket. */
  protected group(isList: boolean): Expression {
    const body = this.statements();
    this.expect(")");
    return { type: "group", body, isList };
  }

  protected string(): Expression | undefined {
    const opening = this.take(/@['"][^\S\r\n]*(?=\r?\n)/y);
    if (opening) return this.hereString(opening[1] === '"');
    const parts = this.quoted();
    return parts && { type: "text", parts };
  }

  /** An argument that starts with no quote. It may still hold quotes and variables. */
  protected word(): Expression {
    const parts: Parts = [];
    let bare = true;
    while (!this.sees(WORD_END)) {
      const quoted = this.quoted();
      if (quoted) bare = false;
      for (const part of quoted ?? [this.take(/[\w./\\:=*-]+/y) ?? this.expanding()]) parts.push(part);
    }
    return parts.length > 0 ? { type: "text", parts, bare } : this.fail("an argument is missing");
  }

  private quoted(): Parts | undefined {
    const quote = [SINGLE, DOUBLE].find((each) => this.take(each));
    if (!quote) return undefined;
    const parts: Parts = [];
    for (;;) {
      const isQuote = this.take(quote) !== undefined;
      // A quote that is doubled stands for itself.
      if (isQuote && !this.sees(quote)) return parts;
      const plain = isQuote ? undefined : this.take(/[\w ./\\-]+/y);
      parts.push(plain ?? (isQuote || quote === SINGLE ? this.character() : this.expanding()));
    }
  }

  private hereString(expands: boolean): Expression {
    const end = expands ? /\r?\n"@/y : /\r?\n'@/y;
    const parts: Parts = [];
    if (!this.sees(end)) this.take(/\r?\n/y);
    while (!this.take(end)) parts.push(this.take(/[^\r\n$`]+/y) ?? (expands ? this.expanding() : this.character()));
    return { type: "text", parts };
  }

  private character(): string {
    return this.text[this.at++] ?? this.fail("a closing quote is missing");
  }

  /** The next piece of a text in which `$` and the backtick have their meanings. */
  private expanding(): string | Expression {
    if (this.take("$(")) return this.group(false);
    if (!this.take(/`(?=[\s\S])/y)) return this.variable() ?? this.character();
    const code = this.take(/u\{[\da-fA-F]{1,5}\}/y);
    if (code) return String.fromCodePoint(Number.parseInt(code.slice(2), 16));
    const letter = this.character();
    return ESCAPES[letter] ?? letter;
  }
}
