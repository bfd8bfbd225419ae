import type {
  AndOr,
  Case,
  CompoundList,
  If,
  ParsedScript,
  Pipeline,
  PipelineNode,
  Redirected,
  Statement,
} from "unbash";
import { parse } from "unbash";
import type { RunEffect } from "../core/effect.ts";
import { sendOutput } from "../core/output.ts";
import { andOr, isNegated } from "./and-or.ts";
import { Expander } from "./expansion/expand.ts";
import { Files } from "./files.ts";
import { checkLength, LIMITS, PastLimit } from "./limits.ts";
import type { Line } from "./line.ts";
import { Loops } from "./loops.ts";
import { endProcess, join, mayHaveLeftAt } from "./merging.ts";
import { passedStatus } from "./pipe-status.ts";
import { Redirects } from "./redirects.ts";
import { joined, type Output, type Scope, SILENT } from "./scope.ts";
import { SimpleCommands } from "./simple-command.ts";
import { both, eitherStatus, knowing, regardless } from "./success.ts";
import { KnownBranches } from "./tasks/branches.ts";
import type { Walker } from "./walker.ts";
import { isZsh } from "./zsh/settings.ts";
import { rewrittenAsBash } from "./zsh/syntax.ts";

/** `set -e` ends the shell when one of these fails. A group or an `if` is judged only by the commands inside it. */
function tripsErrexit(node: Statement["command"] | CompoundList): boolean {
  if (node.type === "Redirected") return tripsErrexit(node.command);
  if (node.type !== "Pipeline") return node.type === "Command" || node.type === "Subshell";
  return !isNegated(node) && (node.commands.length > 1 || node.commands.every(tripsErrexit));
}

function waysOut({ exits, returns, loops }: Scope): number {
  const loop = loops.at(-1);
  return exits.length + (returns?.length ?? 0) + (loop ? loop.break.length + loop.continue.length : 0);
}

/** Follows a script's control flow. Every branch counts as taken, unless a task's known values rule it out. */
export class ScriptWalker implements Walker {
  private readonly line: Line;
  private readonly commands: SimpleCommands;
  /** The pipelines of which the `exit` that follows passes on one stage's status. */
  private readonly passedStages = new Map<Pipeline, number>();

  constructor(line: Line) {
    this.line = line;
    this.commands = new SimpleCommands(line, this);
  }

  /** `label` names the text in messages, where it is a file's content. */
  script(text: string, scope: Scope, label = text): Output {
    const outer = scope.source;
    scope.source = text;
    const output = this.parsed(parse(label === text ? checkLength(text) : text), scope, label);
    scope.source = outer;
    return output;
  }

  private parsed(script: ParsedScript, scope: Scope, label: string): Output {
    const outer = scope.source;
    const rewritten = isZsh(scope) ? rewrittenAsBash(outer.slice(script.pos, script.end), script) : undefined;
    scope.source = rewritten?.[0] ?? outer;
    const output = this.commandsOf(rewritten?.[1] ?? script, scope, label);
    scope.source = outer;
    return output;
  }

  private commandsOf(script: ParsedScript, scope: Scope, label: string): Output {
    if (script.errors?.some(({ message }) => message.includes("nesting depth"))) {
      throw new PastLimit(`the command is nested more than ${LIMITS.depth} deep`);
    }
    if (script.errors?.[0]) this.line.giveUp("syntax", label, script.errors[0].message);
    const { length } = scope.exits;
    const output = this.line.nested(() => this.statements(script.commands, scope));
    return scope.exits.length > length ? this.line.doubted(output) : output;
  }

  expander(scope: Scope): Expander {
    return new Expander(this.line, scope, (script, outer) => {
      const source = script.source ?? outer.source;
      // A substitution doesn't inherit `set -e`.
      const inner = outer.subshell({ source, alternates: [], tested: true, channels: outer.capturing() });
      const first = this.line.effects.length;
      const output = this.parsed(script, inner, source.slice(script.pos, script.end));
      sendOutput(this.line.effects.slice(first), "captured");
      endProcess(inner);
      return output;
    });
  }

  private statements(typed: readonly Statement[], scope: Scope): Output {
    const statements = [...typed];
    const before = waysOut(scope);
    const outputs: Output[] = [];
    for (const [index, statement] of statements.entries()) {
      if (waysOut(scope) > before) break;
      const passed = passedStatus(statement, statements[index + 1], scope, this.line.facts);
      if (passed) {
        this.passedStages.set(passed.pipeline, passed.stage);
        statements[index + 1] = passed.exit;
      }
      outputs.push(this.statement(statement, scope));
    }
    // What follows an `exit`, `return`, `break` or `continue` may be skipped.
    const hasLeft = this.line.task && regardless(scope.status) === "never";
    if (outputs.length < statements.length && !hasLeft)
      this.line.tentatively(() => {
        for (const statement of statements.slice(outputs.length)) outputs.push(this.statement(statement, scope));
      });
    return joined(outputs);
  }

  private statement(statement: Statement, scope: Scope): Output {
    if (this.line.skim?.isIdle(statement, scope)) return () => this.line.holes.make("");
    const { command, background } = statement;
    // A function that starts itself in the background, as a fork bomb does, is followed until the line is past a limit.
    const own = background ? scope.subshell({ calls: [] }) : scope;
    const run = () => (command.type === "AndOr" ? this.list(command, own) : this.node(command, own));
    const { pipes } = this.line;
    const waiting = pipes.size;
    const output = background ? this.hiding("background", run) : run();
    if (pipes.size > waiting)
      for (const pipe of [...pipes.values()].slice(waiting)) pipe(() => this.line.holes.make(""));
    const exitsOnFailure = scope.settings.has("errexit") && !scope.tested && tripsErrexit(command);
    if (background) endProcess(own);
    if (background) scope.status = knowing(regardless(scope.status));
    else if (exitsOnFailure) scope.status = knowing(scope.status.ifOk);
    if (scope.fallback !== undefined && !exitsOnFailure) scope.mayAlsoBeIn([scope.fallback]);
    scope.fallback = undefined;
    return output;
  }

  private known(scope: Scope): KnownBranches | undefined {
    return this.line.task && new KnownBranches(scope, this.expander(scope), new Files(this.line, scope, ""));
  }

  private list(node: AndOr, scope: Scope): Output {
    const [first, second, ...rest] = node.commands;
    const holds = this.known(scope)?.holds(first);
    if (holds === undefined || !first || !second) return andOr(node, scope, this.line, this);
    // A test whose result is known either skips the next command, or leaves the list to it.
    const next = holds === (node.operators[0] === "&&") ? second : first;
    if (rest.length === 0) return this.node(next, scope);
    return this.list({ ...node, commands: [next, ...rest], operators: node.operators.slice(1) }, scope);
  }

  /** Records why the line's exit status doesn't show whether these runs succeeded. */
  private hiding(reason: RunEffect["hidden"], run: () => Output): Output {
    const first = this.line.effects.length;
    const output = run();
    for (const effect of this.line.effects.slice(first)) if (effect.kind === "run") effect.hidden ??= reason;
    return output;
  }

  /** Notes that these effects may be skipped. */
  optional(run: () => Output): Output {
    const { effects } = this.line;
    const first = effects.length;
    const output = run();
    for (const effect of effects.slice(first)) effect.branchEnd ??= effects.length;
    return output;
  }

  /** A command whose status is looked at, so that `set -e` doesn't apply inside it. */
  tested(node: PipelineNode | CompoundList, scope: Scope): Output {
    const { tested } = scope;
    scope.tested = true;
    const output = this.node(node, scope);
    scope.tested = tested;
    return output;
  }

  private pipeline(node: Pipeline, scope: Scope): Output {
    const { tested } = scope;
    const [first, second] = node.commands;
    scope.tested ||= node.prefixes.some(({ type }) => type === "Negation");
    const output = first && !second ? this.node(first, scope) : this.everywhere(scope, (own) => this.stages(node, own));
    scope.tested = tested;
    if (isNegated(node) && scope.fallback !== undefined) scope.mayAlsoBeIn([scope.fallback]);
    if (isNegated(node)) scope.status = { ifOk: scope.status.ifFailed, ifFailed: scope.status.ifOk };
    return output;
  }

  /** With `pipefail`, a zero status needs every stage to succeed. Still, all of them start together. */
  private stages(node: Pipeline, scope: Scope): Output {
    const { commands, operators } = node;
    const passed = this.passedStages.get(node);
    this.passedStages.delete(node);
    const known = regardless(scope.status);
    const first = this.line.effects.length;
    let ifOk = known;
    let output = scope.stdin;
    let previous = first;
    for (const [index, command] of commands.entries()) {
      const isLast = index === commands.length - 1;
      const channels = isLast ? scope.channels : scope.capturing();
      const isInShell = isLast && scope.settings.has("lastpipe");
      const stage = scope[isInShell ? "fork" : "subshell"]({ stdin: output, status: knowing(known), channels });
      const counts = passed === undefined ? isLast || scope.settings.has("pipefail") : index === passed;
      const errors: Output[] = [];
      const start = this.line.effects.length;
      if (operators[index] === "|&")
        stage.channels = new Map([...channels, [2, { send: (text) => errors.push(text) }]]);
      output = counts ? this.node(command, stage) : this.hiding("piped", () => this.node(command, stage));
      if (errors.length > 0) output = this.line.doubted(joined([output, ...errors]));
      const runs = this.line.effects.slice(start).filter((effect) => effect.kind === "run");
      const readers = runs.filter((run) => run.output !== "captured");
      sendOutput(this.line.effects.slice(previous, start), readers);
      previous = start;
      const status = isInShell ? stage.status : endProcess(stage);
      if (isInShell) join(scope, [stage.fork({ stdin: scope.stdin })]);
      if (counts) ifOk = both(ifOk, status.ifOk);
    }
    const pipeline = {};
    for (const effect of this.line.effects.slice(first)) if (effect.kind === "run") effect.pipeline ??= pipeline;
    scope.status = { ifOk, ifFailed: known };
    return output ?? SILENT;
  }

  private branch(body: CompoundList | undefined, scope: Scope): Output {
    return body ? this.optional(() => this.line.tentatively(() => this.statements(body.commands, scope))) : SILENT;
  }

  private eitherOutput(outputs: Output[]): Output {
    return this.line.doubted(joined([...outputs, () => this.line.holes.make("")]));
  }

  private choice(node: Case, scope: Scope): Output {
    const chosen = this.known(scope)?.chosen(node);
    if (chosen) return this.statements(chosen[0]?.body.commands ?? [], scope);
    const { word, items } = node;
    for (const each of [word, ...items.flatMap(({ pattern }) => pattern)]) this.expander(scope).visit(each);
    const ways = [scope.fork()];
    /** The shell as it may be when a pattern is tried, which after `;;&` is past earlier items. */
    const trying = scope.fork();
    const outputs = items.map(({ body, terminator }, index) => {
      const way = trying.fork();
      if (items[index - 1]?.terminator === ";&") join(way, [trying.fork(), ...ways.slice(-1)]);
      ways.push(way);
      const output = this.branch(body, way);
      if (terminator === ";;&") join(trying, [trying.fork(), way]);
      return output;
    });
    join(scope, [...ways.slice(1), ...ways.slice(0, 1)]);
    return this.eitherOutput(outputs);
  }

  private conditional(node: If, scope: Scope): Output {
    const holds = this.known(scope)?.holds(node.clause);
    const [next, ...later] = node.elif;
    if (holds === false && next) return this.conditional({ ...node, ...next, type: "If", elif: later }, scope);
    if (holds !== undefined) return this.statements((holds ? node.then : node.else)?.commands ?? [], scope);
    const arms = [node, ...node.elif];
    const ways = arms.map(({ clause }, index) => {
      if (index === 0) this.tested(clause, scope);
      else this.optional(() => this.tested(clause, scope));
      const { ifOk, ifFailed } = scope.status;
      scope.status = knowing(ifFailed);
      return scope.fork({ status: knowing(ifOk) });
    });
    ways.push(scope.fork());
    const bodies = [...arms.map((arm) => arm.then), node.else];
    const outputs = ways.map((way, index) => this.branch(bodies[index], way));
    join(scope, ways);
    return this.eitherOutput(outputs);
  }

  /** Runs a command in each directory that the shell may be in. */
  private everywhere(scope: Scope, run: (scope: Scope) => Output): Output {
    if (scope.alternates.length === 0) return run(scope);
    const elsewhere = scope.alternates.map((cwd) => scope.fork({ cwd, alternates: [], previous: undefined }));
    scope.alternates = [];
    const { inputs } = this.line;
    const unread = inputs.mark();
    const output = this.line.tentatively(() => {
      const first = run(scope);
      for (const other of elsewhere) inputs.aside(unread, () => run(other));
      return this.line.doubted(first);
    });
    mayHaveLeftAt(scope, elsewhere);
    scope.mayAlsoBeIn(elsewhere.flatMap(({ fallback }) => fallback ?? []));
    scope.status = eitherStatus([scope, ...elsewhere].map(({ status }) => status));
    return output;
  }

  private redirected(node: Redirected, scope: Scope): Output {
    const source = scope.source.slice(node.pos, node.end);
    const redirects = new Redirects(node.redirects, this.expander(scope), this.line, scope, source);
    // Without its input, the command doesn't start.
    const skipped = redirects.lacksInput ? [scope.fork()] : [];
    const output = redirects.around(scope, () => this.node(node.command, scope));
    mayHaveLeftAt(scope, skipped);
    return redirects.apply(scope.via, output);
  }

  node(node: PipelineNode | CompoundList, scope: Scope): Output {
    if (node.type !== "Command" && node.type !== "CompoundList") scope.status = knowing(regardless(scope.status));
    switch (node.type) {
      case "Command":
        return this.everywhere(scope, (own) => this.commands.run(node, own));
      case "Pipeline":
        return this.pipeline(node, scope);
      case "CompoundList":
        return this.statements(node.commands, scope);
      case "BraceGroup":
        return this.node(node.body, scope);
      case "Coproc":
        return this.hiding("background", () =>
          this.node(node.body, scope.subshell({ stdin: () => this.line.holes.make("") })),
        );
      case "Subshell": {
        const inner = scope.subshell();
        const output = this.node(node.body, inner);
        scope.status = { ...scope.status, ifOk: endProcess(inner).ifOk };
        return inner.exits.length > 0 ? this.line.doubted(output) : output;
      }
      case "Redirected":
        return this.everywhere(scope, (own) => this.redirected(node, own));
      case "If":
        return this.conditional(node, scope);
      case "Case":
        return this.choice(node, scope);
      case "For":
      case "Select":
        return this.everywhere(scope, (own) => new Loops(this.line, this).run(node, own));
      case "While":
        if (this.known(scope)?.holds(node.clause) === (node.kind === "until")) return SILENT;
        return new Loops(this.line, this).run(node, scope);
      case "ArithmeticFor":
        return new Loops(this.line, this).run(node, scope);
      case "Function":
        if (node.name.value === "command_not_found_handle") this.line.giveUp("program", node.name.value);
        scope.define(node.name.value, [{ body: node.body, source: scope.source }]);
        return SILENT;
      default:
        this.expander(scope).visit(node);
        return SILENT;
    }
  }
}
