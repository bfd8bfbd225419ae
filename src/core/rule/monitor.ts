import type { Level } from "./compliance.ts";
import type { Constraint, Response, Severity } from "./constraint.ts";

/** The first that exists is read, as in Constraint Monitor. */
export const MONITOR_FILES = [
  ".constraint-monitor.yaml",
  ".constraint-monitor.yml",
  "config/constraints/constraint-monitor.yaml",
  "constraints.yaml",
] as const;
export const ENFORCEMENT_FILE = "config/enforcement.json";

export const LEVEL_SEVERITIES: Record<Level, Severity> = {
  critical: "critical",
  error: "important",
  warning: "minor",
  info: "minor",
};

export interface Enforcement {
  enabled?: boolean;
  blocking_levels?: Level[];
  warning_levels?: Level[];
  info_levels?: Level[];
}

export interface MonitorRule extends Constraint {
  level: Level;
  /** The name of its group. */
  group?: string;
  groupId?: string;
}

export const isMonitorRule = (rule: Constraint): rule is MonitorRule => rule.format === "monitor";

export interface MonitorRules {
  constraints: MonitorRule[];
  /** The ids of rules with `enabled: false`. */
  disabled: string[];
  enforcement: Enforcement;
}

export function responseFor(
  level: Level,
  { blocking_levels = ["critical", "error"], warning_levels, info_levels = ["info"] }: Enforcement,
): Response {
  if (blocking_levels.includes(level)) return "deny";
  // A level that no list names is still worth a warning.
  return info_levels.includes(level) && !warning_levels?.includes(level) ? "log" : "warn";
}
