import { StringParser } from "./strings.ts";
import type { Expression, ScriptBlock, Statement } from "./tree.ts";

export const NUMBER = /(0x[\da-f]+|(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?)[ld]?([kmgtp]b)?(?![\w\\]|\.[a-z\\/])/iy;
const NAME = /[\p{L}_][\p{L}\d_]*/uy;

/** The binary operators, from the loosest to the tightest. */
const LEVELS = [
  /-(and|or|xor)\b/iy,
  /-b(and|or|xor)\b/iy,
  /-([ci]?(eq|ne|[gl][et]|(not)?(like|match|contains|in)|replace|split)|join|is(not)?|as|sh[lr])\b/iy,
  /\?\?(?!=)/y,
  /\+(?!=)|-(?![=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f\b/iy,
  /\.\./y,
];

/** Reads what PowerShell calls expression mode. */
export abstract class ExpressionParser extends StringParser {
  protected abstract statement(): Statement;

  /** Between a method's brackets, `commas` is false: there they separate arguments. */
  protected expression(commas = true): Expression {
    const test = this.binary(0, commas);
    if (!this.take(/\?(?![?.[])/y)) return test;
    const first = this.nested(() => this.expression(commas));
    this.expect(":");
    return { type: "ternary", test, ways: [first, this.nested(() => this.expression(commas))] };
  }

  /** A value with the properties, calls and subscripts that follow it. Undefined if none starts here. */
  protected primary(): Expression | undefined {
    const start = this.at;
    const value = this.string() ?? this.bracketed() ?? this.variable();
    return value && this.postfix(value, start);
  }

  /** What follows an opening brace. */
  protected block(declared?: ScriptBlock["parameters"]): ScriptBlock {
    const start = this.at;
    const block = this.script();
    const source = this.text.slice(start, this.at);
    this.expect("}");
    return { ...block, parameters: declared ?? block.parameters, source };
  }

  protected script(): ScriptBlock {
    while (this.takeLater(/using\s+(namespace|module|assembly)\s[^\r\n;]*;?/iy));
    while (this.takeLater(/(?=\[(CmdletBinding|OutputType|Alias|[\w.]*SuppressMessage\w*)\()/iy) !== undefined)
      this.typeName();
    const parameters = this.takeLater(/param\s*\(/iy) ? this.parameters() : [];
    return { type: "block", parameters, body: this.statements(), source: this.text };
  }

  /** What follows the opening bracket of a list of parameters. */
  protected parameters(): ScriptBlock["parameters"] {
    return this.separated(() => {
      let isSwitch = false;
      for (this.lines(); this.sees(/\[/y); this.lines()) isSwitch = this.typeName() === "switch" || isSwitch;
      const name = this.expect(/\$\w+/y, "a parameter").slice(1);
      return { name, isSwitch, fallback: this.takeLater("=") ? this.expression(false) : undefined };
    });
  }

  /** A type or an attribute in square brackets, in lower case and without `System.`. */
  protected typeName(): string {
    const start = this.at;
    let open = 0;
    do {
      if (this.string()) continue;
      const piece = this.take(/[\s\S]/y) ?? this.fail("`]` is missing");
      open += piece === "[" ? 1 : piece === "]" ? -1 : 0;
    } while (open > 0);
    const name = this.text.slice(start + 1, this.at - 1);
    return name
      .trim()
      .toLowerCase()
      .replace(/^system\./, "");
  }

  private separated<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    if (this.takeLater(")")) return items;
    do items.push(this.nested(read));
    while (this.takeLater(","));
    this.expect(")");
    return items;
  }

  private binary(level: number, commas: boolean): Expression {
    const pattern = LEVELS[level];
    if (!pattern) return this.list(commas);
    let left = this.binary(level + 1, commas);
    for (let operator = this.take(pattern); operator; operator = this.take(pattern))
      left = { type: "binary", operator: operator.toLowerCase(), left, right: this.binary(level + 1, commas) };
    return left;
  }

  private list(commas: boolean): Expression {
    const items: Expression[] = [];
    do {
      items.push(this.unary());
      this.blanks();
    } while (commas && this.take(","));
    return items.length === 1 ? (items[0] as Expression) : { type: "list", items };
  }

  private unary(): Expression {
    this.lines();
    const start = this.at;
    const operand = () => this.nested(() => this.unary());
    const operator = this.take(/-(b?not|join|[ci]?split)\b|\+\+|--|[-+!,]/iy)?.toLowerCase();
    if (operator) return { type: "unary", operator, operand: operand() };
    if (this.sees(/\[/y)) {
      const name = this.typeName();
      const isCast = this.sees(/[^\S\r\n]*([$@(["'{\d]|-\d)/y);
      return isCast ? { type: "cast", name, operand: operand() } : this.postfix({ type: "type", name }, start);
    }
    const number = this.take(NUMBER);
    if (number) return { type: "number", value: number };
    const value = this.primary() ?? this.fail("a value is missing");
    const step = this.take(/\+\+|--/y);
    return step ? { type: "unary", operator: step, operand: value } : value;
  }

  private bracketed(): Expression | undefined {
    const opening = this.take(/[$@]?\(|@?\{/y);
    if (!opening) return undefined;
    return opening === "{" ? this.block() : opening === "@{" ? this.table() : this.group(opening === "@(");
  }

  private table(): Expression {
    const entries: [Expression, Statement][] = [];
    for (;;) {
      while (this.takeLater(";"));
      if (this.takeLater("}")) return { type: "table", entries };
      const name = this.takeLater(NAME);
      const key: Expression = name ? { type: "text", parts: [name] } : this.nested(() => this.unary());
      this.expect("=");
      entries.push([key, this.statement()]);
    }
  }

  private postfix(value: Expression, start: number): Expression {
    for (let target = value; ; ) {
      if (this.take(/\??\[/y)) {
        target = { type: "index", target, index: this.nested(() => this.expression()) };
        this.expect("]");
      } else if (this.take(/(\??\.|::)(\r?\n\s*(?=\w+\())?(?=[\p{L}_$"'(])/uy)) {
        const word = this.take(NAME);
        const name: Expression = word
          ? { type: "text", parts: [word] }
          : (this.string() ?? this.bracketed() ?? this.variable() ?? this.fail("a name is missing"));
        const isCall = this.take(/(\[[a-z][\w.]+\])?\(/iy);
        const args = isCall
          ? this.separated(() => this.expression(false))
          : this.take("{")
            ? [this.block()]
            : undefined;
        target = { type: "member", target, name, args, source: this.text.slice(start, this.at) };
      } else return target;
    }
  }
}
