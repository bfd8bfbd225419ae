import type { Action } from "../../core/action.ts";
import type { Facts } from "../../core/facts.ts";
import type { Area } from "../../core/match/context.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import type { CallContext } from "../../enforce/call-context.ts";
import { type EvaluationInputs, evaluate } from "../../enforce/evaluate.ts";
import type { Project } from "../../project/project.ts";
import type { AuditedChange } from "./change.ts";

export interface ScopedRule {
  constraint: Constraint;
  area: Area;
}

/** Time for a model's answer, beyond that for the rule's tools. */
const JUDGE_MS = 600_000;

/** `base`, with some of its answers replaced. */
function overlay<Base extends object>(base: Base, answers: Partial<Base>): Base {
  return Object.assign(Object.create(base), answers);
}

/** Puts one rule at a time through `evaluate`, in a world where the audited change is what has changed. */
export class RuleRunner {
  readonly project: Project;
  readonly change: AuditedChange;
  readonly context: CallContext;

  constructor(project: Project, context: CallContext, change: AuditedChange) {
    this.project = project;
    this.change = change;
    const uncommitted = () => change.files.map((file) => ({ path: change.pathOf(file), states: [] }));
    this.context = { ...context, history: overlay(context.history, { uncommitted }) };
  }

  async judge(rule: ScopedRule, action: Action, facts: Partial<Facts> = {}): Promise<Finding | undefined> {
    const { constraint, area } = rule;
    const { project } = this;
    const { checks } = this.context;
    const inputs: EvaluationInputs = {
      ...this.context,
      facts: overlay(this.context.facts, facts),
      scopesFor: () => [{ constraints: [constraint], area }],
      timeLimit: JUDGE_MS + checks.toolLimit * (constraint.require?.passes?.length ?? 0),
    };
    return (await evaluate(action, { cwd: project.root }, inputs)).findings[0];
  }

  /** No `before`: the file is new. No `after`: it is deleted. */
  judgeWrite(rule: ScopedRule, path: string, before?: string, after?: string): Promise<Finding | undefined> {
    const action: Action = after === undefined ? { kind: "delete", path } : { kind: "write", path, content: after };
    return this.judge(rule, action, {
      kind: () => (before === undefined ? undefined : "file"),
      text: () => before,
      real: (each) => each,
    });
  }
}
