import { certainAmong, type Effect } from "../effect.ts";
import { anyChanged } from "../evidence/changed-files.ts";
import { earlier } from "../evidence/changes.ts";
import { countingForms, rootFor } from "../evidence/claims.ts";
import { Unreadable } from "../evidence/history.ts";
import { Proof } from "../evidence/proof.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { findMatch } from "../match/match.ts";
import { fillShell } from "../parts/fill.ts";
import type { Condition, Constraint, Ran } from "../rule/constraint.ts";
import { excerpt } from "../secrets/redact.ts";
import { actionInWords } from "../verdict/wording.ts";

/** The result of checking one thing that a rule requires. */
export interface RequirementResult {
  /** How it reads once it is met. */
  met: string;
  /** What would meet it. */
  expected: string;
  /** Why it isn't met, if it isn't. */
  lack: string | undefined;
  /** A model gave this opinion. */
  judged?: boolean;
}

export function happensIn(condition: Condition, effects: readonly Effect[], context: MatchContext): boolean {
  return findMatch({ when: [condition], unless: [] }, effects, context, () => true) === true;
}

export function ran(runs: Ran[], effect: Effect, context: MatchContext): RequirementResult[] {
  return runs.map((run, index) => ({
    met: `${run.any.join(" or ")} passed`,
    expected: `run ${countingForms(run)}`,
    lack: new Proof(effect, context, run.watch).lacksRun(run, index === 0),
  }));
}

export function did(conditions: Condition[], effect: Effect, context: MatchContext): RequirementResult[] {
  const wanted = conditions.map(actionInWords).join(" or ");
  const before = earlier(effect, context);
  const certain = certainAmong(before, before.length, (effect.kind === "run" ? effect : effect.via)?.after ?? []);
  const done = conditions.some((each) => happensIn(each, certain, context) || context.history.did(each));
  const lack = done ? undefined : `this session didn't ${wanted}`;
  return [{ met: `this session did ${wanted}`, expected: `first ${wanted}`, lack }];
}

export function changed(globs: string[], effect: Effect, context: MatchContext): RequirementResult[] {
  const wanted = globs.join(" or ");
  const found = anyChanged(globs, effect, context);
  if (found === undefined) throw new Unreadable("git can't say which files changed");
  const lack = found ? undefined : `nothing in ${wanted} changed with it`;
  return [{ met: `${wanted} changed too`, expected: `change ${wanted} too`, lack }];
}

export function approval(names: string[], effect: Effect, context: MatchContext): RequirementResult[] {
  return names.map((name) => ({
    met: `${name} approved`,
    expected: `ask a person to run \`constraints approve ${name}\``,
    lack: new Proof(effect, context).lacksApproval(name),
  }));
}

export function passes(
  commands: string[],
  { effect, parts: [parts = {}] = [] }: Match,
  context: MatchContext,
  constraint: Constraint,
): RequirementResult[] {
  return commands.map((command) => {
    const filled = fillShell(command, parts);
    const { ok, detail } =
      filled === undefined
        ? {
            ok: false,
            detail: `it wasn't run, as a shell could misread ${excerpt(Object.values(parts).join(", "))} in it`,
          }
        : context.checks.passes(constraint, command, rootFor(effect, context), filled);
    const shown = excerpt(filled ?? command, 120);
    const lack = ok ? undefined : `\`${shown}\` fails (${detail})`;
    return { met: `${shown} passes`, expected: `make \`${shown}\` pass`, lack };
  });
}

export function invariant(
  files: string[],
  _: Match,
  context: MatchContext,
  constraint: Constraint,
): RequirementResult[] {
  return files.map((file) => {
    const { ok, detail } = context.checks.invariant(constraint, file, context);
    const lack = ok ? undefined : `an invariant is broken (${detail})`;
    return { met: `the invariants in ${file} hold`, expected: `a session that keeps the invariants in ${file}`, lack };
  });
}

export function judge(
  criterion: string,
  match: Match,
  context: MatchContext,
  constraint: Constraint,
): RequirementResult[] {
  const outcome = { met: "the judge agrees", expected: criterion };
  try {
    const { ok, detail, cut } = context.checks.judge(constraint, criterion, match, context);
    const caveat = cut ? ` (${cut})` : "";
    const lack = ok ? undefined : `the judge objects: ${detail}${caveat}`;
    return [{ ...outcome, met: outcome.met + caveat, lack, judged: true }];
  } catch (error) {
    if (!(error instanceof Unreadable && constraint.require?.findingStands)) throw error;
    return [{ ...outcome, lack: "no model could say whether that is harmless" }];
  }
}
