import { isKnown } from "../expansion/holes.ts";
import { checkLength, isTooRecursive, LIMITS } from "../limits.ts";
import type { Line } from "../line.ts";
import { join, mayHaveLeftAt } from "../merging.ts";
import type { Output, Scope } from "../scope.ts";
import { both, ENDED, eitherStatus, knowing, regardless } from "../success.ts";
import { runCommand, wordsAsArguments, wordsOf } from "./commands.ts";
import { Expressions } from "./expressions.ts";
import type { Argument, Interpreter, Invocation } from "./interpreter.ts";
import { BoundArguments } from "./parameters.ts";
import { parseScript } from "./parser/parse.ts";
import { InputRedirection } from "./parser/pipelines.ts";
import { ParseError } from "./parser/scanner.ts";
import type { Expression, ScriptBlock, Statement } from "./parser/tree.ts";
import { runChain, together } from "./pipelines.ts";
import { asLines, itemsOf, linesOf, NOTHING, Objects, type Stream, truthOf, type Value } from "./values.ts";
import { keyOf, writeVariable } from "./variables.ts";

type Of<Type> = Extract<Statement, { type: Type }>;

/** Follows a PowerShell script's control flow. As in bash, every branch counts as taken. */
class PowerShellWalker implements Interpreter {
  readonly line: Line;
  readonly objects: Objects;
  /** The script blocks that are running. */
  private readonly calls: ScriptBlock[] = [];

  constructor(line: Line) {
    this.line = line;
    this.objects = new Objects(line);
  }

  script(text: string, scope: Scope, label = text, args: Argument[] = []): Stream {
    let script: ScriptBlock;
    try {
      script = parseScript(checkLength(text));
    } catch (error) {
      if (error instanceof ParseError) this.line.giveUp("syntax", label, error.message);
      else if (!(error instanceof InputRedirection)) throw error;
      // PowerShell runs none of it. But a person may have given the host another shell, such as Git Bash.
      const output = this.line.runner.script(this.line, text, scope, label);
      return () => linesOf(output());
    }
    return this.enter(script, scope, { args, dotted: true });
  }

  value(expression: Expression, scope: Scope): Value {
    return new Expressions(this, scope).value(expression);
  }

  command(invocation: Invocation, scope: Scope): Stream {
    return runCommand(this, invocation, scope);
  }

  statements(body: Statement[], scope: Scope): Stream {
    return together(body.map((statement) => this.statement(statement, scope)));
  }

  /** A failure inside a function or a script block doesn't make the call fail. */
  call(block: ScriptBlock, scope: Scope, invocation: Partial<Invocation> = {}): Stream {
    const stream = this.enter(block, scope, invocation);
    scope.status = knowing(regardless(scope.status));
    return stream;
  }

  each(items: string[], scope: Scope, run: (scope: Scope) => Stream, variable = "_"): Stream {
    const saved = scope.saved(keyOf(variable));
    const round = (item: string, own: Scope) => {
      this.line.step();
      writeVariable(variable, item, own);
      return run(own);
    };
    const stream = this.looping(scope, () =>
      items.length > LIMITS.rounds
        ? this.repeatedly(scope, (own) => round(this.anyOf(items, own), own))
        : together(
            items.map((item) =>
              isKnown(item) ? round(item, scope) : this.repeatedly(scope, (own) => round(item, own)),
            ),
          ),
    );
    if (variable === "_") scope.restore("$_", saved);
    return stream;
  }

  optional<Result>(run: () => Result): Result {
    const { effects } = this.line;
    const first = effects.length;
    const result = run();
    for (const effect of effects.slice(first)) effect.branchEnd ??= effects.length;
    return result;
  }

  maybe<Result>(scope: Scope, run: (scope: Scope) => Result): Result {
    const own = scope.fork();
    const result = this.branch(() => run(own));
    join(scope, [own, scope.fork()]);
    return result;
  }

  private branch<Result>(run: () => Result): Result {
    return this.optional(() => this.line.tentatively(run));
  }

  /** One item that stands for any of these, which are too many to follow one by one. */
  private anyOf(items: string[], { cwd }: Scope): string {
    const lists = items.length > LIMITS.words ? [undefined] : items.map((item) => this.line.targets(item, cwd));
    const count = lists.reduce((sum, list) => sum + (list?.length ?? Number.POSITIVE_INFINITY), 0);
    return this.line.holes.make(
      "$_",
      count > LIMITS.words ? undefined : lists.flatMap((list) => list ?? []),
      () => items,
    );
  }

  /** Runs a body any number of times. A second round sees what the first changed as unknown. */
  private repeatedly(scope: Scope, run: (scope: Scope) => Stream): Stream {
    const before = scope.fork();
    const stream = this.maybe(scope, run);
    before.variables.delete("$lastexitcode");
    before.variables.delete("$_");
    if (scope.changedSince(before)) this.maybe(scope, run);
    return stream;
  }

  /** `break` and `continue` may skip any part of a loop, so nothing in it is sure to have succeeded. */
  private looping(scope: Scope, run: () => Stream): Stream {
    const { loops, status } = scope;
    const loop = { break: [], continue: [] };
    scope.loops = [...loops, loop];
    const stream = run();
    scope.loops = loops;
    const left = [...loop.break, ...loop.continue];
    mayHaveLeftAt(scope, left);
    scope.status = knowing(regardless(left.length > 0 ? status : scope.status));
    return stream;
  }

  private enter(block: ScriptBlock, scope: Scope, { args = [], input, dotted }: Partial<Invocation>): Stream {
    if (isTooRecursive(this.calls, block)) {
      this.line.giveUp("program", block.source);
      return () => [this.line.holes.make("$(…)")];
    }
    const { shadowed, departures, loops } = scope;
    const early: Scope[] = [];
    Object.assign(scope, { departures: early, loops: [], shadowed: dotted ? shadowed : new Map() });
    this.calls.push(block);
    if (!dotted || args.length + block.parameters.length > 0) this.bind(block, args, scope);
    if (input) writeVariable("input", input(), scope);
    const stream = this.line.nested(() => this.statements(block.body, scope));
    this.calls.pop();
    mayHaveLeftAt(scope, early);
    if (!dotted) for (const [name, saved] of scope.shadowed ?? []) scope.restore(name, saved);
    const status = eitherStatus([scope, ...early].map((each) => each.status));
    Object.assign(scope, { shadowed, departures, loops, status });
    return stream;
  }

  private bind({ parameters }: ScriptBlock, args: Argument[], scope: Scope): void {
    const bound = new BoundArguments(
      parameters.map(({ name, isSwitch }) => ({ names: [name.toLowerCase()], isSwitch, isPositional: !isSwitch })),
      args,
    );
    for (const { name, isSwitch, fallback } of parameters) {
      const value = bound.get(name.toLowerCase()) ?? (fallback ? this.value(fallback, scope) : isSwitch ? "False" : []);
      writeVariable(name, value, scope);
    }
    writeVariable("args", parameters.length > 0 ? bound.rest.flat() : wordsOf(args), scope);
  }

  private captured(statement: Statement | undefined, scope: Scope): Value {
    return statement ? new Expressions(this, scope).captured([statement]) : [];
  }

  private statement(node: Statement, scope: Scope): Stream {
    if (node.type === "chain") return runChain(this, node, scope);
    if (node.type === "assignment") {
      // The status stays that of the command whose output is assigned.
      const first = this.line.effects.length;
      new Expressions(this, scope).assign(node.target, node.operator, this.captured(node.value, scope));
      const isCommand = node.value.type === "chain" && node.value.pipelines[0]?.[0]?.elements;
      if (!isCommand || first === this.line.effects.length) scope.status = knowing(regardless(scope.status));
      return NOTHING;
    }
    const stream = this.compound(node, scope);
    scope.status = knowing(regardless(scope.status));
    return stream;
  }

  private compound(node: Exclude<Statement, Of<"chain" | "assignment">>, scope: Scope): Stream {
    switch (node.type) {
      case "if":
        return this.conditional(node, scope);
      case "loop":
        return this.looping(scope, () => this.loop(node, scope));
      case "foreach":
        return this.each(
          itemsOf(this.captured(node.items, scope)),
          scope,
          (own) => this.statements(node.body, own),
          node.name,
        );
      case "switch":
        return this.each(itemsOf(this.captured(node.items, scope)), scope, (own) => this.choice(node, own));
      case "try":
        return this.attempt(node, scope);
      case "trap":
        // A trap may go on after any `throw`.
        scope.tested = true;
        return this.maybe(scope, (own) => this.looping(own, () => this.statements(node.body, own)));
      case "function": {
        const items: Statement = parseScript("$input").body[0] as Statement;
        const body: Statement[] = node.isFilter
          ? [{ type: "foreach", name: "_", items, body: node.block.body }]
          : node.block.body;
        writeVariable(`function:${node.name}`, this.value({ ...node.block, body }, scope), scope);
        return NOTHING;
      }
      case "class":
        for (const method of node.methods) this.maybe(scope, (own) => this.call(method, own));
        return NOTHING;
      default:
        return this.jump(node, scope);
    }
  }

  private conditional({ arms }: Of<"if">, scope: Scope): Stream {
    const ways: Scope[] = [];
    const streams = arms.map(({ test, body }, index) => {
      const value = index === 0 ? this.captured(test, scope) : this.optional(() => this.captured(test, scope));
      const { ifTrue = [], ifFalse = [] } = this.objects.of(value).proves ?? {};
      const known = regardless(scope.status);
      const way = scope.fork({ status: knowing(both(known, ifTrue)) });
      scope.status = test ? knowing(both(known, ifFalse)) : ENDED;
      ways.push(way);
      return this.branch(() => this.statements(body, way));
    });
    join(scope, [...ways, scope.fork()]);
    return together(streams);
  }

  private choice({ arms }: Of<"switch">, scope: Scope): Stream {
    const streams = arms.map(({ test, body }) =>
      this.maybe(scope, (own) => {
        const { block } = this.objects.of(this.value(test, own));
        if (block) this.statements(block.body, own);
        return this.statements(body, own);
      }),
    );
    return together(streams);
  }

  /** Rounds are followed one by one while the test is known to hold, up to a few. */
  private loop({ start, test, body, until = false, testsLast }: Of<"loop">, scope: Scope): Stream {
    this.captured(start, scope);
    const streams = testsLast ? [this.statements(body, scope)] : [];
    for (let round = 0; round <= LIMITS.counted; round++) {
      this.line.step();
      const before = scope.fork();
      const holds = test && truthOf(this.captured(test, scope));
      if (holds === until && streams.length > 0) return together(streams);
      if (holds !== !until) break;
      streams.push(this.statements(body, scope));
      if (!scope.changedSince(before)) break;
    }
    const rest = (own: Scope) => {
      const stream = this.statements(body, own);
      this.captured(test, own);
      return stream;
    };
    return together([...streams, this.repeatedly(scope, rest)]);
  }

  /** An error may end the body at any point, and a handler goes on from there. */
  private attempt({ body, handlers, last }: Of<"try">, scope: Scope): Stream {
    const before = scope.fork({ status: knowing(regardless(scope.status)) });
    const streams = [this.statements(body, scope)];
    const ways = handlers.map((handler) => {
      const way = scope.fork({ status: before.status });
      mayHaveLeftAt(way, [before]);
      streams.push(this.branch(() => this.statements(handler, way)));
      return way;
    });
    const { status } = scope;
    mayHaveLeftAt(
      scope,
      ways.filter((way) => regardless(way.status) !== "never"),
    );
    const after = eitherStatus([status, ...ways.map((way) => way.status)]);
    // `finally` runs however the body ended.
    scope.status = before.status;
    streams.push(this.statements(last, scope));
    scope.status = knowing(both(regardless(after), regardless(scope.status)));
    return together(streams);
  }

  private jump({ keyword, value }: Of<"jump">, scope: Scope): Stream {
    if (keyword === "return") {
      const stream = value ? this.statement(value, scope) : NOTHING;
      scope.departures?.push(scope.fork({ status: knowing(regardless(scope.status)) }));
      scope.status = ENDED;
      return stream;
    }
    const code = this.captured(value, scope);
    const known = regardless(scope.status);
    const loop = scope.loops.at(-1);
    if (keyword === "throw") {
      if (scope.tested || (scope.variables.has("$erroractionpreference") && !isStopping(scope))) return NOTHING;
      scope.exits.push({ ifOk: "never", ifFailed: known });
    } else if (keyword === "exit") {
      const ifZero = /^[1-9]\d?$/.test(String(code)) ? "never" : (this.objects.of(code).proves?.ifFalse ?? []);
      scope.exits.push({ ifOk: both(known, ifZero), ifFailed: known });
    } else {
      loop?.break.push(scope.fork());
      // Outside a loop, as in `ForEach-Object`, these end the script. A caller's loop would catch them instead.
      if (!loop) scope.exits.push(knowing(known));
      return NOTHING;
    }
    scope.status = ENDED;
    return NOTHING;
  }
}

/** With any other preference, such as `SilentlyContinue`, a script may go on after `throw`. */
function isStopping({ variables }: Scope): boolean {
  return /^(stop|continue)$/i.test(variables.get("$erroractionpreference")?.values?.[0] ?? "");
}

/** Analyses PowerShell text. In a script file, `scope.parameters` has its path and its arguments. */
export function runPowerShell(line: Line, text: string, scope: Scope, label?: string): Output {
  const args = wordsAsArguments(scope.parameters?.slice(1) ?? []);
  scope.tested = false;
  const stream = new PowerShellWalker(line).script(text, scope, label, args);
  // A script file ends with 0 whatever its last command did.
  if (scope.parameters) scope.status = knowing(regardless(scope.status));
  return () => asLines(stream());
}
