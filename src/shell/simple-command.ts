import type { Assignment, Command, CompoundList, PipelineNode } from "unbash";
import type { Expander } from "./expand.ts";
import { Files } from "./files.ts";
import { invoke } from "./invoke.ts";
import { checkLength } from "./limits.ts";
import type { Line } from "./line.ts";
import { LOCAL } from "./programs/variables.ts";
import { Redirects } from "./redirects.ts";
import { type Definition, type Output, type Scope, SILENT } from "./scope.ts";
import { eitherStatus, knowing, regardless } from "./success.ts";

interface Flow {
  expander(scope: Scope): Expander;
  node(node: PipelineNode | CompoundList, scope: Scope): Output;
}

/** A command with its assignments and redirections. */
export class SimpleCommands {
  private readonly line: Line;
  private readonly walker: Flow;

  constructor(line: Line, walker: Flow) {
    this.line = line;
    this.walker = walker;
  }

  /** Runs a command in each directory that the shell may be in. */
  run(node: Command, scope: Scope): Output {
    const elsewhere = scope.alternates.map((cwd) => scope.fork({ cwd, alternates: [] }));
    scope.alternates = [];
    const output = this.command(node, scope);
    for (const other of elsewhere) this.command(node, other);
    if (elsewhere.length === 0) return output;
    scope.mayAlsoBeIn(elsewhere.map(({ cwd }) => cwd));
    scope.status = eitherStatus([scope, ...elsewhere].map(({ status }) => status));
    return output;
  }

  private command(node: Command, scope: Scope): Output {
    const { line } = this;
    line.step();
    const expander = this.walker.expander(scope);
    const source = scope.source.slice(node.pos, node.end);
    const argv = (node.name ? [node.name, ...node.args] : []).flatMap((word) =>
      word.type === "Word" ? expander.fields(word) : this.declaration(node, word, expander, scope),
    );
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    const own = assignments.length > 0 && argv.length > 0 ? scope.fork() : scope;
    for (const assignment of assignments) assign(assignment, this.walker.expander(own), own, own !== scope);
    const redirects = new Redirects(node.redirects, expander, new Files(line, scope, source), line);
    const before = node.redirects.length > 0 ? scope.fork() : scope;
    const firstEffect = line.effects.length;
    // `$(< file)` is the file's content.
    const run = () => (argv.length === 0 ? (redirects.stdin ?? SILENT) : this.call(argv, own, source));
    const output = withStdin(own, redirects.stdin, run);
    if (own !== scope) keepChanges(scope, own, assignments);
    scope.lastArgument = argv.at(-1);
    scope.status = argv.length > 0 ? own.status : knowing(regardless(scope.status));
    const via = line.effects[firstEffect];
    return redirects.apply(new Files(line, before, source, via?.kind === "run" ? via : scope.via), output);
  }

  /** An argument of `export` or `declare`. Arrays are assigned here, as a string can't carry them. */
  private declaration({ name }: Command, word: Assignment, expander: Expander, scope: Scope): string[] {
    if (word.value.type === "Word" && !word.append) return [`${word.name}=${expander.text(word.value)}`];
    if (LOCAL.test(name?.value ?? "")) scope.shadow(word.name);
    assign(word, expander, scope, false);
    return [];
  }

  private call(argv: string[], scope: Scope, source: string): Output {
    const meanings = scope.functions.get(argv[0] ?? "") ?? [undefined];
    const run = (defined: Definition | undefined, own: Scope) =>
      defined ? this.callFunction(defined, argv, own) : invoke(this.line, argv, own, source);
    if (meanings.length === 1) return run(meanings[0], scope);
    const forks = meanings.map(() => scope.fork());
    for (const [index, fork] of forks.entries()) run(meanings[index], fork);
    scope.join(forks);
    return () => this.line.holes.make(`$(${source})`);
  }

  private callFunction(defined: Definition, argv: string[], scope: Scope): Output {
    const { parameters, source: outer, returns, shadowed } = scope;
    Object.assign(scope, {
      parameters: [parameters?.[0] ?? "bash", ...argv.slice(1)],
      source: defined.source,
      returns: [],
      shadowed: new Map(),
    });
    const output = this.line.nested(() => this.walker.node(defined.body, scope));
    for (const [name, values] of scope.shadowed ?? []) restore(scope, name, values);
    Object.assign(scope, {
      parameters,
      source: outer,
      returns,
      shadowed,
      status: eitherStatus([scope.status, ...(scope.returns ?? [])]),
    });
    return output;
  }
}

/** `IFS= read x` and `CDPATH= cd x` change the shell itself. Only the assignments in front of them are undone. */
function keepChanges(scope: Scope, own: Scope, assignments: Assignment[]): void {
  for (const { name } of assignments) restore(own, name, scope.variables.get(name));
  const { variables, cwd, fallback, previous, pushed, settings } = own;
  Object.assign(scope, { variables, cwd, fallback, previous, pushed, settings });
}

function restore({ variables }: Scope, name: string, values: string[] | undefined): void {
  if (values) variables.set(name, values);
  else variables.delete(name);
}

function assign({ name, value, append, index }: Assignment, expander: Expander, scope: Scope, exported: boolean): void {
  const values =
    value.type === "Word" ? [expander.text(value)] : value.elements.flatMap((word) => expander.fields(word));
  const old = append ? scope.variables.get(name) : [];
  if (index) expander.visit(index);
  const hasKeys = value.type !== "Word" && value.elements.some(({ text }) => /^\[.*\]=/s.test(text));
  if (index || hasKeys || !old) scope.variables.delete(name);
  else if (value.type === "Word") scope.assign(name, [checkLength((old[0] ?? "") + values[0])], exported);
  else scope.assign(name, [...old, ...values]);
}

export function withStdin(scope: Scope, stdin: Output | undefined, run: () => Output): Output {
  const outer = scope.stdin;
  scope.stdin = stdin ?? outer;
  const output = run();
  scope.stdin = outer;
  return output;
}
