import type { Assignment, Command } from "unbash";
import { assign } from "./assignments.ts";
import type { Expander } from "./expansion/expand.ts";
import { invoke } from "./invoke.ts";
import { isTooRecursive } from "./limits.ts";
import type { Line } from "./line.ts";
import { join, mayHaveLeftAt } from "./merging.ts";
import { declareName } from "./programs/variables.ts";
import { Redirects } from "./redirects.ts";
import { type FunctionDefinition, type Output, type Scope, SILENT } from "./scope.ts";
import { eitherStatus, knowing, regardless } from "./success.ts";
import type { Walker } from "./walker.ts";

/** A command with its assignments and redirections. */
export class SimpleCommands {
  private readonly line: Line;
  private readonly walker: Walker;

  constructor(line: Line, walker: Walker) {
    this.line = line;
    this.walker = walker;
  }

  run(node: Command, scope: Scope): Output {
    const { line } = this;
    line.step();
    const expander = this.walker.expander(scope);
    const source = scope.source.slice(node.pos, node.end);
    if (scope.unsure.has("directory")) line.giveUp("value", "$PWD");
    const argv: string[] = [];
    for (const word of node.name ? [node.name, ...node.args] : []) {
      const fields = word.type === "Word" ? expander.fields(word) : this.declaration(argv, word, expander, scope);
      for (const field of fields) argv.push(field);
    }
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    const isRedirected = node.redirects.length > 0 || scope.channels.has(1);
    const redirected = () => (isRedirected ? new Redirects(node.redirects, expander, line, scope, source) : undefined);
    // Assignments in front of a program aren't seen by its redirections, and last only as long as it runs.
    const early = argv.length > 0 ? redirected() : undefined;
    const outer = argv.length > 0 ? assignments.map(({ name }) => [name, scope.saved(name)] as const) : undefined;
    for (const assignment of assignments) {
      assign(assignment, expander, scope);
      if (outer) scope.export(assignment.name);
    }
    const redirects = early ?? redirected();
    const firstEffect = line.effects.length;
    // `$(< file)` is the file's content.
    const run = () => (argv.length === 0 ? (redirects?.stdin ?? SILENT) : this.call(argv, scope, source));
    const output = redirects ? redirects.around(scope, run, argv.length === 1 && argv[0] === "exec") : run();
    for (const [name, saved] of outer ?? []) scope.restore(name, saved);
    scope.lastArgument = argv.at(-1);
    if (argv.length === 0) scope.status = knowing(regardless(scope.status));
    const via = line.effects[firstEffect];
    return redirects?.apply(via?.kind === "run" ? via : scope.via, output) ?? output;
  }

  /** An argument of `export` or `declare`. Arrays are assigned here, as a string can't carry them. */
  private declaration([program = "", ...args]: string[], word: Assignment, expander: Expander, scope: Scope): string[] {
    const { name, value, append, index } = word;
    if (value.type === "Word" && !index) return [`${name}${append ? "+" : ""}=${expander.assigned(value)}`];
    // The elements are expanded before a local variable hides the one that they may name.
    const outer = scope.fork();
    declareName(scope, program, args.filter((arg) => arg[0] === "-").join(""), name);
    assign(word, this.walker.expander(outer), scope);
    return [];
  }

  private call(argv: string[], scope: Scope, source: string): Output {
    const meanings = scope.functions.get(argv[0] ?? "");
    if (!meanings) return invoke(this.line, argv, scope, source);
    const run = (defined: FunctionDefinition | undefined, own: Scope) =>
      defined ? this.callFunction(defined, argv, own) : invoke(this.line, argv, own, source);
    if (meanings.length === 1) return run(meanings[0], scope);
    const forks = meanings.map(() => scope.fork());
    for (const [index, fork] of forks.entries()) this.walker.optional(() => run(meanings[index], fork));
    join(scope, forks);
    return () => this.line.holes.make(`$(${source})`);
  }

  private callFunction(defined: FunctionDefinition, [name = "", ...args]: string[], scope: Scope): Output {
    const { parameters, source, returns, shadowed, departures, loops, calls } = scope;
    if (
      isTooRecursive(calls, defined) ||
      this.line.skim?.isRepeat(defined, args, scope, this.line.steps, this.line.task !== undefined)
    ) {
      this.line.giveUp("program", name);
      scope.status = knowing(regardless(scope.status));
      return () => this.line.holes.make(`$(${name})`);
    }
    const meanings = scope.functions.get(name) ?? [];
    if (defined.isAlias && scope.functions.get(args[0] ?? "")?.some((each) => each?.isAlias))
      this.line.giveUp("program", `${name} ${args[0]}`);
    // An alias isn't expanded inside itself.
    if (defined.isAlias)
      scope.define(
        name,
        meanings.filter((each) => !each?.isAlias),
      );
    Object.assign(scope, {
      parameters: [parameters?.[0] ?? "bash", ...args],
      source: defined.source,
      returns: [],
      departures: [],
      loops: [],
      calls: [...calls, defined],
      shadowed: new Map(),
    });
    const walk = () => this.line.nested(() => this.walker.node(defined.body, scope));
    const output = this.line.skim ? this.line.skim.follow(defined, args, walk) : walk();
    const early = scope.departures ?? [];
    for (const each of early) each.parameters = scope.parameters;
    mayHaveLeftAt(scope, early);
    for (const [variable, outer] of scope.shadowed ?? []) scope.restore(variable, outer);
    if (defined.isAlias) scope.define(name, meanings);
    const status = eitherStatus([scope.status, ...(scope.returns ?? [])]);
    Object.assign(scope, { parameters, source, returns, shadowed, departures, loops, calls, status });
    return early.length > 0 ? this.line.doubted(output) : output;
  }
}
