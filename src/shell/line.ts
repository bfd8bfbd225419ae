import type { Analysis, Effect, FileEffect, RunEffect, Unresolved } from "../core/effect.ts";
import { placeOf } from "../core/effect.ts";
import type { Facts } from "../core/facts.ts";
import { isAbsolute, resolvePath } from "../core/paths.ts";
import type { RunningTask } from "../core/task.ts";
import { Disk } from "./disk.ts";
import { Holes, isKnown, knownPrefix, type WordTarget } from "./expansion/holes.ts";
import { Inputs } from "./inputs.ts";
import { LIMITS, PastLimit } from "./limits.ts";
import type { Output, Scope } from "./scope.ts";
import { Skim } from "./skim.ts";

/** Most paths have none of these, and need no resolving. */
const UNTIDY = /\/\.{0,2}(\/|$)|:/;

/** The walker's entry points, which programs that run other commands call back into. */
export interface Runner {
  script(line: Line, text: string, scope: Scope, label?: string): Output;
  powershell(line: Line, text: string, scope: Scope, label?: string): Output;
  cmd(line: Line, text: string, scope: Scope): Output;
  command(line: Line, argv: string[], scope: Scope, source: string): Output;
}

/** All that is shared while one command line is analysed. */
export class Line implements Analysis {
  readonly effects: Effect[] = [];
  readonly unresolved: Unresolved[] = [];
  readonly holes = new Holes();
  /** Expanded word → the glob that it came from. */
  readonly globs = new Map<string, string>();
  readonly inputs: Inputs = new Inputs(this);
  /** Each `>(…)` by its path, until it is known what is written to it. */
  readonly pipes = new Map<string, (input: Output) => void>();
  readonly facts: Facts;
  readonly disk: Disk;
  readonly runner: Runner;
  /** Whether the commands inside tasks and committed scripts are followed. */
  readonly entersTasks: boolean;
  /** The line may run a task or a committed script. */
  hasTasks = false;
  /** The effects that copy a folder to a known place. */
  readonly folderCopies: FileEffect[] = [];
  /** The task whose commands are being followed. */
  task?: RunningTask;
  steps = 0;
  depth = 0;
  /** The scripts that are running, each inside the one before. */
  readonly scripts: { path: string | undefined; args: string }[] = [];
  private skimmed?: Skim;
  /** The values that were marked unresolved, once each. */
  private readonly doubtful = new Set<string>();
  private doubts?: (() => void)[];

  constructor(facts: Facts, runner: Runner, entersTasks: boolean) {
    this.entersTasks = entersTasks;
    this.facts = facts;
    this.runner = runner;
    this.disk = new Disk(this);
  }

  step(): void {
    if (++this.steps <= LIMITS.steps) return;
    throw new PastLimit(`the command has more than ${LIMITS.steps.toLocaleString("en")} steps`);
  }

  /** Present once a script or a task has taken many steps. */
  get skim(): Skim | undefined {
    if (this.steps <= LIMITS.skimSteps || !(this.task || this.scripts.length > 0)) return undefined;
    this.skimmed ??= new Skim(this.effects, this.holes);
    return this.skimmed;
  }

  nested<Result>(run: () => Result): Result {
    if (++this.depth > LIMITS.depth) throw new PastLimit(`the command is nested more than ${LIMITS.depth} deep`);
    const result = run();
    this.depth--;
    return result;
  }

  /** Runs a part of the line that may be skipped. What it did to files and inputs isn't sure afterwards. */
  tentatively<Result>(run: () => Result): Result {
    const outer = this.doubts;
    const doubts: (() => void)[] = [];
    this.doubts = doubts;
    const result = run();
    this.doubts = outer;
    for (const doubt of doubts) doubt();
    return result;
  }

  ifSkipped(doubt: () => void): void {
    this.doubts?.push(doubt);
  }

  /** Marks an output as uncertain, which matters only if something reads it. */
  doubted(output: Output): Output {
    return () => {
      const text = output();
      if (this.holes.strip(text) !== "") this.giveUp("value", text.slice(0, 200));
      return text;
    };
  }

  add(effect: Effect): void {
    this.step();
    if (this.task) effect.task = this.task;
    this.effects.push(effect);
    if (effect.kind === "read" && effect.copy?.to !== undefined) this.folderCopies.push(effect);
    this.placeOnBranch(effect);
  }

  /** An effect that follows a `git switch` in the same line acts on the new branch. */
  placeOnBranch(effect: Effect): void {
    const place = this.disk.branches.size > 0 ? placeOf(effect) : undefined;
    const checkout = place && this.disk.checkout(place);
    if (!checkout || !this.disk.branches.has(checkout)) return;
    const name = this.disk.branches.get(checkout);
    effect.branches = [name === undefined ? "unknown" : { name }];
  }

  elsewhere({ remote, cwd }: Scope): RunEffect["elsewhere"] {
    return remote ? "machine" : cwd !== undefined && this.disk.newRepository(cwd) ? "repository" : undefined;
  }

  giveUp(kind: Unresolved["kind"], source: string, cause?: string): void {
    if (kind === "value" && this.doubtful.size === this.doubtful.add(source).size) return;
    const { task, effects } = this;
    this.unresolved.push({
      kind,
      source: this.holes.show(source),
      cause,
      position: effects.length,
      ...(task && { task }),
    });
  }

  /** The absolute path that a word names, if it is fully known. */
  path(word: string, cwd: string | undefined): string | undefined {
    if (!isKnown(word) || word === "") return undefined;
    const whole = word[0] === "/" ? word : `${cwd}/${word}`;
    if (cwd?.[0] === "/" && !UNTIDY.test(whole)) return whole;
    return isAbsolute(word) ? resolvePath(cwd ?? "/", word) : cwd && resolvePath(cwd, word);
  }

  /** The files that a word stands for; undefined when not even their folder is known. */
  targets(word: string, cwd: string | undefined): WordTarget[] | undefined {
    if (word === "") return [];
    const partial = !isKnown(word);
    const listed = partial ? this.holes.targets(word) : undefined;
    const values = listed
      ? undefined
      : this.holes
          .values(word)?.()
          .map((value) => this.targets(value, cwd));
    if (values && !values.includes(undefined)) return values.flatMap((targets) => targets ?? []);
    if (partial && knownPrefix(word) === "") return listed;
    const path = this.path(partial ? this.holes.show(word).replaceAll("..", "…") : word, cwd);
    return path === undefined ? undefined : [{ path, partial }];
  }
}
