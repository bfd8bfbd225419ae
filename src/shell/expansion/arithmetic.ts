import { type ArithmeticCommandExpansion, type ArithmeticExpression, type ArithmeticWord, parse } from "unbash";
import type { Scope } from "../scope.ts";
import { isZsh } from "../zsh/settings.ts";
import { isKnown } from "./holes.ts";
import { element, isAssociative, withElements } from "./variable.ts";

type Value = number | undefined;

/** Gives the text of an operand that holds expansions. */
type Expand = (node: ArithmeticWord | ArithmeticCommandExpansion) => string | undefined;

const OPERATORS: Record<string, (a: number, b: number) => number | boolean | bigint> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "&": (a, b) => BigInt(a) & BigInt(b),
  "|": (a, b) => BigInt(a) | BigInt(b),
  "^": (a, b) => BigInt(a) ^ BigInt(b),
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "&&": (a, b) => a !== 0 && b !== 0,
  "||": (a, b) => a !== 0 || b !== 0,
};

/** A variable's name, with or without a subscript. */
export const REFERENCE = /^([A-Za-z_]\w*)(?:\[(.+)\])?$/s;

function applied(operator: string, a: Value, b: Value): Value {
  const result = a === undefined || b === undefined ? undefined : Number(OPERATORS[operator]?.(a, b));
  return Number.isSafeInteger(result) ? result : undefined;
}

function numberIn(text: string | undefined): Value {
  if (text === undefined || !/^\s*(-?(0|[1-9]\d*)|0x[\da-f]+|0[0-7]+|10#\d+)?\s*$/i.test(text)) return undefined;
  return applied(
    "+",
    0,
    Number(
      text
        .trim()
        .replace(/^0(?=\d)/, "0o")
        .replace("10#", ""),
    ),
  );
}

/** Works out the shell's arithmetic, and makes the assignments in it. */
export class Arithmetic {
  private readonly scope: Scope;
  private readonly expand: Expand | undefined;
  /** Inside an operand that may be skipped. */
  private optional = 0;

  constructor(scope: Scope, expand?: Expand) {
    this.scope = scope;
    this.expand = expand;
  }

  ofText(text: string): Value {
    if (/^\s*-?\d*\s*$/.test(text)) return numberIn(text);
    const node = parse(`((${text}))`).commands[0]?.command;
    return node?.type === "ArithmeticCommand" ? this.of(node.expression) : undefined;
  }

  /** The key that a subscript stands for in this array. */
  key(name: string, subscript: string): string | undefined {
    if (isAssociative(this.scope.variable(name))) return isKnown(subscript) ? subscript : undefined;
    const index = this.ofText(subscript);
    // zsh counts from 1.
    return (index && index > 0 && isZsh(this.scope) ? index - 1 : index)?.toString();
  }

  of(node: ArithmeticExpression | undefined): Value {
    if (!node) return undefined;
    switch (node.type) {
      case "ArithmeticGroup":
        return this.of(node.expression);
      case "ArithmeticTernary": {
        const [test, yes, no] = [this.of(node.test), this.maybe(node.consequent), this.maybe(node.alternate)];
        return test === undefined ? undefined : test === 0 ? no : yes;
      }
      case "ArithmeticUnary": {
        const { operator, operand, prefix } = node;
        const value = this.of(operand);
        if (operator === "!") return applied("==", value, 0);
        if (operator.length === 1) return operator === "~" ? applied("-", -1, value) : applied(operator, 0, value);
        const next = this.store(operand, applied(operator.slice(1), value, 1));
        return prefix ? next : value;
      }
      case "ArithmeticBinary": {
        const { operator, left, right } = node;
        const [a, b] = [this.of(left), /^(&&|\|\|)$/.test(operator) ? this.maybe(right) : this.of(right)];
        if (operator === ",") return b;
        if (Object.hasOwn(OPERATORS, operator)) return applied(operator, a, b);
        return this.store(left, operator === "=" ? b : applied(operator.slice(0, -1), a, b));
      }
      default: {
        const text = node.type === "ArithmeticWord" && !node.parts ? node.value : this.expand?.(node);
        return /^\$\d$/.test(text ?? "") ? numberIn(this.scope.parameters?.[Number(text?.[1])]) : this.operand(text);
      }
    }
  }

  private operand(text = "?"): Value {
    const [, name, subscript = "0"] = REFERENCE.exec(text.replace(/^\$/, "")) ?? [];
    if (name === undefined) return numberIn(text);
    const [variable, key] = [this.scope.variable(name), this.key(name, subscript)];
    return variable && !variable.unsure && key ? numberIn(element(variable, key)?.join("")) : undefined;
  }

  private maybe(node: ArithmeticExpression): Value {
    this.optional++;
    const value = this.of(node);
    this.optional--;
    return value;
  }

  private store(target: ArithmeticExpression, value: Value): Value {
    const [, name, subscript] = REFERENCE.exec(target.type === "ArithmeticWord" ? target.value : "") ?? [];
    if (name === undefined) return value;
    const { scope } = this;
    // A subscript that changes a variable was worked out when the element was read.
    if (value === undefined || this.optional > 0 || /\+\+|--|=/.test(subscript ?? "")) scope.assign(name, undefined);
    else if (subscript === undefined) scope.assign(name, [String(value)]);
    else scope.store(name, withElements(scope.variable(name) ?? {}, [[this.key(name, subscript), String(value)]]));
    return value;
  }
}
