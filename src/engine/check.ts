import type { Action, Caller } from "../core/action.ts";
import type { Severity } from "../core/constraint.ts";
import type { Decision } from "../core/decide.ts";
import { evaluate } from "./evaluate.ts";
import { record } from "./record.ts";
import type { Workspace } from "./workspace.ts";

export interface CheckOptions {
  /** The lowest severity that is checked. Defaults to all. */
  severity?: Severity;
  /** False leaves no trace in the history or the log. */
  record?: boolean;
}

export interface Checked {
  decision: Decision;
  /** What went wrong while recording. */
  failures: string[];
}

export async function check(
  workspace: Workspace,
  action: Action,
  caller: Caller,
  options: CheckOptions = {},
): Promise<Checked> {
  const evaluation = await evaluate(action, caller, {
    facts: workspace.factsFor(caller.session),
    governing: (effects) => workspace.governing(effects),
    shared: workspace.runtime.shared,
    severity: options.severity,
  });
  const failures = options.record === false ? [] : await record(workspace, action, caller, evaluation);
  return { decision: evaluation.decision, failures };
}
