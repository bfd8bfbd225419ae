import type { Case, CaseItem, CompoundList, PipelineNode, TestExpression, Word } from "unbash";
import type { Expander } from "../expansion/expand.ts";
import { isKnown } from "../expansion/holes.ts";
import { patternTest } from "../expansion/patterns.ts";
import type { Files } from "../files.ts";
import type { Scope } from "../scope.ts";

const not = (value: boolean | undefined) => (value === undefined ? undefined : !value);

function combined(operator: string, left: boolean | undefined, right: boolean | undefined): boolean | undefined {
  const decisive = operator === "||";
  return left === decisive || right === decisive ? decisive : left === right ? left : undefined;
}

/** The result of `test` with these arguments, if it compares strings or whole numbers. */
function compared(words: string[]): boolean | undefined {
  const [first = "", second = "", third = ""] = words;
  if (words.length < 2) return first !== "";
  if (words.length === 2) return first === "-z" ? second === "" : first === "-n" ? second !== "" : undefined;
  if (words.length > 3) return undefined;
  if (/^[=!]?=$/.test(second)) return (first === third) !== (second === "!=");
  const difference = Number.parseInt(first, 10) - Number.parseInt(third, 10);
  const holds = difference < 0 ? ["-lt", "-le", "-ne"] : difference > 0 ? ["-gt", "-ge", "-ne"] : ["-eq", "-le", "-ge"];
  return Number.isNaN(difference) || !/^-(eq|ne|[lg][te])$/.test(second) ? undefined : holds.includes(second);
}

/**
 * Tells which branches of a script its arguments rule out. One script often serves both `start` and `reset`, and a
 * call of the first must not be stopped for the second.
 */
export class KnownBranches {
  private readonly scope: Scope;
  private readonly expander: Expander;
  private readonly files: Files;

  constructor(scope: Scope, expander: Expander, files: Files) {
    this.files = files;
    this.scope = scope;
    this.expander = expander;
  }

  /** Whether a condition holds; undefined if that depends on more than known values. */
  holds(node: PipelineNode | CompoundList | undefined): boolean | undefined {
    if (node?.type === "CompoundList") {
      const command = node.commands.length === 1 ? node.commands[0]?.command : undefined;
      if (command?.type !== "AndOr") return this.holds(command);
      const results = command.commands.map((each) => this.holds(each));
      return results.reduce((left, right, index) => combined(command.operators[index - 1] ?? "", left, right));
    }
    if (node?.type === "TestCommand") return this.expression(node.expression);
    if (node?.type !== "Command" || !node.name) return undefined;
    const words = [node.name, ...node.args].filter((word) => word.type === "Word");
    if (!/^(\[|test|true|false|"?\$.*)$/.test(node.name.text) || !words.every((word) => this.isSure(word)))
      return undefined;
    const [name, ...args] = words.flatMap((word) => this.expander.fields(word));
    if (name === "true" || name === "false") return name === "true";
    if (!args.every(isKnown)) return undefined;
    return name === "[" ? this.test(args.slice(0, -1)) : name === "test" ? this.test(args) : undefined;
  }

  /** The one item of a `case` that runs, or none. Undefined if that can't be told. */
  chosen({ word, items }: Case): CaseItem[] | undefined {
    if (items.some(({ terminator }) => terminator && terminator !== ";;")) return undefined;
    for (const item of items) {
      const fits = item.pattern.map((pattern) => this.fits(word, pattern));
      if (fits.includes(true)) return [item];
      if (fits.includes(undefined)) return undefined;
    }
    return [];
  }

  /** A file that exists is taken to stay, while a missing one may still be made by an earlier program. */
  private test(words: string[]): boolean | undefined {
    const [first = "", path = ""] = words;
    if (first === "!" && words.length > 1) return not(this.test(words.slice(1)));
    if (words.length !== 2 || !/^-[efd]$/.test(first)) return compared(words);
    const kind = this.files.kind(path);
    return kind && (first === "-e" || (first === "-d") === (kind === "folder"));
  }

  /** Expanding the word runs nothing, and none of its values depends on a branch that may have been skipped. */
  private isSure({ text }: Word): boolean {
    if (/[$<>]\(|`|\$\?/.test(text) || (this.scope.unsure.has("parameters") && /\$\{?[\d@*#]/.test(text))) return false;
    return [...text.matchAll(/\$\{?#?(\w+)/g)].every(([, name = ""]) => !this.scope.variable(name)?.unsure);
  }

  private value(word: Word): string | undefined {
    const text = this.isSure(word) ? this.expander.text(word) : undefined;
    return text !== undefined && isKnown(text) ? text : undefined;
  }

  private fits(word: Word, pattern: Word): boolean | undefined {
    const text = this.value(word);
    if (text === undefined || this.value(pattern) === undefined || this.scope.settings.has("nocasematch"))
      return undefined;
    return patternTest(this.expander.pattern(pattern))(text);
  }

  private expression(node: TestExpression): boolean | undefined {
    if (node.type === "TestGroup") return this.expression(node.expression);
    if (node.type === "TestNot") return node.negations.length === 1 ? not(this.expression(node.operand)) : undefined;
    if (node.type === "TestLogical")
      return node.operands.map((each) => this.expression(each)).reduce((a, b) => combined(node.operator, a, b));
    if (node.type === "TestBinary" && /^[=!]?=$/.test(node.operator)) {
      const fits = this.fits(node.left, node.right);
      return node.operator === "!=" ? not(fits) : fits;
    }
    const words =
      node.type === "TestBinary"
        ? [this.value(node.left), node.operator, this.value(node.right)]
        : [node.operator, this.value(node.operand)];
    return words.every((each) => each !== undefined) ? this.test(words) : undefined;
  }
}
