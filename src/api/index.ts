import { Engine, type EngineOptions } from "./engine.ts";

export type { Action, Caller, Replacement } from "../core/action.ts";
export { InputError } from "../core/errors.ts";
export type { Condition, Constraint, Example, Problem, Response, Severity, State } from "../core/rule/constraint.ts";
export type { Decision } from "../core/verdict/decide.ts";
export type { Verdict } from "../core/verdict/verdict.ts";
export type { Violation } from "../core/verdict/violation.ts";
export type { CheckOptions } from "../enforce/check.ts";
export type { AuditOptions } from "../features/audit/audit.ts";
export type { AuditReport, AuditResult } from "../features/audit/report.ts";
export type * from "../features/changes/index.ts";
export type * from "../features/drafting/index.ts";
export type * from "../features/insights/index.ts";
export type { Status } from "../features/insights/status/status.ts";
export type { RecordedViolation } from "../features/insights/violations.ts";
export type * from "../features/invariants/index.ts";
export type * from "../features/learning/index.ts";
export type { ConstraintDetails, ConstraintSummary } from "../features/lifecycle/rule-details.ts";
export type * from "../features/memory/index.ts";
export type * from "../features/memory/workers/index.ts";
export type * from "../features/team/index.ts";
export type { CheckResult, Engine, EngineOptions, TestReport } from "./engine.ts";
export type * from "./serving/index.ts";

/**
 * The engine for the project that holds `cwd`.
 *
 * @example
 * const engine = createEngine({ cwd: "/path/to/project" });
 * const { verdict, violations } = await engine.check({ kind: "shell", command: "git push --force" }, { record: false });
 * engine.close();
 */
export function createEngine(options?: EngineOptions): Engine {
  return new Engine(options);
}
