import { rootFor } from "../evidence/claims.ts";
import type { MatchContext } from "../match/context.ts";
import { findMatch } from "../match/match.ts";
import { within } from "../paths.ts";
import type { Condition, Ran, Requirement } from "../rule/constraint.ts";
import { capturedNames } from "./capture.ts";
import { partsOfRun, valuesIn } from "./commands.ts";
import { fillCondition, fillRan } from "./fill.ts";
import { combinations, distinct, namesIn, type Parts } from "./names.ts";

/** A name that `when` doesn't capture stays open, as it will be when the evidence is looked up. */
function limitedTo(sets: string[][], found: Parts[]): Parts[] {
  const pick = (parts: Parts, names: string[]) =>
    Object.fromEntries(Object.entries(parts).filter(([name]) => names.includes(name)));
  return distinct(sets.flatMap((names) => found.map((parts) => pick(parts, names))));
}

function provableRuns(ran: Ran, sets: string[][], context: MatchContext): Ran[] {
  const found = context.analysis.effects.flatMap((run) => {
    if (run.kind !== "run") return [];
    const folders = [run.cwd, run.startedIn].flatMap((place) => (place && within(rootFor(run, context), place)) || []);
    const ofFolder = ran.in && namesIn([ran.in]).length > 0 ? valuesIn(ran.in, folders) : [{}];
    const ofCommands = ran.any.flatMap((pattern) => partsOfRun(pattern, run, context));
    // `cargo test -p a` also matches `cargo test`, but as a narrowed run, which isn't worth a record or a warning.
    const withValues = ofCommands.filter((parts) => Object.keys(parts).length > 0);
    return combinations([ofFolder, withValues.length > 0 ? withValues : ofCommands]);
  });
  return limitedTo(sets, found).map((parts) => fillRan(ran, parts));
}

function provableConditions(condition: Condition, sets: string[][], context: MatchContext): Condition[] {
  const found: Parts[] = [];
  findMatch({ when: [condition], unless: [] }, context.analysis.effects, context, ({ effect, parts = [{}] }) => {
    const ofRun =
      effect.kind === "run" ? condition.run?.flatMap((each) => partsOfRun(each, effect, context)) : undefined;
    found.push(...combinations([parts, ofRun ?? [{}]]));
    return undefined;
  });
  return limitedTo(sets, found).map((parts) => fillCondition(condition, parts));
}

/**
 * The requirement with its named parts filled in from the action being judged. Evidence is stored under the filled-in
 * text, so `cargo test -p core` is later found by the commit that changes `core`.
 */
export function provableBy(require: Requirement, when: Condition[], context: MatchContext): Requirement {
  const sets = capturedNames(when);
  if (sets.every((names) => names.length === 0)) return require;
  return {
    ran: require.ran?.flatMap((ran) => provableRuns(ran, sets, context)),
    did: require.did?.flatMap((condition) => provableConditions(condition, sets, context)),
  };
}
