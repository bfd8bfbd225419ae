import { isFileEffect } from "../effect.ts";
import { HistoryUnreadable, Unreadable } from "../evidence/history.ts";
import { isExempt, withoutExemptLines } from "../exempt/exempt.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { findMatch } from "../match/match.ts";
import { checkEachValue, wordedFor } from "../parts/each-value.ts";
import { type Constraint, triggerOf } from "../rule/constraint.ts";
import { excerpt } from "../secrets/redact.ts";
import { isAlreadyApproved } from "./approved.ts";
import { unevaluated } from "./doubts.ts";
import { appliesInTask, atTaskStart, effectsInTasks } from "./in-tasks.ts";
import {
  describeCondition,
  describeMatch,
  type Offence,
  offenceOf,
  showPath,
  type Violation,
  violationOf,
} from "./violation.ts";

/** The result of checking one rule against an action that it applies to. */
export interface Finding {
  constraint: Constraint;
  /** Absent when the action keeps the rule. */
  violation?: Violation;
  /** The requirements that were met. */
  met?: string[];
  /** Why the rule couldn't be checked. `violation` then holds the resulting ask or warning. */
  unchecked?: string;
  /** The file at fault. */
  path?: string;
  /** The part of the action that keeps the rule, if it is a command or a call. */
  compliant?: { observed: string; offence: Offence };
  /** Why its requirements aren't met. */
  lack?: string;
}

/** A line that a search for secrets finds isn't quoted, since redaction may not know the secret's shape. */
function findsSecrets({ pack }: Constraint, { condition: { text, removes, pattern, code } }: Match): boolean {
  const sought = JSON.stringify([text, removes, pattern, code]);
  return pack === "secrets" || /secret|passw|token|credential|(api|access|private).{0,6}key/i.test(sought);
}

function findingOf(constraint: Constraint, match: Match, context: MatchContext): Finding {
  const path = isFileEffect(match.effect) ? match.effect.path : undefined;
  const offence = offenceOf(findsSecrets(constraint, match) ? { ...match, line: undefined } : match, context);
  const observed = describeMatch(match, offence, context);
  const pattern = match.condition.pattern && {
    pattern: match.condition.pattern.join("|"),
    matches: match.count,
    file_path: path && showPath(path, context),
  };
  if (!constraint.require) {
    const expected = `nothing that matches ${excerpt(describeCondition(match.condition))}`;
    return {
      constraint,
      path,
      violation: { ...violationOf(wordedFor(constraint, match.parts), { observed, expected }), offence, ...pattern },
    };
  }
  const { outcomes: all, unmetFor } = checkEachValue(constraint, match, context);
  const unmet = all.filter(({ lack }) => lack !== undefined);
  const met = all.filter(({ lack }) => lack === undefined).map((each) => each.met);
  const trigger = triggerOf(match.condition);
  if (unmet.length === 0)
    return { constraint, met, compliant: trigger === "run" || trigger === "call" ? { observed, offence } : undefined };
  const lack = unmet.map((each) => each.lack).join("; ");
  const evidence = {
    observed: `${observed}, but ${lack}`,
    expected: unmet.map(({ expected }) => expected).join("; "),
  };
  const judged = unmet.some((each) => each.judged) && { judged: true };
  return {
    constraint,
    path,
    lack,
    violation: {
      ...violationOf(wordedFor(constraint, unmetFor), evidence),
      offence,
      ...pattern,
      ...judged,
      unmet: !constraint.require.findingStands,
    },
  };
}

function violationInTasks(constraint: Constraint, outer: MatchContext): Finding | undefined {
  const analysis = outer.analysis.withTasks;
  if (!analysis) return undefined;
  const context = { ...outer, analysis };
  return findMatch(constraint, effectsInTasks(outer.analysis), context, (match) => {
    if (!appliesInTask(constraint, match, context) || isAlreadyApproved(constraint, match.effect, context))
      return undefined;
    if (isExempt(constraint, match, context)) return undefined;
    const finding = findingOf(constraint, match, context);
    if (!finding.violation) return undefined;
    if (!constraint.require || !match.effect.task?.isCommitted()) return finding;
    const atStart = findingOf(constraint, match, atTaskStart(match.effect, context));
    return atStart.violation && atStart;
  });
}

/** The first result of `judgeMatch`. Waivers and moved lines are looked for only once a rule has matched. */
function findUnexempt(
  constraint: Constraint,
  context: MatchContext,
  judgeMatch: (match: Match) => Finding | undefined,
): Finding | undefined {
  const { effects } = context.analysis;
  const unlessExempt = (match: Match) => (isExempt(constraint, match, context) ? undefined : judgeMatch(match));
  const found = findMatch(constraint, effects, context, (match) => {
    const narrower = withoutExemptLines(constraint, match, context);
    const finding = narrower ? findMatch(constraint, effects, narrower, unlessExempt) : unlessExempt(match);
    return narrower || finding ? { finding } : undefined;
  });
  return found?.finding;
}

/**
 * Returns the first violation or, if there is none, how the action keeps the rule. Undefined if the rule doesn't apply.
 */
export function judge(constraint: Constraint, context: MatchContext): Finding | undefined {
  let kept: Finding | undefined;
  try {
    const broken = findUnexempt(constraint, context, (match) => {
      if (isAlreadyApproved(constraint, match.effect, context)) return undefined;
      const finding = findingOf(constraint, match, context);
      if (finding.violation) return finding;
      kept ??= finding;
      return undefined;
    });
    return broken ?? violationInTasks(constraint, context) ?? kept;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    // A broken store would otherwise let through every action that waits for evidence.
    const violation = unevaluated(constraint, error.message, error instanceof HistoryUnreadable);
    return { constraint, unchecked: error.message, violation };
  }
}
