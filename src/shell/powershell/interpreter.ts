import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import type { Expression, ScriptBlock, Statement } from "./parser/tree.ts";
import type { Objects, Stream, Value } from "./values.ts";

/** An evaluated argument. With a `name` it is a parameter, and then `value` is what followed its colon. */
export interface Argument {
  name?: string;
  value?: Value;
  /** It was typed without quotes. */
  bare?: boolean;
  /** For a list that was typed with commas: whether it has no spaces. */
  tight?: boolean;
}

export interface Invocation {
  name: string;
  args: Argument[];
  /** What the pipeline feeds to it. */
  input?: Stream;
  dotted?: boolean;
  source: string;
}

/** What expressions, commands and cmdlets need in order to analyse the code inside them. */
export interface Interpreter {
  readonly line: Line;
  readonly objects: Objects;
  script(text: string, scope: Scope, label?: string, args?: Argument[]): Stream;
  statements(body: Statement[], scope: Scope): Stream;
  value(expression: Expression, scope: Scope): Value;
  command(invocation: Invocation, scope: Scope): Stream;
  /** Calls a script block or a function. */
  call(block: ScriptBlock, scope: Scope, invocation?: Partial<Invocation>): Stream;
  /** Runs something once for each item, with the item in a variable. */
  each(items: string[], scope: Scope, run: (scope: Scope) => Stream, variable?: string): Stream;
  /** Notes that the effects of this may be skipped. */
  optional<Result>(run: () => Result): Result;
  /** Runs something in a branch of its own, and continues whether it ran or not. */
  maybe<Result>(scope: Scope, run: (scope: Scope) => Result): Result;
}
