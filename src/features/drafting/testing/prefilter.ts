import type { Action } from "../../../core/action.ts";
import { escapeRegex } from "../../../core/match/regex.ts";
import { leadingPrograms } from "../../../core/match/run-pattern.ts";
import { type Condition, type Constraint, triggerOf } from "../../../core/rule/constraint.ts";

/** Programs that change files with no redirection, or run text that may. */
const WRITERS =
  "tee|cp|mv|ln|rm|rmdir|unlink|rimraf|trash|shred|touch|mkdir|install|dd|truncate|rsync|scp|sed|perl|ruby|php|awk|ed|ex|python|node|deno|bun|patch|apply|restore|checkout|curl|wget|tar|unzip|zip|gzip|gunzip|sort|sponge|yq|sd|-delete|item|content|out-file|del|erase|copy|move";
const MAY_WRITE = `>(?!&|\\s*/dev/null)|(?<![a-z])(?:${WRITERS})(?![a-z])`;

/** A regex that any command line which meets the condition must match; undefined if it may be any line. */
function requiredRegexOf(condition: Condition): string[] | undefined {
  const trigger = triggerOf(condition);
  const changes = condition.changed ? [MAY_WRITE, "commit|push"] : [];
  if (trigger === "run") {
    const programs = condition.run?.map(leadingPrograms) ?? [];
    return programs.includes(undefined)
      ? undefined
      : [...changes, ...programs.flat().map((name = "") => escapeRegex(name))];
  }
  if (trigger === "finish") return [MAY_WRITE];
  if (trigger === "prompt" || trigger === "audit") return [];
  return trigger && /^(write|create|edit|delete)$/.test(trigger) ? [...changes, MAY_WRITE] : undefined;
}

/**
 * A quick test that skips most past actions without parsing them: those that no rule can match or need as evidence.
 * It would miss a program whose name is spelt in pieces, so it serves backtests, and never the hook.
 */
export function prefilterFor(rules: Constraint[]): (action: Action) => boolean {
  const conditions = rules.flatMap(({ when, require }): Condition[] => [
    ...when,
    ...(require?.did ?? []),
    ...(require?.ran?.map(({ any }) => ({ run: any, changed: [] })) ?? []),
    ...(require?.changed ? [{ finish: true as const, changed: [] }] : []),
  ]);
  const clues = conditions.map(requiredRegexOf);
  const regex = clues.includes(undefined) ? undefined : new RegExp([...new Set(clues.flat())].join("|") || "(?!)", "i");
  // An earlier read shows that a file existed, so a later write is an edit and not a creation.
  const needsReads = conditions.some((each) => /^(read|call|create|edit|undefined)$/.test(String(triggerOf(each))));
  return (action) =>
    action.kind === "shell" ? (regex?.test(action.command) ?? true) : action.kind !== "read" || needsReads;
}
