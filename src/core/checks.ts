import type { MatchContext } from "./match/context.ts";
import type { Match } from "./match/match.ts";
import type { Found } from "./match/regex.ts";
import type { Constraint } from "./rule/constraint.ts";

export interface CheckAnswer {
  ok: boolean;
  /** Why not: the end of a tool's output, or a model's reason. */
  detail: string;
  /** How much a model was shown, if it wasn't all of the action. */
  cut?: string;
}

/** Checks that a program or a model makes. All but `code` throw Unreadable when they can't, or may not, run. */
export interface Checks {
  passes(constraint: Constraint, command: string, root: string): CheckAnswer;
  /** Whether the invariants in a file hold over the session, with the action being judged as its last step. */
  invariant(constraint: Constraint, file: string, context: MatchContext): CheckAnswer;
  judge(constraint: Constraint, criterion: string, match: Match, context: MatchContext): CheckAnswer;
  /** Where ast-grep patterns match a file's text. In a language that isn't supported, nowhere. */
  code(patterns: readonly string[], path: string, text: string): Found[];
}
