import { LIMITS, PastLimit } from "../../limits.ts";

export class ParseError extends Error {}

const BLANK = /[^\S\r\n]+|`\r?\n|<#[\s\S]*?#>|#[^\r\n]*/y;

/** A position in a script. Every pattern given to it must be sticky. */
export class Scanner {
  protected readonly text: string;
  protected at = 0;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  protected sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  protected take(pattern: RegExp | string): string | undefined {
    const start = this.at;
    if (typeof pattern === "string" ? !this.text.startsWith(pattern, start) : !this.sees(pattern)) return undefined;
    this.at = typeof pattern === "string" ? start + pattern.length : pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** Skips spaces and comments within a line. */
  protected blanks(): void {
    while (this.take(BLANK));
    if (this.sees(/<#/y)) this.fail("the comment has no end");
  }

  /** Skips line breaks too. */
  protected lines(): void {
    do this.blanks();
    while (this.take(/[\r\n]+/y));
  }

  /** Takes the pattern if it comes next, on this line or a later one. */
  protected takeLater(pattern: RegExp | string): string | undefined {
    const start = this.at;
    this.lines();
    const found = this.take(pattern);
    if (found === undefined) this.at = start;
    return found;
  }

  protected expect(token: RegExp | string, name = `\`${token}\``): string {
    return this.takeLater(token) ?? this.fail(`${name} is missing`);
  }

  protected nested<Result>(read: () => Result): Result {
    if (++this.depth > 2 * LIMITS.depth) throw new PastLimit(`the command is nested more than ${LIMITS.depth} deep`);
    const result = read();
    this.depth--;
    return result;
  }

  protected fail(cause: string): never {
    throw new ParseError(`${cause} in line ${this.text.slice(0, this.at).split("\n").length}`);
  }
}
