import { type Effect, isFileEffect } from "../effect.ts";
import { committedCode } from "../filters/content.ts";
import { filtersHold, lineFiltersOf } from "../filters/table.ts";
import { memo } from "../memo.ts";
import { capturedParts, capturingKeys } from "../parts/capture.ts";
import { fillCondition } from "../parts/fill.ts";
import { namesIn } from "../parts/names.ts";
import { type Condition, type Constraint, FILE_TRIGGERS, triggerOf } from "../rule/constraint.ts";
import type { Match, MatchContext } from "./context.ts";
import { matchesPath, matchingContent, matchingFiles, triggers } from "./file-match.ts";
import { coversWrite, patternHit } from "./pattern-match.ts";
import { excusesRun, matchesRun } from "./run-match.ts";
import { matchesText, textsOf } from "./text-match.ts";
import { wildcards } from "./wildcard.ts";

const NONE: Effect[] = [];
const trigger = memo((condition: Condition) => triggerOf(condition));
const lineFilters = memo(lineFiltersOf);
/** The keys of an `unless` that excuse single matches in changed lines. */
const EXCUSED_BY = { adding: ["text", "code"], removing: ["removes"] } as const;

/** The effects that a trigger picks: the one given or, for a folder, what it holds. */
function picked(condition: Condition, effect: Effect, context: MatchContext): Iterable<Effect> {
  const key = trigger(condition);
  if (!key) return isFileEffect(effect) || effect.kind === "run" || effect.kind === "call" ? [effect] : NONE;
  const values = condition[key] as string[];
  if (key === "pattern") return patternHit(condition, effect, context) ? [effect] : NONE;
  if (isFileEffect(effect)) {
    if (!triggers(key, effect) || !coversWrite(condition.limits, effect, context)) return NONE;
    const filters = lineFilters(condition);
    // A deleted folder gains no text, so it needn't be listed to look for some.
    if (effect.kind === "delete" && effect.tree && filters.some(({ change }) => change === "adding")) return NONE;
    return (filters.length > 0 || condition.contains ? matchingContent : matchingFiles)(values, effect, context);
  }
  if (key !== effect.kind) return NONE;
  if (effect.kind === "finish") return effect.unchanged && !condition.says ? NONE : [effect];
  if (effect.kind === "audit") return values.includes(effect.scope) ? [effect] : NONE;
  if (effect.kind === "run") return matchesRun(values, effect, context) ? [effect] : NONE;
  if (effect.kind === "call") return wildcards(values)(effect.tool) ? [effect] : NONE;
  return matchesText(values, effect.text, context) ? [effect] : NONE;
}

function excuseTriggers(unless: Condition, effect: Effect, context: MatchContext): boolean {
  const key = trigger(unless);
  if (!key) return true;
  const values = unless[key] as string[];
  if (key === "run") {
    const run = effect.kind === "run" ? effect : effect.via;
    return run !== undefined && excusesRun(values, run, context);
  }
  if (!(FILE_TRIGGERS as readonly string[]).includes(key)) return [...picked(unless, effect, context)].length > 0;
  return isFileEffect(effect) && triggers(key, effect) && matchesPath(values, effect, context);
}

/** What the text filters found: "" when there are none, and undefined when they don't hold. */
function foundText(condition: Condition, effect: Effect, excuses: Condition[], context: MatchContext) {
  const filters = lineFilters(condition);
  if (filters.length === 0) return "";
  const { text } = condition;
  if (effect.kind === "finish" || effect.kind === "audit") return undefined;
  if (effect.kind === "prompt" || effect.kind === "line")
    return text && matchesText(text, effect.text, context) ? "" : undefined;
  const scope = { when: condition, unless: excuses };
  if (!isFileEffect(effect)) {
    const argument = text && textsOf(effect).find((each) => matchesText(text, each, context));
    return condition.code && (!text || argument !== undefined) ? committedCode(effect, scope, context) : argument;
  }
  let line: string | undefined;
  for (const { key, find } of filters) {
    line = find(condition[key], effect, scope, context);
    if (line === undefined) break;
  }
  return line;
}

function matchEffect(
  condition: Condition,
  unless: Condition[],
  effect: Effect,
  context: MatchContext,
): Match | undefined {
  if (!filtersHold("cheap", condition, effect, context, "when")) return undefined;
  let line = foundText(condition, effect, [], context);
  // An old match counts as added if the write takes away the code that excused it.
  if (line === undefined && !unless.some(({ code }) => code)) return undefined;
  const excuses = unless.filter(
    (excuse) =>
      excuseTriggers(excuse, effect, context) &&
      filtersHold("cheap", excuse, effect, context, "unless") &&
      filtersHold("other", excuse, effect, context, "unless"),
  );
  // In a file, an excuse by text covers only the matches on its own line, and one by code those inside its nodes.
  const byLine = excuses.filter((excuse) =>
    isFileEffect(effect)
      ? lineFilters(condition).some(({ change }) => EXCUSED_BY[change].some((key) => excuse[key]))
      : condition.code && excuse.code,
  );
  if (excuses.some((excuse) => !byLine.includes(excuse) && foundText(excuse, effect, [], context) !== undefined)) {
    return undefined;
  }
  if (byLine.length > 0) line = foundText(condition, effect, byLine, context);
  if (line === undefined || !filtersHold("other", condition, effect, context, "when")) return undefined;
  return {
    condition,
    effect,
    line: line || undefined,
    ...(condition.pattern && patternHit(condition, effect, context)),
  };
}

const hasParts = memo(
  (condition: Condition) => capturingKeys(condition).length + namesIn(condition.run ?? []).length > 0,
);

/** An `unless` that has named parts excuses each value by itself. */
function matchWithParts(
  condition: Condition,
  unless: Condition[],
  effect: Effect,
  context: MatchContext,
): Match | undefined {
  const match = matchEffect(
    condition,
    unless.filter((excuse) => !hasParts(excuse)),
    effect,
    context,
  );
  if (!match) return undefined;
  const parts = capturedParts(condition, effect, context).filter(
    (values) =>
      !unless.some(hasParts) ||
      matchEffect(
        condition,
        unless.map((excuse) => fillCondition(excuse, values)),
        effect,
        context,
      ),
  );
  return parts.length > 0 ? { ...match, parts } : undefined;
}

/** Hands each match to `judge` until it returns a result. */
export function findMatch<Result>(
  { when, unless }: Pick<Constraint, "when" | "unless">,
  effects: readonly Effect[],
  context: MatchContext,
  judge: (match: Match) => Result | undefined,
): Result | undefined {
  for (const condition of when) {
    for (const whole of effects) {
      if (!context.area.covers(whole)) continue;
      for (const effect of picked(condition, whole, context)) {
        const matcher = capturingKeys(condition).length > 0 ? matchWithParts : matchEffect;
        const match = matcher(condition, unless, effect, context);
        const result = match && judge(match);
        if (result !== undefined) return result;
      }
    }
  }
  return undefined;
}
