import { type Constraint, type Problem, type Severity, tierOf } from "../../core/rule/constraint.ts";
import type { HarnessScope, Tier } from "../../core/rule/harness.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";

/** A place that breaks a rule. The file is named from the project's root. */
export interface Spot {
  file: string;
  line?: number;
  text: string;
}

export interface AuditResult {
  constraint_id: string;
  statement: string;
  /** What to do about it. */
  advice: string;
  severity: Severity;
  tier: Tier;
  /** `warn`: it is broken, but the rule only warns. */
  status: "pass" | "fail" | "warn" | "unchecked";
  /** It makes the audit fail. */
  blocking: boolean;
  /** Why it failed, or wasn't checked. */
  reason?: string;
  tools: string[];
  /** The end of what a tool printed, unless all is well. */
  output?: string;
  /** Why HARNESS.md claims more than is enforced. */
  drift?: string;
  findings: Spot[];
  /** Where the rule is written. A built-in one has no file. */
  source?: { file: string; line: number };
}

/** A waiver in a comment of a changed file, or in a commit's message. */
export interface AuditWaiver {
  constraint_id: string;
  reason: string;
  file?: string;
  line?: number;
  commit?: string;
  /** Why it waives nothing. */
  problem?: string;
}

export interface AuditReport {
  passed: boolean;
  scopes: HarnessScope[];
  /** The project's folder, from the top of the checkout. */
  folder: string;
  changed_files: number;
  results: AuditResult[];
  summary: { passed: number; failed: number; warned: number; unchecked: number };
  waivers: AuditWaiver[];
  problems: Problem[];
  /** The file whose Status block was refreshed. */
  status_written?: string;
}

/** The result with only these of its findings. With none left, the rule passes, unless a part of it went unchecked. */
export function withFindings(result: AuditResult, findings: Spot[]): AuditResult {
  if (findings.length > 0) return { ...result, findings };
  return result.reason === undefined
    ? { ...result, findings, status: "pass", blocking: false }
    : { ...result, findings, status: "unchecked" };
}

/** A result that passes, for the checks to amend. */
export function resultOf(project: Project, constraint: Constraint): AuditResult {
  const { id, statement, advice, severity, origin, file, line = 1, require } = constraint;
  return {
    constraint_id: id,
    statement,
    advice,
    severity,
    tier: tierOf(constraint),
    status: "pass",
    blocking: false,
    tools: require?.passes ?? [],
    findings: [],
    source: origin === "project" ? { file: shortPath(project, file), line } : undefined,
  };
}
