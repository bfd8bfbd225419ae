import type { Action } from "../../core/action.ts";
import type { History } from "../../core/evidence/history.ts";
import type { Facts } from "../../core/facts.ts";
import type { Territory } from "../../core/match/context.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import { type EvaluationInputs, evaluate } from "../../enforce/evaluate.ts";
import type { Workspace } from "../../project/project.ts";
import type { Change } from "./change.ts";

export interface Rule {
  constraint: Constraint;
  territory: Territory;
}

/** Time for a model's answer, beyond that for the rule's tools. */
const JUDGE_MS = 600_000;

/** `base`, with some of its answers replaced. */
function overlay<Base extends object>(base: Base, answers: Partial<Base>): Base {
  return Object.assign(Object.create(base), answers);
}

/** Puts one rule at a time through `evaluate`, in a world where the audited change is what has changed. */
export class Trial {
  readonly workspace: Workspace;
  readonly change: Change;
  private readonly inputs: EvaluationInputs;

  constructor(workspace: Workspace, change: Change) {
    this.workspace = workspace;
    this.change = change;
    const inputs = workspace.evaluationInputs(undefined);
    const uncommitted = () => change.files.map((file) => ({ path: change.pathOf(file), states: [] }));
    this.inputs = { ...inputs, history: overlay<History>(inputs.history, { uncommitted }) };
  }

  async judge(rule: Rule, action: Action, facts: Partial<Facts> = {}): Promise<Finding | undefined> {
    const { constraint, territory } = rule;
    const { checks, project } = this.workspace;
    const inputs: EvaluationInputs = {
      ...this.inputs,
      facts: overlay(this.inputs.facts, facts),
      governing: () => [{ constraints: [constraint], territory }],
      timeLimit: JUDGE_MS + checks.toolLimit * (constraint.require?.passes?.length ?? 0),
    };
    return (await evaluate(action, { cwd: project.root }, inputs)).findings[0];
  }

  /** No `before`: the file is new. No `after`: it is deleted. */
  judgeWrite(rule: Rule, path: string, before?: string, after?: string): Promise<Finding | undefined> {
    const action: Action = after === undefined ? { kind: "delete", path } : { kind: "write", path, content: after };
    return this.judge(rule, action, {
      kind: () => (before === undefined ? undefined : "file"),
      text: () => before,
      real: (each) => each,
    });
  }
}
