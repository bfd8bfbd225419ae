import { type Effect, withWrappers } from "../effect.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { findMatch } from "../match/match.ts";
import { checkEachValue } from "../parts/each-value.ts";
import type { Constraint } from "../rule/constraint.ts";
import { atTaskStart } from "./in-tasks.ts";

/** These ask only for a person's consent. The other built-in rules ask about harm that the person may not expect. */
const ASK_FOR_CONSENT = new Set(["cloud-deploy", "cloud-publish"]);

/** Whether a person has given the approval that another rule requires for this command, or for one that starts it. */
export function isAlreadyApproved(constraint: Constraint, effect: Effect, outer: MatchContext): boolean {
  if (constraint.origin !== "pack" || !ASK_FOR_CONSENT.has(constraint.id) || effect.kind !== "run") return false;
  return (outer.approvalRules ?? []).some(({ constraint: rule, area }) => {
    const context = { ...(effect.task ? atTaskStart(effect, outer) : outer), area };
    const approvalOnly = { ...rule, require: { approval: rule.require?.approval } };
    const isMet = (match: Match) =>
      checkEachValue(approvalOnly, match, context).outcomes.every(({ lack }) => lack === undefined) || undefined;
    return findMatch(rule, withWrappers(effect), context, isMet) === true;
  });
}
