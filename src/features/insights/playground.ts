import type { Action } from "../../core/action.ts";
import { type Effect, isFileEffect } from "../../core/effect.ts";
import { runsCode } from "../../core/requirements/table.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { type Decision, decide } from "../../core/verdict/decide.ts";
import { callContext } from "../../enforce/call-context.ts";
import { type EvaluationInputs, evaluate } from "../../enforce/evaluate.ts";
import { type ExampleResult, runExamples } from "../../enforce/examples.ts";
import { identityOf } from "../../enforce/identity.ts";
import { applyExemptions, standingViolations } from "../../enforce/overrides/exemptions.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { existingRules } from "../drafting/admit.ts";
import { type Draft, draftOf } from "../drafting/drafts.ts";
import { parseRule } from "../drafting/rule-text.ts";
import { faultsOf } from "../drafting/testing/verify.ts";

export interface Exploration extends Decision {
  /** The first hundred. */
  effects: { kind: Effect["kind"]; subject: string; via?: string }[];
  unresolved: { kind: string; source: string }[];
  /** Rules that would run a tool or ask a model about it, which the verdict leaves out. */
  deferred: { constraint_id: string; statement: string }[];
}

export interface RuleTrial {
  statement?: string;
  examples: ExampleResult[];
  /** Why it can't be saved as a draft. */
  faults: string[];
  /** The project's rule that checks the same, which keeps it from being saved as a new draft. */
  existing?: Draft;
}

const MOST_EFFECTS = 100;

function shown(project: Project, effect: Effect): Exploration["effects"] {
  const via = effect.via && excerpt(effect.via.source);
  if (isFileEffect(effect))
    return effect.incidental ? [] : [{ kind: effect.kind, subject: shortPath(project, effect.path), via }];
  return effect.kind === "run" ? [{ kind: effect.kind, subject: excerpt(effect.source), via }] : [];
}

export async function explore(project: Project, action: Action): Promise<Exploration> {
  const caller = { cwd: project.root };
  const inputs = callContext(project);
  const withheld = new Set<Constraint>();
  const withoutCode = (rule: Constraint) => {
    if (!runsCode(rule)) return rule;
    const plain = { ...rule, require: undefined };
    withheld.add(plain);
    return plain;
  };
  const scopesFor: EvaluationInputs["scopesFor"] = (effects) =>
    inputs.scopesFor(effects).map((each) => ({ ...each, constraints: each.constraints.map(withoutCode) }));
  const { analysis, findings, doubts, checked } = await evaluate(action, caller, { ...inputs, scopesFor });
  const found = [
    ...findings.filter(({ constraint }) => !withheld.has(constraint)),
    ...doubts.map((violation) => ({ violation })),
  ];
  const outcomes = await applyExemptions(project, found, caller, await identityOf(action, caller), false);
  return {
    ...decide(standingViolations(outcomes), checked),
    overridden: outcomes.flatMap(({ violation, exemption }) =>
      violation && exemption ? { constraint_id: violation.constraint_id, reason: exemption.reason } : [],
    ),
    effects: analysis.effects.slice(0, MOST_EFFECTS).flatMap((effect) => shown(project, effect)),
    unresolved: analysis.unresolved.slice(0, 10).map(({ kind, source }) => ({ kind, source: excerpt(source) })),
    deferred: findings
      .filter(({ constraint, violation }) => violation && withheld.has(constraint))
      .map(({ constraint }) => ({ constraint_id: constraint.id, statement: constraint.statement })),
  };
}

export async function tryRule(project: Project, text: string): Promise<RuleTrial> {
  const { rule, faults } = parseRule(text, "rule");
  if (!rule) return { examples: [], faults };
  const existing = existingRules(project)(rule);
  return {
    statement: rule.statement,
    examples: await runExamples(rule),
    faults: await faultsOf(rule),
    existing: existing && draftOf(project, existing, true),
  };
}
