import { addedCode } from "./code-match.ts";
import { type Condition, type Constraint, FILE_TRIGGERS, triggerOf } from "./constraint.ts";
import type { Context } from "./context.ts";
import { type Effect, isFileEffect } from "./effect.ts";
import { matchesPath, matchingFiles, parts, triggers } from "./file-match.ts";
import { agentHolds, branchHolds, changedHolds, inHolds, type Side, unsavedHolds } from "./filters.ts";
import { memo } from "./memo.ts";
import { coversWrite, patternHit } from "./pattern-match.ts";
import { excusesRun, matchesRun } from "./run-match.ts";
import { changedLine, matchesText, textsOf } from "./text-match.ts";
import { wildcards } from "./wildcard.ts";

/** An effect that meets a `when` condition and that no `unless` excuses. */
export interface Match {
  condition: Condition;
  effect: Effect;
  /** The line that a write adds or removes, or the argument, that a text filter found. */
  line?: string;
  /** How often a `pattern` matched. */
  count?: number;
}

const NONE: Effect[] = [];
const trigger = memo((condition: Condition) => triggerOf(condition));

/** The effects that a trigger picks: the one given or, for a folder, what it holds. */
function picked(condition: Condition, effect: Effect, context: Context): Effect[] {
  const key = trigger(condition);
  if (!key) return isFileEffect(effect) || effect.kind === "run" || effect.kind === "call" ? [effect] : NONE;
  const values = condition[key] as string[];
  if (key === "pattern") return patternHit(condition, effect, context) ? [effect] : NONE;
  if (isFileEffect(effect)) {
    if (!triggers(key, effect) || !coversWrite(condition.limits, effect, context)) return NONE;
    const files = [...matchingFiles(values, effect, context)];
    const readsText = condition.text ?? condition.removes ?? condition.code;
    return readsText ? files.flatMap((file) => (file.tree ? (parts(file, context) ?? []) : file)) : files;
  }
  if (key !== effect.kind) return NONE;
  if (effect.kind === "finish") return [effect];
  if (effect.kind === "audit") return values.includes(effect.scope) ? [effect] : NONE;
  if (effect.kind === "run") return matchesRun(values, effect, context) ? [effect] : NONE;
  if (effect.kind === "call") return wildcards(values)(effect.tool) ? [effect] : NONE;
  return matchesText(values, effect.text, context) ? [effect] : NONE;
}

function excuseTriggers(unless: Condition, effect: Effect, context: Context): boolean {
  const key = trigger(unless);
  if (!key) return true;
  const values = unless[key] as string[];
  if (key === "run") {
    const run = effect.kind === "run" ? effect : effect.via;
    return run !== undefined && excusesRun(values, run, context);
  }
  if (!(FILE_TRIGGERS as readonly string[]).includes(key)) return picked(unless, effect, context).length > 0;
  return isFileEffect(effect) && triggers(key, effect) && matchesPath(values, effect, context);
}

function filtersHold(condition: Condition, effect: Effect, side: Side, context: Context): boolean {
  return (
    agentHolds(condition, context) &&
    inHolds(condition, effect, side, context) &&
    branchHolds(condition, effect, side, context) &&
    changedHolds(condition, effect, side, context) &&
    unsavedHolds(condition, effect, side, context)
  );
}

/** What the text filters found: "" when there are none, and undefined when they don't hold. */
function foundText({ text, removes, code }: Condition, effect: Effect, excuses: Condition[], context: Context) {
  if (!text && !removes && !code) return "";
  if (effect.kind === "finish" || effect.kind === "audit") return undefined;
  if (effect.kind === "prompt" || effect.kind === "line")
    return text && matchesText(text, effect.text, context) ? "" : undefined;
  if (!isFileEffect(effect)) return text && textsOf(effect).find((each) => matchesText(text, each, context));
  const excusing = (key: "text" | "removes") => excuses.flatMap((excuse) => (excuse[key] ? [excuse[key]] : []));
  const isExcused = (line: string) => excusing("text").some((sources) => matchesText(sources, line, context));
  let line = removes ? changedLine("removes", removes, effect, excusing("removes"), context) : "";
  if (line !== undefined && text) line = changedLine("text", text, effect, excusing("text"), context);
  return line !== undefined && code ? addedCode(code, effect, isExcused, context) : line;
}

function matchEffect(condition: Condition, unless: Condition[], effect: Effect, context: Context): Match | undefined {
  if (!agentHolds(condition, context) || !inHolds(condition, effect, "when", context)) return undefined;
  let line = foundText(condition, effect, [], context);
  if (line === undefined) return undefined;
  const excuses = unless.filter(
    (excuse) => excuseTriggers(excuse, effect, context) && filtersHold(excuse, effect, "unless", context),
  );
  // On a write, an excuse by text covers only the matches on its own line.
  const byLine = excuses.filter(
    (excuse) =>
      isFileEffect(effect) &&
      (((condition.text ?? condition.code) && excuse.text) || (condition.removes && excuse.removes)),
  );
  if (excuses.some((excuse) => !byLine.includes(excuse) && foundText(excuse, effect, [], context) !== undefined)) {
    return undefined;
  }
  if (byLine.length > 0) line = foundText(condition, effect, byLine, context);
  if (line === undefined || !filtersHold(condition, effect, "when", context)) return undefined;
  return {
    condition,
    effect,
    line: line || undefined,
    ...(condition.pattern && patternHit(condition, effect, context)),
  };
}

/** Hands each match to `judge` until it returns a result. */
export function findMatch<Result>(
  { when, unless }: Pick<Constraint, "when" | "unless">,
  effects: readonly Effect[],
  context: Context,
  judge: (match: Match) => Result | undefined,
): Result | undefined {
  for (const condition of when) {
    for (const whole of effects) {
      if (!context.territory.covers(whole)) continue;
      for (const effect of picked(condition, whole, context)) {
        const match = matchEffect(condition, unless, effect, context);
        const result = match && judge(match);
        if (result !== undefined) return result;
      }
    }
  }
  return undefined;
}
