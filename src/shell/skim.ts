import type { Command, Statement } from "unbash";
import { cached } from "../core/memo.ts";
import { LIMITS } from "./limits.ts";
import type { FunctionDefinition, Scope } from "./scope.ts";

/** Characters. */
const SMALL_FUNCTION = 200;
const PRINTS = /^(echo|printf|:|true)$/;
/** A command that is one of the function's arguments, as in `run() { "$@"; }`. */
const RUNS_ARGUMENTS = /(^|[;&|({]|\b(eval|then|else|do|if|sudo|exec|command|time))[ \t]*"?\$\{?[@*1]/m;

/** Shortens the rest of a long script, by leaving out what can't add a new effect. */
export class Skim {
  private readonly calls = new Map<FunctionDefinition, Set<string>>();
  private readonly scripts = new Set<string>();

  /** Once there are no steps to spare, a task's script isn't followed again for another folder or target. */
  isRepeatedStep(script: string, steps: number): boolean {
    return this.scripts.size === this.scripts.add(script).size && steps > LIMITS.fullSteps;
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
   * Whether a call is left out. A function is followed once more. One that runs its arguments is followed for each list
   * of them, and so is a small one while there are steps to spare.
   */
  isRepeat(defined: FunctionDefinition, args: string[], steps: number): boolean {
    const seen = cached(this.calls, defined, () => new Set<string>());
    const body = defined.source.slice(defined.body.pos, defined.body.end);
    const isSmall = body.length <= SMALL_FUNCTION && steps <= LIMITS.fullSteps;
    return seen.size === seen.add(isSmall || RUNS_ARGUMENTS.test(body) ? args.join("\0") : "").size;
  }
}
