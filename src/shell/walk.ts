import type {
  AndOr,
  CompoundList,
  For,
  If,
  ParsedScript,
  Pipeline,
  PipelineNode,
  Select,
  Statement,
  While,
} from "unbash";
import { parse } from "unbash";
import type { RunEffect } from "../core/effect.ts";
import { Expander } from "./expand.ts";
import { Files } from "./files.ts";
import { isKnown } from "./holes.ts";
import { checkLength, LIMITS, PastLimit } from "./limits.ts";
import type { Line } from "./line.ts";
import { Redirects } from "./redirects.ts";
import { common, type Output, type Scope, SILENT } from "./scope.ts";
import { SimpleCommands, withStdin } from "./simple-command.ts";
import { both, eitherStatus, knowing, regardless, type Succeeded } from "./success.ts";

function isNegated({ prefixes }: Pipeline): boolean {
  return prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
}

/** `set -e` ends the shell when one of these fails. A group or an `if` is judged only by the commands inside it. */
function tripsErrexit(node: Statement["command"] | CompoundList): boolean {
  if (node.type === "Redirected") return tripsErrexit(node.command);
  if (node.type !== "Pipeline") return node.type === "Command" || node.type === "Subshell";
  return !isNegated(node) && (node.commands.length > 1 || node.commands.every(tripsErrexit));
}

function programOf(node: Statement["command"] | undefined): string | undefined {
  return node?.type === "Command" ? node.name?.value : undefined;
}

const TESTS = /^(\[|test|false|[ef]?grep|rg|pgrep|cmp|diff|which|type|hash|command)$/;

/** Unlike `mkdir` or `npm ci`, a test is as likely to fail as not. */
function isTest(node: PipelineNode): boolean {
  if (node.type === "Pipeline") return isNegated(node) || node.commands.slice(-1).some(isTest);
  if (node.type === "Redirected") return isTest(node.command);
  return node.type === "TestCommand" || node.type === "ArithmeticCommand" || TESTS.test(programOf(node) ?? "");
}

/** After these, `&&` is only a way to write `;`. */
const HARDLY_FAILS = /^(cd|pushd|popd|pwd|ls|mkdir|set|export|echo|printf|cat|head|tail|true)$/;

function joined(outputs: Output[]): Output {
  return () => outputs.reduce((text, output) => checkLength(text + output()), "");
}

/** Follows a script's control flow. Every branch counts as taken. */
export class Walker {
  private readonly line: Line;
  private readonly commands: SimpleCommands;

  constructor(line: Line) {
    this.line = line;
    this.commands = new SimpleCommands(line, this);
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

  expander(scope: Scope): Expander {
    return new Expander(this.line, scope, (script, outer) => {
      const source = script.source ?? outer.source;
      // A substitution doesn't inherit `set -e`.
      const inner = outer.subshell({ source, alternates: [], tested: true });
      const output = this.parsed(script, inner, source.slice(script.pos, script.end));
      inner.end();
      return output;
    });
  }

  private statements(statements: readonly Statement[], scope: Scope): Output {
    const outputs = statements.map(({ command, background }) => {
      const own = background ? scope.subshell() : scope;
      const run = () => (command.type === "AndOr" ? this.andOr(command, own) : this.node(command, own));
      const output = background ? this.hiding("background", run) : run();
      const exitsOnFailure = scope.settings.has("errexit") && !scope.tested && tripsErrexit(command);
      if (background) own.end();
      if (background) scope.status = knowing(regardless(scope.status));
      else if (exitsOnFailure) scope.status = knowing(scope.status.ifOk);
      if (scope.fallback !== undefined && !exitsOnFailure) scope.mayAlsoBeIn([scope.fallback]);
      scope.fallback = undefined;
      return output;
    });
    return joined(outputs);
  }

  /** Notes why the line's status says nothing of these runs. */
  private hiding(reason: RunEffect["hidden"], run: () => Output): Output {
    const first = this.line.effects.length;
    const output = run();
    for (const effect of this.line.effects.slice(first)) if (effect.kind === "run") effect.hidden ??= reason;
    return output;
  }

  /** Notes that these effects may be skipped. */
  private optional(run: () => Output): Output {
    const { effects } = this.line;
    const first = effects.length;
    const output = run();
    for (const effect of effects.slice(first)) effect.branchEnd ??= effects.length;
    return output;
  }

  /** A command whose status is looked at, so that `set -e` doesn't apply inside it. */
  private tested(node: PipelineNode | CompoundList, scope: Scope): Output {
    const { tested } = scope;
    scope.tested = true;
    const output = this.node(node, scope);
    scope.tested = tested;
    return output;
  }

  private andOr({ commands, operators }: AndOr, scope: Scope): Output {
    /** The shell as it is wherever a failed test cuts the list short. */
    const cutShort: Scope[] = [];
    let certainSettings = scope.settings;
    let certain = true;
    const outputs = commands.map((command, index): Output => {
      const previous = commands[index - 1];
      certain &&= !previous || (operators[index - 1] === "&&" && HARDLY_FAILS.test(programOf(previous) ?? ""));
      const walk = (own: Scope) => (index < operators.length ? this.tested(command, own) : this.node(command, own));
      const run = (own: Scope) => (certain ? walk(own) : this.optional(() => walk(own)));
      if (!previous) return run(scope);
      if (index === 1) certainSettings = scope.settings;
      const { ifOk, ifFailed } = scope.status;
      if (operators[index - 1] === "&&") {
        certainSettings = common(certainSettings, scope.settings);
        if (isTest(previous)) cutShort.push(scope.fork());
        scope.status = { ifOk, ifFailed: "never" };
        const output = run(scope);
        scope.status = eitherStatus([scope.status, { ifOk: "never", ifFailed }]);
        return output;
      }
      const cwd = scope.fallback ?? scope.cwd;
      const settings = common(certainSettings, scope.settings);
      const onFailure = scope.fork({ cwd, settings, fallback: undefined, status: { ifOk: "never", ifFailed } });
      run(onFailure);
      scope.fallback = undefined;
      scope.join([scope.fork({ status: { ifOk, ifFailed: "never" } }), onFailure]);
      return () => this.line.holes.make("");
    });
    const { status } = scope;
    if (cutShort.length > 0) scope.join([scope.fork(), ...cutShort]);
    scope.status = status;
    scope.settings = common(certainSettings, scope.settings);
    return joined(outputs);
  }

  private pipeline(node: Pipeline, scope: Scope): Output {
    const { tested } = scope;
    const [first, second] = node.commands;
    scope.tested ||= node.prefixes.some(({ type }) => type === "Negation");
    const output = first && !second ? this.node(first, scope) : this.stages(node.commands, scope);
    scope.tested = tested;
    if (isNegated(node)) scope.status = { ifOk: scope.status.ifFailed, ifFailed: scope.status.ifOk };
    return output;
  }

  /** With `pipefail`, a zero status needs every stage to succeed. Still, all of them start together. */
  private stages(commands: Pipeline["commands"], scope: Scope): Output {
    const known = regardless(scope.status);
    const first = this.line.effects.length;
    let ifOk = known;
    let output = scope.stdin;
    for (const [index, command] of commands.entries()) {
      const stage = scope.subshell({ stdin: output, status: knowing(known) });
      const counts = index === commands.length - 1 || scope.settings.has("pipefail");
      output = counts ? this.node(command, stage) : this.hiding("piped", () => this.node(command, stage));
      const status = stage.end();
      if (counts) ifOk = both(ifOk, status.ifOk);
    }
    const pipeline = {};
    for (const effect of this.line.effects.slice(first)) if (effect.kind === "run") effect.pipeline ??= pipeline;
    scope.status = { ifOk, ifFailed: known };
    return output ?? SILENT;
  }

  /** `entries` says what is known on entering each branch. A missing body is a way past them all. */
  private branches(bodies: (CompoundList | undefined)[], scope: Scope, entries: Succeeded[] = []): Output {
    const forks = bodies.map((_, index) => scope.fork({ status: knowing(entries[index] ?? regardless(scope.status)) }));
    const outputs = bodies.map((body, index) =>
      body ? this.optional(() => this.statements(body.commands, forks[index] as Scope)) : SILENT,
    );
    scope.join(forks);
    return joined([...outputs, () => this.line.holes.make("")]);
  }

  private conditional(node: If, scope: Scope): Output {
    const arms = [node, ...node.elif];
    const entries = arms.map(({ clause }, index) => {
      if (index === 0) this.tested(clause, scope);
      else this.optional(() => this.tested(clause, scope));
      const { ifOk, ifFailed } = scope.status;
      scope.status = knowing(ifFailed);
      return ifOk;
    });
    return this.branches([...arms.map((arm) => arm.then), node.else], scope, entries);
  }

  node(node: PipelineNode | CompoundList, scope: Scope): Output {
    if (node.type !== "Command" && node.type !== "CompoundList") scope.status = knowing(regardless(scope.status));
    switch (node.type) {
      case "Command":
        return this.commands.run(node, scope);
      case "Pipeline":
        return this.pipeline(node, scope);
      case "CompoundList":
        return this.statements(node.commands, scope);
      case "BraceGroup":
        return this.node(node.body, scope);
      case "Coproc":
        return this.hiding("background", () => this.node(node.body, scope.subshell()));
      case "Subshell": {
        const inner = scope.subshell();
        const output = this.node(node.body, inner);
        scope.status = { ...scope.status, ifOk: inner.end().ifOk };
        return output;
      }
      case "Redirected": {
        const files = new Files(this.line, scope.fork(), scope.source.slice(node.pos, node.end), scope.via);
        const redirects = new Redirects(node.redirects, this.expander(scope), files, this.line);
        return redirects.apply(
          files,
          withStdin(scope, redirects.stdin, () => this.node(node.command, scope)),
        );
      }
      case "If":
        return this.conditional(node, scope);
      case "Case":
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
          this.expander(scope).visit(word);
        return this.branches([...node.items.map(({ body }) => body), undefined], scope);
      case "While":
        return this.whileLoop(node, scope);
      case "For":
      case "Select":
        return this.loop(node, scope);
      case "ArithmeticFor":
        for (const part of [node.initialize, node.test, node.update]) if (part) this.expander(scope).visit(part);
        return this.branches([node.body, undefined], scope);
      case "Function":
        scope.functions.set(node.name.value, [{ body: node.body, source: scope.source }]);
        return SILENT;
      default:
        this.expander(scope).visit(node);
        return SILENT;
    }
  }

  /**
   * `while read` is followed line by line when its input is known and short, and a loop that shifts, parameter by
   * parameter. Any other loop is one round, and one more for the values that it changes.
   */
  private whileLoop({ clause, body }: While, scope: Scope): Output {
    const round = () => {
      this.tested(clause, scope);
      const [inside, past] = [scope.fork({ status: knowing(regardless(scope.status)) }), scope.fork()];
      const output = this.optional(() => this.statements(body.commands, inside));
      past.status = knowing(regardless(past.status));
      scope.join([inside, past]);
      scope.parameters = inside.parameters;
      return joined([output, () => this.line.holes.make("")]);
    };
    const hasRoom = () => this.line.steps <= LIMITS.steps / 4;
    const input = programOf(clause.commands[0]?.command) === "read" ? scope.stdin?.() : undefined;
    const lines = input !== undefined && isKnown(input) ? input.split(/[\n\0]/).filter(Boolean) : [];
    if (lines.length > 1 && lines.length <= LIMITS.rounds && hasRoom())
      return joined(lines.map((text) => withStdin(scope, () => text, round)));
    const outputs: Output[] = [];
    for (let again = true; again; ) {
      const [known, count] = [[...scope.variables.keys()], scope.parameters?.length ?? 0];
      outputs.push(round());
      const left = scope.parameters?.length ?? 0;
      const forgot = outputs.length === 1 && known.some((name) => !scope.variables.has(name));
      again = (left < count ? left > 1 : forgot) && hasRoom();
    }
    return joined(outputs);
  }

  private loop({ name, wordlist, body }: For | Select, scope: Scope): Output {
    const { line } = this;
    const expander = this.expander(scope);
    const values = wordlist?.flatMap((word) => expander.fields(word)) ??
      scope.parameters?.slice(1) ?? [line.holes.make("$@")];
    const outputs: Output[] = [];
    const { status } = scope;
    for (const [round, value] of values.entries()) {
      // The rest of a long loop is one round, over a value that stands for all of the remaining files.
      const last = round === LIMITS.rounds || line.steps > LIMITS.steps / 4;
      const rest = last ? values.slice(round).flatMap((each) => line.targets(each, scope.cwd) ?? []) : [];
      scope.assign(name.value, [last && round < values.length - 1 ? line.holes.make(`$${name.value}`, rest) : value]);
      outputs.push(this.node(body, scope));
      // `break` and `continue` may skip any part of a round.
      scope.status = status;
      if (last) break;
    }
    return joined(outputs);
  }
}
