import type { Violation } from "../verdict/violation.ts";

/** Constraint Monitor's severities, strictest first. */
export const LEVELS = ["critical", "error", "warning", "info"] as const;
export type Level = (typeof LEVELS)[number];

export type Risk = "critical" | "high" | "medium" | "low";

/** Our own rules have no level, so theirs follows from what they do. */
export function levelOf({ level, severity, response }: Pick<Violation, "level" | "severity" | "response">): string {
  return (
    level ??
    (response === "log" ? "info" : response === "warn" ? "warning" : severity === "critical" ? "critical" : "error")
  );
}

/** `count` gives the violations of one level or, without one, of all. */
function riskOfLevels(count: (level?: Level) => number): Risk {
  if (count("critical") > 0) return "critical";
  return count("error") > 2 ? "high" : count() > 5 ? "medium" : "low";
}

export function riskOf(violations: readonly Violation[]): Risk {
  return riskOfLevels((level) => violations.filter((violation) => !level || levelOf(violation) === level).length);
}

const oneDecimal = (value: number) => Math.round(value * 10) / 10;

/** From 0 to 10: the share of the rules that one check kept. */
export function checkScore(total: number, violated: number): number {
  return total === 0 ? 10 : oneDecimal((10 * (total - violated)) / total);
}

/** From 4 to 10, over a span of time: up to 4 off for the share of rules broken, and up to 2 for repeats. */
function periodScore(enabledRules: number, brokenRules: number, violations: number): number {
  const breadth = 40 * Math.min(1, brokenRules / Math.max(1, enabledRules));
  return Math.round(100 - breadth - Math.min(20, 2 * (violations - brokenRules))) / 10;
}

/** How many violations one rule has had at one level. */
export interface LevelCount {
  rule: string;
  level: string;
  count: number;
}

/** `enabled` is how many rules the score is about. */
export function dayScoreOf(counts: readonly LevelCount[], enabled: (broken: Set<string>) => number): DayScore {
  const total = (wanted?: string) =>
    counts.reduce((sum, { level, count }) => sum + (wanted === undefined || level === wanted ? count : 0), 0);
  const broken = new Set(counts.map(({ rule }) => rule));
  const rules = enabled(broken);
  return {
    compliance_score: periodScore(rules, broken.size, total()),
    active_violations: total(),
    risk_level: riskOfLevels(total),
    rules_broken: broken.size,
    rules_enabled: rules,
  };
}

const WEIGHTS: Record<string, number> = { critical: 3, error: 2, warning: 1 };

/** From 1 to 10: Constraint Monitor's score of a list of violations. */
export function listScore(violations: readonly Violation[]): number {
  return Math.max(1, 10 - violations.reduce((sum, each) => sum + (WEIGHTS[levelOf(each)] ?? 0), 0) / 2);
}

export type Trajectory = "improving" | "declining" | "stable";

/** The last 24 hours against the 24 before them. `countSince` gives the violations of the last so many days. */
export async function trajectoryOf(countSince: (days: number) => Promise<number>): Promise<Trajectory> {
  const change = 2 * (await countSince(1)) - (await countSince(2));
  return change < 0 ? "improving" : change > 0 ? "declining" : "stable";
}

/** The last 24 hours' score, with the terms of its formula. */
export interface DayScore {
  /** From 4 to 10. */
  compliance_score: number;
  active_violations: number;
  risk_level: Risk;
  rules_broken: number;
  rules_enabled: number;
}
