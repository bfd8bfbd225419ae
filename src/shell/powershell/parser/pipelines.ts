import { ExpressionParser, NUMBER } from "./expressions.ts";
import { WORD_END } from "./strings.ts";
import type { CommandElement, Expression, Redirection, Stage, Statement } from "./tree.ts";

const COMMAND_END = /[\r\n;|&)}]|$/y;
const STARTS_EXPRESSION = /[$@(["'{!,+\u2018-\u201e-]/y;
/** A dash that a word processor has changed still starts a parameter. */
const PARAMETER = /[-\u2013-\u2015][a-z_?][\w-]*(:|(?=[\s{}();|&]|$))/iy;

/** The text is for another shell: PowerShell has neither `<` nor here-documents. */
export class InputRedirection extends Error {}

/** Reads pipelines, and what PowerShell calls argument mode. */
export abstract class PipelineParser extends ExpressionParser {
  protected chain(): Statement {
    const first = this.stage();
    const operator = first.elements ? undefined : this.take(/([-+*/%]|\?\?)?=/y);
    if (operator) return { type: "assignment", target: first.head, operator, value: this.statement() };
    const pipelines = [[first]];
    const operators: string[] = [];
    for (;;) {
      const joiner = this.take(/&&|\|\|/y);
      if (joiner) {
        operators.push(joiner);
        pipelines.push([this.stage()]);
      } else if (this.takeLater(/\|(?!\|)/y)) pipelines.at(-1)?.push(this.stage());
      else return { type: "chain", pipelines, operators, background: this.take("&") !== undefined };
    }
  }

  protected endsCommand(): boolean {
    this.blanks();
    return this.sees(COMMAND_END);
  }

  protected argument(): Expression {
    const start = this.at;
    // A variable with more text after it is part of a word, as in `$folder\a.txt`.
    const isInWord = this.variable() && !this.sees(WORD_END) && !this.sees(/\.[\p{L}_$"'(]|\[|::|\?\./uy);
    this.at = start;
    return (isInWord ? undefined : this.primary()) ?? this.word();
  }

  private stage(): Stage {
    this.lines();
    const start = this.at;
    const call = this.take(/&(?!&)|\.(?=[\s$"'({])/y);
    this.blanks();
    const isExpression = !call && (this.sees(STARTS_EXPRESSION) || this.sees(NUMBER));
    if (!call && this.endsCommand()) this.fail("a command is missing");
    const head = isExpression ? this.expression() : call ? this.argument() : this.word();
    const elements: CommandElement[] = [];
    const redirections: Redirection[] = [];
    let end = this.at;
    for (; !this.endsCommand(); end = this.at) {
      if (this.redirection(redirections)) continue;
      if (isExpression) break;
      elements.push(this.element());
    }
    const source = this.text.slice(start, end).trimEnd();
    return { head, elements: isExpression ? undefined : elements, dotted: call === ".", redirections, source };
  }

  private redirection(redirections: Redirection[]): boolean {
    if (this.sees(/</y)) throw new InputRedirection();
    if (this.take(/[1-6*]?>&[12]/y)) return true;
    const operator = this.take(/[1-6*]?>>?/y);
    if (!operator) return false;
    this.blanks();
    const stream = operator[0] === ">" ? "1" : operator.charAt(0);
    redirections.push({ stream, append: operator.endsWith(">>"), target: this.argument() });
    return true;
  }

  private element(): CommandElement {
    const verbatim = this.take(/--%(?=\s)("[^"\r\n]*"|[^\r\n|])*/y);
    if (verbatim) return { type: "verbatim", text: verbatim.slice(3).trim() };
    const splat = this.take(/@\w+(?=[\s;|&)}]|$)/y);
    if (splat) return { type: "splat", value: { type: "variable", name: splat.slice(1) } };
    const parameter = this.take(PARAMETER);
    if (!parameter) return { type: "argument", value: this.arguments() };
    if (!parameter.endsWith(":")) return { type: "parameter", name: parameter.slice(1) };
    this.blanks();
    return { type: "parameter", name: parameter.slice(1, -1), value: this.arguments() };
  }

  /** One argument, or several with commas between them. */
  private arguments(): Expression {
    const items = [this.argument()];
    let tight = true;
    for (let comma = this.take(/[^\S\r\n]*,\s*/y); comma; comma = this.take(/[^\S\r\n]*,\s*/y)) {
      tight &&= comma === ",";
      this.lines();
      items.push(this.argument());
    }
    return items.length === 1 ? (items[0] as Expression) : { type: "list", items, tight };
  }
}
