import type { Action } from "../../core/action.ts";
import type { Facts } from "../../core/facts.ts";
import type { Area } from "../../core/match/context.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import type { CallContext } from "../../enforce/call-context.ts";
import { type EvaluationInputs, evaluate } from "../../enforce/evaluate.ts";
import type { Project } from "../../project/project.ts";
import type { AuditedChange } from "./change.ts";
import type { AuditResult } from "./report.ts";

export interface ScopedRule {
  constraint: Constraint;
  area: Area;
}

export interface AuditedRule {
  rule: ScopedRule;
  result: AuditResult;
}

/** Time for a model's answer, beyond that for the rule's tools. */
const JUDGE_MS = 600_000;

/** `base`, with some of its answers replaced. */
export function overlay<Base extends object>(base: Base, answers: Partial<Base>): Base {
  return Object.assign(Object.create(base), answers);
}

/** Hunks that are joined could put a waiver above the wrong line, so waivers are applied later, by line number. */
const withoutWaivers = (text?: string) => text?.replace(/(constraint-allow):/gi, "$1 ");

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

  /** Where the rule's tools run. */
  rootOf({ folder }: Constraint): string {
    const { checkout, root } = this.project;
    return folder === undefined ? root : `${checkout?.root ?? root}/${folder}`;
  }

  async judge(rule: ScopedRule, action: Action, facts: Partial<Facts> = {}): Promise<Finding | undefined> {
    const { constraint, area } = rule;
    const { checks } = this.context;
    const inputs: EvaluationInputs = {
      ...this.context,
      facts: overlay(this.context.facts, facts),
      scopesFor: () => [{ constraints: [constraint], area }],
      timeLimit: JUDGE_MS + checks.toolLimit * (constraint.require?.passes?.length ?? 0),
    };
    return (await evaluate(action, { cwd: this.rootOf(constraint) }, inputs)).findings[0];
  }

  /** No `before`: the file is new. No `after`: it is deleted. */
  judgeWrite(rule: ScopedRule, path: string, before?: string, after?: string): Promise<Finding | undefined> {
    const [old, content] = [withoutWaivers(before), withoutWaivers(after)];
    const action: Action = content === undefined ? { kind: "delete", path } : { kind: "write", path, content };
    return this.judge(rule, action, {
      kind: () => (before === undefined ? undefined : "file"),
      text: () => old,
      real: (each) => each,
    });
  }
}
