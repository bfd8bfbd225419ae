import { isFileEffect } from "../effect.ts";
import { isGit } from "../evidence/changes.ts";
import { lineFiltersOf } from "../filters/table.ts";
import type { Checks, Match, MatchContext } from "../match/context.ts";
import type { Found } from "../match/regex.ts";
import { cached } from "../memo.ts";
import type { Constraint } from "../rule/constraint.ts";
import { carriedLines, isPlainMove } from "./carried-lines.ts";
import { isUpkeep } from "./upkeep.ts";
import { canBeWaived, commentWaivers, mentionsWaiver, trailersOf, waives } from "./waivers.ts";

/** Whether a rule leaves a match alone: a commit whose trailer waives it, a move, a restore or a clean-up. */
export function isExempt(rule: Constraint, { condition, effect }: Match, context: MatchContext): boolean {
  if (!isFileEffect(effect)) return trailersOf(effect).some((waiver) => waives(waiver, rule));
  const filters = lineFiltersOf(condition);
  if (filters.length === 0) return isUpkeep(rule, condition, effect, context);
  return filters.every(({ change }) => change === "adding") && isPlainMove(rule, effect, context);
}

/** Where each of these lines starts. */
function startsOf(text: string, numbers: number[]): Set<number> {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return new Set(numbers.flatMap((number) => starts[number - 1] ?? []));
}

/**
 * A context whose searches pass over the lines that a comment waives for the rule, and those that the action only
 * carries from one file to another. Undefined if the match wasn't found in a file's content.
 */
export function withoutExemptLines(
  rule: Constraint,
  { condition, effect }: Match,
  context: MatchContext,
): MatchContext | undefined {
  const readsCommit = isGit(effect, "commit") && (condition.code ?? condition.contains) !== undefined;
  const readsContent = readsCommit || lineFiltersOf(condition).length > 0 || condition.pattern !== undefined;
  if (!readsContent || rule.pack === "guard") return undefined;
  const writes = context.analysis.effects.filter(isFileEffect).filter(({ kind }) => kind !== "read");
  const isWrite = isFileEffect(effect);
  const writesWaiver = writes.some(({ change }) => change && mentionsWaiver(JSON.stringify(change)));
  // A waiver in a command's own text waives nothing, since no reviewer would see it.
  if (!isWrite && !readsCommit && !(effect.kind === "line" && writesWaiver)) return undefined;
  const carried = isWrite ? carriedLines(rule, effect.path, context) : undefined;
  const known = new Map<string, Set<number> | undefined>();
  const exemptStarts = (text: string) => {
    const waivers = canBeWaived(rule) ? commentWaivers(text).filter((waiver) => waives(waiver, rule)) : [];
    const lines = [...waivers.flatMap(({ line, lastLine }) => [line, lastLine]), ...(carried?.get(text) ?? [])];
    return lines.length > 0 ? startsOf(text, lines) : undefined;
  };
  function* outside(matches: Iterable<Found>, text: string): Generator<Found> {
    const starts = cached(known, text, exemptStarts);
    for (const found of matches) {
      const first = found.index + Math.max(found.text.search(/\S/), 0);
      if (!starts?.has(first === 0 ? 0 : text.lastIndexOf("\n", first - 1) + 1)) yield found;
    }
  }
  const code: Checks["code"] = (...args) => [...outside(context.checks.code(...args), args[2])];
  return {
    ...context,
    search: (regex, text) => outside(context.search(regex, text), text),
    checks: Object.assign(Object.create(context.checks), { code }),
  };
}
