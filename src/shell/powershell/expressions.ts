import { sendOutput } from "../../core/output.ts";
import { isKnown } from "../expansion/holes.ts";
import type { Scope } from "../scope.ts";
import { both, either } from "../success.ts";
import { callStatic } from "./dotnet.ts";
import type { Interpreter } from "./interpreter.ts";
import { callMethod, propertyOf } from "./members.ts";
import { operate } from "./operators.ts";
import type { Expression, Member, Statement } from "./parser/tree.ts";
import { booleanOf, concatenated, itemsOf, textOf, truthOf, unwrapped, type Value } from "./values.ts";
import { readVariable, writeVariable } from "./variables.ts";

type Of<Type> = Extract<Expression, { type: Type }>;

/** Works out values, and records the effects of the commands and calls inside them. */
export class Expressions {
  private readonly shell: Interpreter;
  private readonly scope: Scope;

  constructor(shell: Interpreter, scope: Scope) {
    this.shell = shell;
    this.scope = scope;
  }

  value(node: Expression): Value {
    const { shell, scope } = this;
    switch (node.type) {
      case "text":
        return textOf(
          node.parts.map((part) => (typeof part === "string" ? part : textOf(this.value(part)))),
          "",
        );
      case "number":
        return /^[\d.]+$/.test(node.value) ? node.value : this.unknown(node.value);
      case "variable":
        if (node.name !== "?") return readVariable(node.name, scope, shell.line);
        return shell.objects.make("$?", { proves: { ifTrue: scope.status.ifOk, ifFalse: [] } });
      case "list":
        return concatenated(node.items.map((item) => itemsOf(this.value(item))));
      case "group":
        return node.isList ? itemsOf(this.captured(node.body)) : this.captured(node.body);
      case "table": {
        const entries = node.entries.map(([key, value]) => [this.name(key), this.captured([value])] as const);
        return shell.objects.make("@{…}", { entries: new Map(entries) });
      }
      case "block":
        return shell.objects.make(`{${node.source.slice(0, 500)}}`, { block: node });
      case "type":
        return this.unknown(`[${node.name}]`);
      case "cast":
        return this.cast(node.name, this.value(node.operand));
      case "unary":
        return this.unary(node);
      case "binary":
        return this.binary(node);
      case "ternary": {
        const holds = truthOf(this.value(node.test));
        const ways = node.ways.map((way) => shell.maybe(scope, (own) => shell.value(way, own)));
        return (holds === undefined ? undefined : ways[holds ? 0 : 1]) ?? this.unknown();
      }
      case "index":
        return this.element(this.value(node.target), this.value(node.index)) ?? this.unknown();
      default:
        return this.member(node) ?? this.unknown(`$(${node.source.slice(0, 500)})`);
    }
  }

  /** The value of statements whose output isn't shown. A lone expression keeps its shape, such as a list of one. */
  captured(body: Statement[]): Value {
    const { shell, scope } = this;
    const [first] = body;
    const lone = body.length === 1 && first ? loneExpression(first) : undefined;
    const start = shell.line.effects.length;
    const value = lone ? this.value(lone) : unwrapped(shell.statements(body, scope)());
    sendOutput(shell.line.effects.slice(start), "captured");
    return body.length === 1 && first?.type === "assignment" && first.target.type === "variable"
      ? this.value(first.target)
      : value;
  }

  assign(target: Expression, operator: string, given: Value): void {
    const value =
      operator === "=" ? given : operate(operator.slice(0, -1), this.value(target), given, () => this.unknown());
    if (target.type === "variable") writeVariable(target.name, value, this.scope);
    else if (target.type === "cast") this.assign(target.operand, "=", this.cast(target.name, value));
    else if (target.type === "list") {
      const items = itemsOf(value);
      for (const [index, each] of target.items.entries()) {
        const own = items.slice(index, index === target.items.length - 1 ? undefined : index + 1);
        this.assign(each, "=", items.every(isKnown) ? unwrapped(own) : this.unknown());
      }
    } else if (target.type === "index" || target.type === "member")
      this.assignPart(target.target, this.name(target.type === "index" ? target.index : target.name), value);
  }

  /** Values are never changed in place, because branches share them. So the whole is assigned anew. */
  private assignPart(whole: Expression, key: string, value: Value): void {
    const old = this.value(whole);
    const { entries } = this.shell.objects.of(old);
    if (entries)
      this.assign(whole, "=", this.shell.objects.make("@{…}", { entries: new Map(entries).set(key, value) }));
    else if (Array.isArray(old) && /^\d+$/.test(key) && Number(key) < old.length)
      this.assign(whole, "=", old.with(Number(key), textOf(value)));
    else if (Array.isArray(old)) this.assign(whole, "=", this.unknown());
  }

  private unknown(source = "$(…)"): string {
    return this.shell.line.holes.make(source);
  }

  private name(node: Expression): string {
    return textOf(this.value(node)).toLowerCase();
  }

  private cast(type: string, value: Value): Value {
    if (type === "void") return [];
    if (type === "string") return textOf(value);
    if (type === "char") return /^\d{2,3}$/.test(textOf(value)) ? String.fromCharCode(Number(value)) : value;
    if (type === "array" || type.endsWith("[]")) return itemsOf(value);
    return /^(int|long|io\.\w+info|pscustomobject|ordered|hashtable|scriptblock)$/.test(type) ? value : this.unknown();
  }

  private negated(value: Value): Value {
    const { proves } = this.shell.objects.of(value);
    if (proves) return this.shell.objects.make("$(…)", { proves: { ifTrue: proves.ifFalse, ifFalse: proves.ifTrue } });
    const holds = truthOf(value);
    return holds === undefined ? this.unknown() : booleanOf(!holds);
  }

  private unary({ operator, operand }: Of<"unary">): Value {
    if (operator === "++" || operator === "--") {
      const old = this.value(operand);
      this.assign(operand, `${operator[0]}=`, "1");
      return isKnown(textOf(old)) ? [] : this.unknown();
    }
    const value = this.value(operand);
    if (operator === "-not" || operator === "!") return this.negated(value);
    if (operator === ",") return itemsOf(value);
    if (operator === "-join") return textOf(value, "");
    return operator === "-" ? operate("-", "0", value, () => this.unknown()) : this.unknown();
  }

  private binary(node: Of<"binary">): Value {
    const { operator } = node;
    const left = this.value(node.left);
    if (operator === "-and" || operator === "-or") return this.logical(operator === "-and", left, node.right);
    const right = this.value(node.right);
    const code = right === "0" ? left : left === "0" ? right : undefined;
    if (this.shell.objects.of(code).proves && code && /^-(eq|ne)$/.test(operator))
      return operator === "-eq" ? this.negated(code) : code;
    return operate(operator, left, right, () => this.unknown(), node.left.type === "text");
  }

  private logical(isAnd: boolean, left: Value, second: Expression): Value {
    const { shell, scope } = this;
    const right = isPure(second) ? this.value(second) : shell.maybe(scope, (own) => shell.value(second, own));
    const truths = [left, right].map(truthOf);
    if (truths.includes(!isAnd)) return booleanOf(!isAnd);
    if (!truths.includes(undefined)) return booleanOf(isAnd);
    const [a, b] = [left, right].map((value) => shell.objects.of(value).proves);
    const [ifTrue, ifFalse] = isAnd ? [both, either] : [either, both];
    const proves = {
      ifTrue: ifTrue(a?.ifTrue ?? [], b?.ifTrue ?? []),
      ifFalse: ifFalse(a?.ifFalse ?? [], b?.ifFalse ?? []),
    };
    return shell.objects.make("$(…)", { proves });
  }

  private element(target: Value, index: Value): Value | undefined {
    const { entries, listing } = this.shell.objects.of(target);
    if (entries) return entries.get(textOf(index).toLowerCase());
    if (listing) return target;
    const places = itemsOf(index).map(Number);
    if (typeof target === "string" || !target.every(isKnown) || places.some(Number.isNaN)) return undefined;
    return unwrapped(places.flatMap((place) => target.at(place) ?? []));
  }

  private member({ target, name, args, source }: Member): Value | undefined {
    const { shell, scope } = this;
    const owner = this.value(target);
    const member = this.name(name);
    const values = args?.map((arg) => this.value(arg));
    if (target.type === "type") return values && callStatic(shell, `${target.name}::${member}`, values, scope, source);
    if (!values) return propertyOf(shell, owner, member, scope);
    // Bytes are kept as their text, so an encoding has nothing left to do.
    if (member === "getstring" || member === "getbytes") return values[0];
    if (/^(add|addrange)$/.test(member) && Array.isArray(owner)) this.assign(target, "+=", values[0] ?? []);
    return callMethod(shell, owner, member, values, scope, source);
  }
}

/** The expression that is all of a statement. */
export function loneExpression(statement: Statement): Expression | undefined {
  if (statement.type !== "chain" || statement.pipelines.length > 1) return undefined;
  const [stage, next] = statement.pipelines[0] ?? [];
  return stage && !next && !stage.elements && stage.redirections.length === 0 ? stage.head : undefined;
}

/** Working it out has no effect, so that can be done any number of times. */
export function isPure(node: Expression | undefined): boolean {
  switch (node?.type) {
    case "number":
    case "variable":
      return true;
    case "text":
      return node.parts.every((part) => typeof part === "string" || isPure(part));
    case "list":
      return node.items.every(isPure);
    case "group":
      return node.body.every((statement) => isPure(loneExpression(statement)));
    case "unary":
      return !/^(\+\+|--)$/.test(node.operator) && isPure(node.operand);
    case "binary":
      return isPure(node.left) && isPure(node.right);
    case "member":
      return (
        isPure(node.target) &&
        (!node.args || (/\.(start|end)swith\([^()]*\)$/i.test(node.source) && node.args.every(isPure)))
      );
    default:
      return false;
  }
}
