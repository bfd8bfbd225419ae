import type { Effect } from "../effect.ts";
import { changedFiles } from "../evidence/changed-files.ts";
import { earlier, writesAmong } from "../evidence/changes.ts";
import { basesOf, type Match, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { cached, memo } from "../memo.ts";
import { ancestors, dirname } from "../paths.ts";
import type { RequirementResult } from "../requirements/outcomes.ts";
import { checkRequirements } from "../requirements/table.ts";
import type { Constraint, Requirement } from "../rule/constraint.ts";
import { excerpt } from "../secrets/redact.ts";
import { listed } from "../verdict/violation.ts";
import { fillCondition, fillRequirement } from "./fill.ts";
import { distinct, fillText, namesIn, type Parts } from "./names.ts";

/** A refusal names at most this many values, so the rest needn't be checked. */
const MOST_UNMET = 10;

/** A rule is judged again from its start after each fact that is fetched, so each value's outcomes are kept. */
const outcomesIn = memo((_: MatchContext) =>
  memo((_: Constraint) => memo((_: Effect) => new Map<string, RequirementResult[]>())),
);

/** Whether the values name a folder, such as a package, that the change has removed. */
function isRemoved({ condition, effect }: Match, parts: Parts, context: MatchContext): boolean {
  const { facts } = context;
  const { changed } = fillCondition(condition, parts);
  if (!changed || !facts.repository) return false;
  // The test of the text is much quicker than that of the globs.
  const path = changedFiles(effect, context)?.find(
    (each) =>
      Object.values(parts).every((value) => each.includes(value)) &&
      matchesGlobs(changed, each, basesOf(each, context)),
  );
  const isNamed = (folder: string) => Object.values(parts).some((value) => folder.endsWith(`/${value}`));
  const folder =
    path && [...ancestors(dirname(path))].findLast((each) => isNamed(each) && context.area.rootOf(dirname(each)));
  if (!folder || writesAmong(earlier(effect, context), folder).some(({ kind }) => kind !== "delete")) return false;
  return !facts.kind(folder);
}

/** No command can be run for a package that is gone, but one that covers every package still can. */
function withoutOwnCommands(require: Requirement, parts: Parts): Requirement {
  const isGeneral = (text = "") => !namesIn([text]).some((name) => Object.hasOwn(parts, name));
  return {
    ...require,
    ran: require.ran
      ?.map((ran) => ({ ...ran, any: ran.any.filter((pattern) => isGeneral(pattern) && isGeneral(ran.in)) }))
      .filter(({ any }) => any.length > 0),
    passes: require.passes?.filter((command) => isGeneral(command)),
  };
}

function outcomesFor(parts: Parts, constraint: Constraint, match: Match, context: MatchContext): RequirementResult[] {
  const { require = {} } = constraint;
  const possible = isRemoved(match, parts, context) ? withoutOwnCommands(require, parts) : require;
  const filled = { ...constraint, require: fillRequirement(possible, parts) };
  return checkRequirements(filled, { ...match, parts: [parts] }, context);
}

/** Checks the requirements once for each set of values that the match captured. */
export function checkEachValue(
  constraint: Constraint,
  match: Match,
  context: MatchContext,
): { outcomes: RequirementResult[]; unmetFor: Parts[] } {
  if (!match.parts) return { outcomes: checkRequirements(constraint, match, context), unmetFor: [] };
  const known = outcomesIn(context)(constraint)(match.effect);
  const [outcomes, unmetFor]: [RequirementResult[], Parts[]] = [[], []];
  for (const parts of match.parts) {
    const own = cached(known, JSON.stringify(parts), () => outcomesFor(parts, constraint, match, context));
    outcomes.push(...own);
    if (own.some(({ lack }) => lack !== undefined) && unmetFor.push(parts) === MOST_UNMET) break;
  }
  return { outcomes: distinct(outcomes), unmetFor };
}

/** The rule as a refusal words it. Its advice is repeated for each value, since it may hold a command. */
export function wordedFor(constraint: Constraint, values: Parts[] = []): Constraint {
  if (values.length === 0) return constraint;
  const names = distinct(values.flatMap(Object.keys));
  const all = names.map((name) => [name, listed(distinct(values.flatMap((parts) => parts[name] ?? [])))]);
  const fill = (text: string, parts: Parts) => fillText(text, parts, (value) => excerpt(value));
  return {
    ...constraint,
    statement: fill(constraint.statement, Object.fromEntries(all)),
    advice: distinct(values.slice(0, MOST_UNMET).map((parts) => fill(constraint.advice, parts))).join(" "),
  };
}
