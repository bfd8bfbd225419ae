import { type Effect, type FileEffect, isFileEffect } from "../effect.ts";
import { cached } from "../memo.ts";
import { type Constraint, FILE_TRIGGERS, triggerOf } from "../rule/constraint.ts";
import { keysIn, keysOf } from "./candidates.ts";
import { triggers } from "./file-match.ts";
import { cluesOf } from "./glob.ts";

/** For each key, the positions of its rules in the list. */
type Positions = Map<string, number[]>;

/** Only in ASCII is it certain that a part of a text is still a part of it in lower case. */
const isAscii = (text: string) => !/[^ -~]/.test(text);

/** An effect on a folder or a search reaches paths other than its own. */
const isOneFile = (effect: Effect): effect is FileEffect =>
  isFileEffect(effect) && !effect.tree && !effect.search && isAscii(effect.path);

/** A path contains one of these texts, in lower case, if the rule applies to this kind of effect on it. */
function pathCluesOf({ when }: Constraint, effect: FileEffect): string[] {
  return when.flatMap((condition) => {
    const trigger = FILE_TRIGGERS.find((each) => each === triggerOf(condition));
    if (!trigger) return condition.pattern ? "" : [];
    const globs = triggers(trigger, effect) ? (condition[trigger] ?? []) : [];
    return globs.every(isAscii) ? cluesOf(globs).map((clue) => clue.toLowerCase()) : "";
  });
}

/** Finds the rules that an action may concern, by its programs and paths, without trying each rule. */
export class RuleIndex {
  private readonly rules: readonly Constraint[];
  private readonly byKey: Positions = new Map();
  private readonly byClue = new Map<string, [clue: string, positions: number[]][]>();

  constructor(rules: readonly Constraint[]) {
    this.rules = rules;
    rules.forEach((rule, at) => {
      for (const key of keysOf(rule)) cached(this.byKey, key, () => []).push(at);
    });
  }

  /** In the order of the list. */
  candidates(effects: readonly Effect[]): Constraint[] {
    const found = new Set<number>();
    const add = (positions: number[] = []) => {
      for (const at of positions) found.add(at);
    };
    for (const key of keysIn(effects.filter((effect) => !isOneFile(effect)))) add(this.byKey.get(key));
    for (const effect of effects.filter(isOneFile)) {
      const path = effect.path.toLowerCase();
      for (const entry of this.cluesFor(effect)) if (path.includes(entry[0])) add(entry[1]);
    }
    return [...found].sort((a, b) => a - b).map((at) => this.rules[at] as Constraint);
  }

  /** These are worked out for each kind of effect on first use, because a process without the daemon needs few. */
  private cluesFor(effect: FileEffect): [clue: string, positions: number[]][] {
    return cached(this.byClue, effect.kind, (kind) => {
      const positions: Positions = new Map();
      for (const at of new Set(this.byKey.get(kind)))
        for (const clue of pathCluesOf(this.rules[at] as Constraint, effect))
          cached(positions, clue, () => []).push(at);
      return [...positions];
    });
  }
}
