import type { Constraint } from "../../core/rule/constraint.ts";
import { stops } from "../../core/verdict/verdict.ts";
import type { ToolRun } from "../../facts/tool.ts";
import { driftOf } from "./harness/drift.ts";
import { type AuditResult, resultOf } from "./report.ts";
import type { RuleRunner, ScopedRule } from "./rule-runner.ts";
import { endingOf, hidesFailure, spotsIn, tailOf } from "./tool-output.ts";

export interface AuditScopeRun {
  scope: string;
  diff?: string;
  /** HARNESS.md's rules only warn, as they do at a commit. */
  advisory: boolean;
}

export function scopesOf({ declared, when }: Constraint): string[] {
  return declared?.scopes ?? when.flatMap(({ audit }) => audit ?? []);
}

/** The runs that `evaluate` made, and the tool that kept the rule from going further, if one did. */
async function runsOf(runner: RuleRunner, constraint: Constraint): Promise<{ runs: ToolRun[]; stopped?: string }> {
  const { checks } = runner.context;
  const runs: ToolRun[] = [];
  for (const text of constraint.require?.passes ?? []) {
    if (!(await checks.isTrusted(constraint, { kind: "passes", text })))
      return {
        runs,
        stopped:
          "its tool isn't trusted, so it wasn't run. Review it with `constraints trust --dry-run`, then run `constraints trust`; in CI, pass --trust",
      };
    const run = await checks.started(text, runner.rootOf(constraint));
    if (!run) break;
    runs.push(run);
    if (run.timedOut)
      return {
        runs,
        stopped: `its tool didn't end within ${checks.toolLimit / 1000} seconds. Raise --timeout`,
      };
  }
  return { runs };
}

/** Checks one rule that is written for audits: its tools, then its judge. */
export async function auditScoped(
  runner: RuleRunner,
  rule: ScopedRule,
  { scope, diff, advisory }: AuditScopeRun,
): Promise<AuditResult> {
  const { project } = runner;
  const { constraint } = rule;
  const { declared, state, response } = constraint;
  const result = { ...resultOf(project, constraint), drift: driftOf(project, constraint) };
  const notRunnable = declared?.not_runnable && `not runnable: ${declared.not_runnable}`;
  if (constraint.when.length === 0)
    return {
      ...result,
      status: "unchecked",
      reason: notRunnable ?? "unverified: it is declared, and nothing checks it",
    };

  const gates = declared ? !advisory : stops(response) && state === "active";
  const finding = await runner.judge(rule, { kind: "audit", scope, diff });
  if (!finding) return result;
  const { runs, stopped } = await runsOf(runner, constraint);
  const failed = runs.find(({ status }) => status !== 0);
  const output = failed && tailOf(failed);
  if (finding.unchecked) {
    // A tool that didn't run fails the gate. Few CI jobs have a model, so a judge's absence does so only for a critical rule.
    const blocking =
      gates && (stopped !== undefined || !constraint.require?.judge || constraint.severity === "critical");
    return { ...result, status: "unchecked", blocking, reason: stopped ?? notRunnable ?? finding.unchecked, output };
  }
  if (finding.violation)
    return {
      ...result,
      status: gates ? "fail" : "warn",
      blocking: gates,
      reason: failed ? endingOf(failed) : (finding.lack ?? finding.violation.evidence.observed),
      output,
      drift: failed?.status === 127 && declared ? "its tool wasn't found" : result.drift,
      findings: failed ? spotsIn(failed, project) : [],
    };
  if (notRunnable)
    return {
      ...result,
      status: "unchecked",
      reason: `${notRunnable}. ${constraint.require?.judge ? "The judge" : "The rest"} found nothing wrong`,
    };
  const partly = [...runner.context.checks.failures].find((failure) => failure.startsWith(`${constraint.id} `));
  if (partly) return { ...result, status: "unchecked", reason: partly };
  const hiding = runs.find(hidesFailure);
  const reason = "its tool reports a failure but exits with 0, so it can't fail the audit";
  return hiding ? { ...result, status: "warn", reason, output: tailOf(hiding), drift: declared && reason } : result;
}
