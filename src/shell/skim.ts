import type { Command, Statement } from "unbash";
import type { Effect } from "../core/effect.ts";
import { cached } from "../core/memo.ts";
import { basename } from "../core/paths.ts";
import type { Holes } from "./expansion/holes.ts";
import { LIMITS } from "./limits.ts";
import { onlyReads } from "./only-reads.ts";
import type { FunctionDefinition, Scope } from "./scope.ts";

/** Characters. */
const SMALL_FUNCTION = 200;
const PRINTS = /^(echo|printf|:|true)$/;
/** A command that is one of the function's arguments, as in `run() { "$@"; }`. */
const RUNS_ARGUMENTS = /(^|[;&|({]|\b(eval|then|else|do|if|sudo|exec|command|time))[ \t]*"?\$\{?[@*1]/m;
/** The same in PowerShell, as in `& $command` and `git @args`. */
const RUNS_VARIABLE =
  /(^|[\s;|({=])[&.][ \t]*"?\$|[@$]args\b|\b(iex|invoke-expression|invoke-command|start-process)\b/im;
const DECLARES = /^(local|declare|typeset|readonly|shift|let)$/;

const bodyOf = ({ source, body }: FunctionDefinition) => source.slice(body.pos, body.end);

/** The words that say what an effect acts on. A command that only prints, compares or sets a variable has none. */
function objectsOf(effect: Effect): string[] {
  if (effect.kind === "run") return onlyReads(effect) || DECLARES.test(effect.program) ? [] : effect.args;
  return "path" in effect ? [effect.path] : [];
}

/** Shortens the rest of a long script, by leaving out what can't add a new effect. */
export class Skim {
  private readonly calls = new Map<FunctionDefinition, Set<string>>();
  private readonly scripts = new Set<string>();
  private readonly blocks = new Set<string>();
  /** The bodies of the functions that were seen to act on an argument, as `wipe() { rm -r "$1"; }` does. */
  private readonly acting = new Set<string>();
  private readonly effects: readonly Effect[];
  private readonly holes: Holes;

  /** `effects` is the line's own list, which grows. */
  constructor(effects: readonly Effect[], holes: Holes) {
    this.effects = effects;
    this.holes = holes;
  }

  /** Follows a call of a function, and notes whether it acts on an argument. */
  follow<Result>(defined: FunctionDefinition | string, args: string[], call: () => Result): Result {
    const start = this.effects.length;
    const result = call();
    const words = args.flatMap((arg) => this.holes.targets(arg)?.map(({ path }) => path) ?? this.holes.show(arg));
    const names = words.map((word) => basename(word)).filter(Boolean);
    const hasArgument = (word: string) => names.some((name) => word.includes(name));
    if (this.effects.slice(start).some((effect) => objectsOf(effect).some(hasArgument)))
      this.acting.add(typeof defined === "string" ? defined : bodyOf(defined));
    return result;
  }

  /** Once there are no steps to spare, a task's script isn't followed again for another folder or target. */
  isRepeatedStep(script: string, steps: number): boolean {
    return this.scripts.size === this.scripts.add(script).size && steps > LIMITS.fullSteps;
  }

  /** Once there are no steps to spare, a PowerShell function is followed once more, as `isRepeat` has it for bash. */
  isRepeatedBlock(body: string, args: string[], steps: number): boolean {
    if (steps <= LIMITS.fullSteps) return false;
    const usesArguments = this.acting.has(body) || RUNS_VARIABLE.test(body);
    return this.blocks.size === this.blocks.add(JSON.stringify([body, usesArguments && this.known(args)])).size;
  }

  /** The statement only prints fixed text. */
  isIdle({ command }: Statement, { source, channels }: Scope): boolean {
    if (command.type !== "Command" || channels.has(1)) return false;
    const { name, redirects, pos, end }: Command = command;
    const text = source.slice(pos, end);
    // A variable may hold a secret, which the rules must see printed.
    return name !== undefined && PRINTS.test(name.text) && redirects.length === 0 && !/[$`]|[<>]\(| -v /.test(text);
  }

  /**
   * Whether a call is left out. While there are steps to spare, that is only one that is the same as an earlier call,
   * or a further call of a task's long function. After that, a function is followed once more, or once for each list
   * of arguments if it runs them or acts on them.
   */
  isRepeat(defined: FunctionDefinition, args: string[], scope: Scope, steps: number, isTask: boolean): boolean {
    const seen = cached(this.calls, defined, () => new Set<string>());
    const body = bodyOf(defined);
    const isCompared = steps <= LIMITS.fullSteps && (!isTask || body.length <= SMALL_FUNCTION);
    const values = () => body.match(/\w+/g)?.map((name) => scope.variable(name)?.values);
    const call = isCompared
      ? [args, scope.cwd, values()]
      : (this.acting.has(body) || RUNS_ARGUMENTS.test(body)) && this.known(args);
    return seen.size === seen.add(JSON.stringify(call)).size;
  }

  /** Calls that differ only in values that aren't known have the same effects. */
  private known(args: string[]): string[] {
    return args.map((arg) => this.holes.comparable(arg));
  }
}
