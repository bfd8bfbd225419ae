import { Engine, type EngineOptions } from "./engine.ts";

export type { Action, Caller, Replacement } from "../core/action.ts";
export type { Condition, Constraint, Example, Problem, Response, Severity, State } from "../core/constraint.ts";
export type { Decision, Verdict } from "../core/decide.ts";
export { InputError } from "../core/errors.ts";
export type { Violation } from "../core/violation.ts";
export type { AuditOptions } from "./audit/audit.ts";
export type { AuditReport, AuditResult } from "./audit/report.ts";
export type { CheckOptions } from "./check.ts";
export type * from "./drafting/index.ts";
export type { CheckResult, Engine, EngineOptions, TestReport } from "./engine.ts";
export type * from "./insights/index.ts";
export type * from "./invariants/index.ts";
export type * from "./learning/index.ts";
export type * from "./memory/index.ts";
export type { ConstraintDetails, ConstraintSummary } from "./reports.ts";
export type * from "./serving/index.ts";
export type { Status } from "./status.ts";
export type * from "./team/index.ts";
export type { RecordedViolation } from "./violations.ts";
export type * from "./workers/index.ts";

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
