import { type CallEffect, type Effect, type FileEffect, isFileEffect, type LineEffect } from "../effect.ts";
import { memo } from "../memo.ts";
import { basename, resolvePath, within } from "../paths.ts";
import type { Condition, PatternLimits } from "../rule/constraint.ts";
import { basesOf, type MatchContext } from "./context.ts";
import { matchesGlobs } from "./glob.ts";
import { wholeRegexes } from "./regex.ts";
import { matchesText } from "./text-match.ts";

/** The file name of text that is checked without a path. No limit by path or by tool applies to it. */
export const UNNAMED = "(content)";

const EDIT_TOOLS = ["Edit", "MultiEdit", "NotebookEdit"];
const MOST_COUNTED = 10_000;

const fileRegex = memo(({ file }: PatternLimits) => (file === undefined ? undefined : [file]));

/**
 * The path from the project's root, so that no folder above it can match. Patterns expect it with or without a leading
 * slash.
 */
function spellings(path: string, { area }: MatchContext): string[] {
  const relative = within(area.rootOf(path) ?? "/", path);
  return basename(path) === UNNAMED ? [] : [`/${relative}`, relative ?? ""];
}

function pathIsCovered(limits: PatternLimits, path: string, context: MatchContext): boolean {
  if (basename(path) === UNNAMED) return true;
  const file = fileRegex(limits);
  if (context.area.rootOf(path) === undefined) return false;
  if (limits.except && matchesGlobs(limits.except, path, basesOf(path, context))) return false;
  return !file || spellings(path, context).some((spelling) => matchesText(file, spelling, context));
}

function toolIsCovered({ tools }: PatternLimits, effect: FileEffect, { analysis }: MatchContext): boolean {
  if (!tools || basename(effect.path) === UNNAMED) return true;
  const asWrite = effect.kind === "create" || effect.change?.kind === "replace";
  // A check or an audit has no tool, and an append counts as both `Write` and `Edit`.
  const isEither =
    effect.change?.kind === "append" || (!effect.via && !analysis.effects.some(({ kind }) => kind === "call"));
  return tools.some(
    (tool) => (tool === "Write" && (asWrite || isEither)) || (EDIT_TOOLS.includes(tool) && (!asWrite || isEither)),
  );
}

/** Whether a write is within a Monitor rule's limits on tools and paths. */
export function coversWrite(limits: PatternLimits | undefined, effect: FileEffect, context: MatchContext): boolean {
  return !limits || (toolIsCovered(limits, effect, context) && pathIsCovered(limits, effect.path, context));
}

function written({ change }: FileEffect): string {
  return change?.kind === "replacements"
    ? change.replacements.map((each) => each.new).join("\n")
    : (change?.text ?? "");
}

function writeTexts(limits: PatternLimits, effect: FileEffect, context: MatchContext): string[] {
  if (effect.kind === "read" || effect.kind === "delete" || !coversWrite(limits, effect, context)) return [];
  const paths = spellings(effect.path, context);
  return limits.on === "path" ? paths : [[written(effect), ...paths.slice(0, 1)].join("\n")];
}

/** Text that the line writes to a file which the rule exempts is left out. */
function lineTexts(limits: PatternLimits, { text }: LineEffect, context: MatchContext): string[] {
  if (limits.on === "path" || (limits.tools && !limits.tools.includes("Bash"))) return [];
  const exempt = context.analysis.effects
    .filter(isFileEffect)
    .filter(({ change, path }) => change && !pathIsCovered(limits, path, context));
  return [exempt.reduce((rest, effect) => rest.replace(written(effect).trimEnd(), ""), text)];
}

/** Any other tool is looked at only by a rule that names it. */
function callTexts(limits: PatternLimits, { tool, input, cwd }: CallEffect, context: MatchContext): string[] {
  if (!limits.tools?.includes(tool) || ["Bash", "Write", ...EDIT_TOOLS].includes(tool)) return [];
  const { file_path, path = file_path } = Object(input);
  const file = typeof path === "string" ? resolvePath(cwd, path) : undefined;
  if (file !== undefined && !pathIsCovered(limits, file, context)) return [];
  return limits.on === "path"
    ? file === undefined
      ? []
      : spellings(file, context)
    : [JSON.stringify(input ?? {}, null, 2)];
}

function rawTexts({ limits = {} }: Condition, effect: Effect, context: MatchContext): string[] {
  if (effect.kind === "prompt")
    return limits.on === "prompt" || limits.tools?.includes("UserPromptSubmit") ? [effect.text] : [];
  if (limits.on === "prompt") return [];
  if (effect.kind === "line") return lineTexts(limits, effect, context);
  if (effect.kind === "call") return callTexts(limits, effect, context);
  return isFileEffect(effect) ? writeTexts(limits, effect, context) : [];
}

export interface PatternHit {
  count: number;
  /** The line of the first match. */
  line: string;
}

/** Tries `pattern` on an effect's raw text, as Constraint Monitor's latest version does. */
export function patternHit(condition: Condition, effect: Effect, context: MatchContext): PatternHit | undefined {
  for (const text of rawTexts(condition, effect, context)) {
    for (const regex of wholeRegexes(condition.pattern ?? [])) {
      let [count, first] = [0, 0];
      for (const { index } of context.search(regex, text)) {
        if (count === 0) first = index;
        if (++count === MOST_COUNTED) break;
      }
      if (count > 0) return { count, line: lineAround(text, first) };
    }
  }
  return undefined;
}

export function lineAround(text: string, index: number): string {
  const end = text.indexOf("\n", index);
  return text.slice(index === 0 ? 0 : text.lastIndexOf("\n", index - 1) + 1, end < 0 ? undefined : end).trimEnd();
}
