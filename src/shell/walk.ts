import type {
  AndOr,
  Assignment,
  Command,
  CompoundList,
  For,
  ParsedScript,
  PipelineNode,
  Select,
  Statement,
} from "unbash";
import { parse } from "unbash";
import { Expander } from "./expand.ts";
import { Files } from "./files.ts";
import { invoke } from "./invoke.ts";
import { checkLength, LIMITS, PastLimit } from "./limits.ts";
import type { Line } from "./line.ts";
import { Redirects } from "./redirects.ts";
import type { Output, Scope } from "./scope.ts";

const SILENT: Output = () => "";

function joined(outputs: Output[]): Output {
  return () => outputs.reduce((text, output) => checkLength(text + output()), "");
}

/** Follows a script's control flow. Every branch counts as taken. */
export class Walker {
  private readonly line: Line;

  constructor(line: Line) {
    this.line = line;
  }

  /** `label` names the text in messages, where it is a file's content. */
  script(text: string, scope: Scope, label = text): Output {
    const outer = scope.source;
    scope.source = text;
    const output = this.parsed(parse(checkLength(text)), scope, label);
    scope.source = outer;
    return output;
  }

  private parsed(script: ParsedScript, scope: Scope, label: string): Output {
    if (script.errors?.some(({ message }) => message.includes("nesting depth"))) {
      throw new PastLimit(`the command is nested more than ${LIMITS.depth} deep`);
    }
    if (script.errors?.[0]) this.line.giveUp("syntax", label, script.errors[0].message);
    return this.line.nested(() => this.statements(script.commands, scope));
  }

  private expander(scope: Scope): Expander {
    return new Expander(this.line, scope, (script, outer) => {
      const source = script.source ?? outer.source;
      return this.parsed(script, outer.fork({ source, alternates: [] }), source.slice(script.pos, script.end));
    });
  }

  private statements(statements: readonly Statement[], scope: Scope): Output {
    const outputs = statements.map(({ command, background }) => {
      const own = background ? scope.fork() : scope;
      const output = command.type === "AndOr" ? this.andOr(command, own) : this.node(command, own);
      if (scope.fallback !== undefined && !scope.settings.has("errexit")) scope.mayAlsoBeIn([scope.fallback]);
      scope.fallback = undefined;
      return output;
    });
    return joined(outputs);
  }

  private andOr({ commands, operators }: AndOr, scope: Scope): Output {
    const outputs = commands.map((command, index) => {
      if (operators[index - 1] !== "||") return this.node(command, scope);
      const onFailure = scope.fork(scope.fallback === undefined ? {} : { cwd: scope.fallback, fallback: undefined });
      this.node(command, onFailure);
      scope.fallback = undefined;
      scope.join([scope.fork(), onFailure]);
      return () => this.line.holes.make("");
    });
    // `test && exit` may not have exited.
    scope.ended = false;
    return joined(outputs);
  }

  private branches(bodies: (CompoundList | undefined)[], scope: Scope): Output {
    const forks = bodies.map(() => scope.fork());
    const outputs = bodies.map((body, index) =>
      body ? this.statements(body.commands, forks[index] as Scope) : SILENT,
    );
    scope.join(forks);
    return joined([...outputs, () => this.line.holes.make("")]);
  }

  private node(node: PipelineNode | CompoundList, scope: Scope): Output {
    switch (node.type) {
      case "Command":
        return this.everywhere(node, scope);
      case "Pipeline": {
        const [only, second] = node.commands;
        if (only && !second) return this.node(only, scope);
        return (
          node.commands.reduce<Output | undefined>(
            (stdin, each) => this.node(each, scope.fork({ stdin })),
            scope.stdin,
          ) ?? SILENT
        );
      }
      case "CompoundList":
        return this.statements(node.commands, scope);
      case "BraceGroup":
        return this.node(node.body, scope);
      case "Subshell":
      case "Coproc":
        return this.node(node.body, scope.fork());
      case "Redirected": {
        const files = new Files(this.line, scope.fork(), scope.source.slice(node.pos, node.end), scope.via);
        const redirects = new Redirects(node.redirects, this.expander(scope), files, this.line);
        return redirects.apply(
          files,
          withStdin(scope, redirects.stdin, () => this.node(node.command, scope)),
        );
      }
      case "If":
        for (const { clause } of [node, ...node.elif]) this.node(clause, scope);
        return this.branches([node.then, ...node.elif.map((elif) => elif.then), node.else], scope);
      case "Case":
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
          this.expander(scope).visit(word);
        return this.branches([...node.items.map(({ body }) => body), undefined], scope);
      case "While":
        this.node(node.clause, scope);
        return this.branches([node.body, undefined], scope);
      case "For":
      case "Select":
        return this.loop(node, scope);
      case "ArithmeticFor":
        for (const part of [node.initialize, node.test, node.update]) if (part) this.expander(scope).visit(part);
        return this.branches([node.body, undefined], scope);
      case "Function":
        scope.functions.set(node.name.value, { body: node.body, source: scope.source });
        return SILENT;
      default:
        this.expander(scope).visit(node);
        return SILENT;
    }
  }

  private loop({ name, wordlist, body }: For | Select, scope: Scope): Output {
    const { line } = this;
    const expander = this.expander(scope);
    const values = wordlist?.flatMap((word) => expander.fields(word)) ??
      scope.parameters?.slice(1) ?? [line.holes.make("$@")];
    const outputs: Output[] = [];
    for (const [round, value] of values.entries()) {
      // The rest of a long loop is one round, over a value that stands for all of the remaining files.
      const last = round === LIMITS.rounds || line.steps > LIMITS.steps / 4;
      const rest = last ? values.slice(round).flatMap((each) => line.targets(each, scope.cwd) ?? []) : [];
      scope.assign(name.value, [last && round < values.length - 1 ? line.holes.make(`$${name.value}`, rest) : value]);
      outputs.push(this.node(body, scope));
      if (last) break;
    }
    return joined(outputs);
  }

  /** Runs a command in each directory that the shell may be in. */
  private everywhere(node: Command, scope: Scope): Output {
    const elsewhere = scope.alternates.map((cwd) => scope.fork({ cwd, alternates: [] }));
    scope.alternates = [];
    const output = this.command(node, scope);
    for (const other of elsewhere) this.command(node, other);
    if (elsewhere.length > 0) scope.mayAlsoBeIn(elsewhere.map(({ cwd }) => cwd));
    return output;
  }

  private command(node: Command, scope: Scope): Output {
    const { line } = this;
    line.step();
    const expander = this.expander(scope);
    const source = scope.source.slice(node.pos, node.end);
    const argv = (node.name ? [node.name, ...node.args] : []).flatMap((word) =>
      word.type === "Word" ? expander.fields(word) : this.declaration(word, expander, scope),
    );
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    const own = assignments.length > 0 && argv.length > 0 ? scope.fork() : scope;
    for (const assignment of assignments) assign(assignment, this.expander(own), own, own !== scope);
    const redirects = new Redirects(node.redirects, expander, new Files(line, scope, source), line);
    const before = node.redirects.length > 0 ? scope.fork() : scope;
    const firstEffect = line.effects.length;
    // `$(< file)` is the file's content.
    const run = () => (argv.length === 0 ? (redirects.stdin ?? SILENT) : this.call(argv, own, source));
    const output = withStdin(own, redirects.stdin, run);
    if (own !== scope && argv[0] === "read") scope.variables = own.variables;
    const via = line.effects[firstEffect];
    return redirects.apply(new Files(line, before, source, via?.kind === "run" ? via : scope.via), output);
  }

  /** An argument of `export` or `declare`. Arrays are assigned here, as a string can't carry them. */
  private declaration(word: Assignment, expander: Expander, scope: Scope): string[] {
    if (word.value.type === "Word" && !word.append) return [`${word.name}=${expander.text(word.value)}`];
    assign(word, expander, scope, false);
    return [];
  }

  private call(argv: string[], scope: Scope, source: string): Output {
    const defined = scope.functions.get(argv[0] ?? "");
    if (!defined) return invoke(this.line, argv, scope, source);
    const { parameters, source: outer } = scope;
    Object.assign(scope, { parameters: [parameters?.[0] ?? "bash", ...argv.slice(1)], source: defined.source });
    const output = this.line.nested(() => this.node(defined.body, scope));
    Object.assign(scope, { parameters, source: outer, ended: false });
    return output;
  }
}

function assign({ name, value, append, index }: Assignment, expander: Expander, scope: Scope, exported: boolean): void {
  const values =
    value.type === "Word" ? [expander.text(value)] : value.elements.flatMap((word) => expander.fields(word));
  const old = append ? scope.variables.get(name) : [];
  if (index || !old) scope.variables.delete(name);
  else if (value.type === "Word") scope.assign(name, [checkLength((old[0] ?? "") + values[0])], exported);
  else scope.assign(name, [...old, ...values]);
}

function withStdin(scope: Scope, stdin: Output | undefined, run: () => Output): Output {
  const outer = scope.stdin;
  scope.stdin = stdin ?? outer;
  const output = run();
  scope.stdin = outer;
  return output;
}
