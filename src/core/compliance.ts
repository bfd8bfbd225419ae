import type { Violation } from "./violation.ts";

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
export function riskOfLevels(count: (level?: Level) => number): Risk {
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
export function periodScore(enabledRules: number, brokenRules: number, violations: number): number {
  const breadth = 40 * Math.min(1, brokenRules / Math.max(1, enabledRules));
  return Math.round(100 - breadth - Math.min(20, 2 * (violations - brokenRules))) / 10;
}
