import type { Analysis, Effect } from "../effect.ts";
import type { SessionHistory } from "../evidence/history.ts";
import type { Facts } from "../facts.ts";
import type { Parts } from "../parts/names.ts";
import type { Condition, Constraint } from "../rule/constraint.ts";
import type { CodePattern } from "../syntax/rule.ts";
import type { Bases } from "./glob.ts";
import type { Found, Search } from "./regex.ts";

/** The part of the disk to which a set of rules applies. */
export interface Area {
  /** The folder that relative globs start from for this path; undefined when the path is outside. */
  rootOf(path: string): string | undefined;
  covers(effect: Effect): boolean;
  /** A large folder is searched only near its top, unless a glob names a place inside it. */
  shallow?: boolean;
}

/** All that judging an action needs beside the constraint. */
export interface MatchContext {
  analysis: Analysis;
  facts: Facts;
  checks: Checks;
  history: SessionHistory;
  /** The commands that any rule in force requires. They check files, so they are taken not to change them. */
  required: readonly string[];
  /** The rules in force that require a person's approval. */
  approvalRules?: readonly { constraint: Constraint; area: Area }[];
  area: Area;
  search: Search;
  agent?: string;
  worker?: string;
}

export function basesOf(path: string, { area, facts }: MatchContext): Bases {
  return { root: area.rootOf(path), home: facts.home, ignoresCase: facts.ignoresCase };
}

/** An effect that meets a `when` condition and that no `unless` excuses. */
export interface Match {
  condition: Condition;
  effect: Effect;
  /** The line that a write adds or removes, or the argument, that a text filter found. */
  line?: string;
  /** How often a `pattern` matched. */
  count?: number;
  /** Each set of values that the condition's named parts captured. Absent if it has none. */
  parts?: Parts[];
}

export interface CheckAnswer {
  ok: boolean;
  /** If it isn't ok, the reason: the end of a tool's output, or a model's explanation. */
  detail: string;
  /** How much a model was shown, if it wasn't all of the action. */
  cut?: string;
}

/** Checks that a program or a model makes. All but `code` throw Unreadable when they can't, or may not, run. */
export interface Checks {
  /** Trust is in the command as the rule has it. `filled` is what runs: the same, with its named parts filled in. */
  passes(constraint: Constraint, command: string, root: string, filled: string): CheckAnswer;
  /** Whether the invariants in a file hold over the session, with the action being judged as its last step. */
  invariant(constraint: Constraint, file: string, context: MatchContext): CheckAnswer;
  judge(constraint: Constraint, criterion: string, match: Match, context: MatchContext): CheckAnswer;
  /** Where syntax rules match a file's text. With no grammar for it, nowhere, or Unreadable if the rule names its kind. */
  code(patterns: readonly CodePattern[], path: string, text: string, isNamed: boolean): Found[];
}
