import { anyChanged, earlier } from "./changes.ts";
import { countingForms, rootFor } from "./claims.ts";
import type { Condition, Constraint, Requirement } from "./constraint.ts";
import type { Context } from "./context.ts";
import { certainAmong, type Effect } from "./effect.ts";
import { Unreadable } from "./history.ts";
import { findMatch, type Match } from "./match.ts";
import { Proof } from "./proof.ts";
import { excerpt } from "./redact.ts";
import { describeCondition } from "./violation.ts";

/** One thing that a rule requires, as it stands for one effect. */
export interface Standing {
  /** How it reads once it is met. */
  met: string;
  /** What would meet it. */
  expected: string;
  /** Why it isn't met, if it isn't. */
  lack: string | undefined;
  /** A model gave this opinion. */
  judged?: boolean;
}

export function happensIn(condition: Condition, effects: readonly Effect[], context: Context): boolean {
  return findMatch({ when: [condition], unless: [] }, effects, context, () => true) === true;
}

function did(conditions: Condition[], effect: Effect, context: Context): Standing {
  const wanted = conditions.map((condition) => `{${describeCondition(condition)}}`).join(" or ");
  const before = earlier(effect, context);
  const certain = certainAmong(before, before.length, (effect.kind === "run" ? effect : effect.via)?.after ?? []);
  const done = conditions.some((each) => happensIn(each, certain, context) || context.history.did(each));
  return {
    met: `${wanted} was done`,
    expected: `first do ${wanted}`,
    lack: done ? undefined : `${wanted} hasn't happened in this session`,
  };
}

function changed(globs: string[], effect: Effect, context: Context): Standing {
  const wanted = globs.join(" or ");
  const found = anyChanged(globs, effect, context);
  if (found === undefined) throw new Unreadable("git can't say which files changed");
  return {
    met: `${wanted} changed too`,
    expected: `change ${wanted} too`,
    lack: found ? undefined : `nothing in ${wanted} changed with it`,
  };
}

function factualStandings(require: Requirement, effect: Effect, context: Context): Standing[] {
  const runs = (require.ran ?? []).map((ran, index) => ({
    met: `${ran.any.join(" or ")} passed`,
    expected: `run ${countingForms(ran)}`,
    lack: new Proof(effect, context, ran.watch).lacksRun(ran, index === 0),
  }));
  const approvals = (require.approval ?? []).map((name) => ({
    met: `${name} approved`,
    expected: `ask a person to run \`constraints approve ${name}\``,
    lack: new Proof(effect, context).lacksApproval(name),
  }));
  return [
    ...runs,
    ...(require.did ? [did(require.did, effect, context)] : []),
    ...(require.changed ? [changed(require.changed, effect, context)] : []),
    ...approvals,
  ];
}

function judged(constraint: Constraint, criterion: string, match: Match, context: Context): Standing {
  const standing = { met: "the judge agrees", expected: criterion };
  try {
    const { ok, detail, cut } = context.checks.judge(constraint, criterion, match, context);
    const caveat = cut ? ` (${cut})` : "";
    const lack = ok ? undefined : `the judge objects: ${detail}${caveat}`;
    return { ...standing, met: standing.met + caveat, lack, judged: true };
  } catch (error) {
    if (!(error instanceof Unreadable && constraint.require?.findingStands)) throw error;
    return { ...standing, lack: "no model could say whether that is harmless" };
  }
}

/** From the cheapest to the dearest: invariants and tools run, and then a model is asked, only while all else is met. */
export function standings(constraint: Constraint, match: Match, context: Context): Standing[] {
  const { require = {} } = constraint;
  const all = factualStandings(require, match.effect, context);
  const allMet = () => all.every(({ lack }) => lack === undefined);
  for (const file of allMet() ? (require.invariant ?? []) : []) {
    const { ok, detail } = context.checks.invariant(constraint, file, context);
    all.push({
      met: `the invariants in ${file} hold`,
      expected: `a session that keeps the invariants in ${file}`,
      lack: ok ? undefined : `an invariant is broken (${detail})`,
    });
  }
  for (const command of allMet() ? (require.passes ?? []) : []) {
    const { ok, detail } = context.checks.passes(constraint, command, rootFor(match.effect, context));
    const shown = `\`${excerpt(command, 120)}\``;
    all.push({
      met: `${excerpt(command, 120)} passes`,
      expected: `make ${shown} pass`,
      lack: ok ? undefined : `${shown} fails (${detail})`,
    });
  }
  return require.judge !== undefined && allMet() ? [...all, judged(constraint, require.judge, match, context)] : all;
}
