import type { Form, Option, RunEffect } from "../core/effect.ts";
import type { WordTarget } from "./expansion/holes.ts";
import { Files } from "./files.ts";
import type { Arguments } from "./grammar/arguments.ts";
import { LIMITS } from "./limits.ts";
import type { Line } from "./line.ts";
import { endProcess } from "./merging.ts";
import type { Output, Scope } from "./scope.ts";
import type { StatusFacts } from "./success.ts";

/** What a program does with its arguments. It returns what it prints, where that can be worked out. */
export type Behaviour = ((call: Call) => Output | string | undefined) | ((call: Call) => void);

export interface Program {
  /** Options in the notation of `grammar/grammar.ts`, beyond those of the generated table. */
  options?: string;
  run?: Behaviour;
}

/** Rows of programs. A key lists the programs that behave alike, separated by spaces. */
export type Programs = Record<string, Program>;

function isOneOf(option: Option, names: string[]): boolean {
  return option.names.some((name) => names.includes(name));
}

/** One program being run. Its words keep their placeholders for unknown text; the effect's words are as typed. */
export class Call {
  readonly line: Line;
  readonly name: string;
  readonly args: string[];
  readonly commands: string[];
  readonly options: Option[];
  readonly operands: string[];
  /** How many operands stand before `--`; undefined when there is no `--`. */
  readonly beforeDashes: number | undefined;
  readonly effect: RunEffect;
  scope: Scope;
  /**
   * The exit status of each command that the program ran, keyed by its output. A program that returns that output has
   * that status.
   */
  readonly statuses = new Map<unknown, StatusFacts>();

  constructor(line: Line, scope: Scope, args: string[], parsed: Arguments, effect: RunEffect) {
    this.line = line;
    this.scope = scope;
    this.args = args;
    this.effect = effect;
    this.name = effect.names.at(-1) ?? "";
    this.commands = parsed.commands.map((names) => names[0] ?? "");
    this.options = parsed.options;
    this.operands = parsed.operands;
    this.beforeDashes = parsed.beforeDashes;
  }

  get files(): Files {
    return new Files(this.line, this.scope, this.effect.source, this.effect);
  }

  get form(): Form {
    return this.effect.forms[0] as Form;
  }

  has(...names: string[]): boolean {
    return this.options.some((option) => isOneOf(option, names));
  }

  values(...names: string[]): string[] {
    const values: string[] = [];
    for (const option of this.options)
      if (option.value !== undefined && isOneOf(option, names)) values.push(option.value);
    return values;
  }

  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  /** The operands. After this call, a rule's words match them as paths. */
  paths(): string[] {
    this.form.files = true;
    return this.operands;
  }

  /** The program's standard input, or a placeholder if that is unknown. */
  stdin(): string {
    return this.files.reader("-")() ?? this.line.holes.make("");
  }

  /** A placeholder for the program's unknown output. `targets` are the files that the output names. */
  unknownOutput(targets?: WordTarget[]): string {
    return this.line.holes.make(`$(${this.effect.source})`, targets);
  }

  /** The command also counts as having this option. */
  imply(...names: string[]): void {
    if (this.has(...names)) return;
    this.options.push({ names });
    this.form.options.push({ names });
  }

  /** The program works in another directory, as with `git -C`. */
  moveTo(word: string | undefined): void {
    if (word === undefined || word === "" || this.scope.remote) return;
    this.scope = this.scope.fork({
      cwd: this.line.path(word, this.scope.cwd),
      cwdGlob: this.line.holes.strip(word, "*"),
    });
    this.effect.cwd = this.scope.cwd;
    this.effect.cwdGlob = this.scope.cwdGlob;
    this.effect.branches = undefined;
    this.effect.elsewhere = this.line.elsewhere(this.scope);
    this.line.placeOnBranch(this.effect);
  }

  /** The files' content is part of the command's text, as a commit message or SQL may be. */
  feed(words: string[]): void {
    const readers = words.map((word) => this.files.reader(word, LIMITS.input));
    if (readers.length > 0)
      this.effect.input = () => this.line.holes.show(readers.map((read) => read() ?? "").join("\n"));
  }

  /** Runs another program. */
  exec(argv: string[], changes?: Partial<Scope>): Output | undefined {
    if (argv.length === 0) return undefined;
    const scope = this.child(changes);
    return this.ran(this.line.runner.command(this.line, argv, scope, this.effect.source), endProcess(scope));
  }

  /** Runs the operands from `start` on as a command, which a rule's later words then match. */
  wrap(start = 0, changes?: Partial<Scope>): Output | undefined {
    this.form.operands = this.form.operands.slice(0, start);
    return this.exec(this.operands.slice(start), changes);
  }

  /** Runs text in a new shell. */
  shell(text: string, changes?: Partial<Scope>, label?: string): Output {
    return this.process((scope) => this.line.runner.script(this.line, text, scope, label), changes);
  }

  /** Runs something in a new process. */
  process(run: (scope: Scope) => Output, changes?: Partial<Scope>): Output {
    const scope = this.child(changes);
    return this.ran(run(scope), endProcess(scope));
  }

  /** Runs something in the current shell, as `eval` and `source` do. */
  here(run: (scope: Scope) => Output): Output {
    const { via } = this.scope;
    this.scope.via = this.effect;
    const output = run(this.scope);
    this.scope.via = via;
    return this.ran(output, this.scope.status);
  }

  /** The shell itself ends with this status, as for `false` and `exit`. */
  ends(status: StatusFacts): Output {
    return this.ran(() => "", status);
  }

  private child(changes?: Partial<Scope>): Scope {
    const scope = Object.assign(this.scope.child(), { via: this.effect }, changes);
    const [old, { env }] = [this.scope.env, scope];
    if (env === old) return scope;
    for (const name in old) if (!Object.hasOwn(env, name)) scope.variables.set(name, { values: [] });
    for (const [name, value] of Object.entries(env)) if (value !== old[name]) scope.assign(name, [value]);
    return scope;
  }

  private ran(output: Output, status: StatusFacts): Output {
    const own = () => output();
    this.statuses.set(own, status);
    return own;
  }
}
