import type { Severity } from "../../core/rule/constraint.ts";

export interface Usage {
  /** Actions that broke the rule, overridden ones included. */
  attempted: number;
  /** Those that didn't happen. */
  prevented: number;
  /** Those that a person let through. */
  dismissed: number;
}

export interface Components {
  prevention_rate: number;
  false_positive_rate: number;
  usage: number;
  severity: number;
}

const SEVERITY_WEIGHTS = { critical: 1, important: 0.7, minor: 0.4 };
/** This many enforcements count as full use. */
const FULL_USE = 20;

const rounded = (value: number) => Math.round(value * 10_000) / 10_000;

export function componentsOf({ attempted, prevented, dismissed }: Usage, severity: Severity): Components {
  const share = (part: number) => (attempted === 0 ? 0 : rounded(Math.min(1, Math.max(0, part / attempted))));
  return {
    prevention_rate: share(prevented),
    false_positive_rate: share(dismissed),
    usage: Math.min(1, attempted / FULL_USE),
    severity: SEVERITY_WEIGHTS[severity],
  };
}

export function scoreOf(components: Components) {
  const contributions = {
    prevention_rate: rounded(0.4 * components.prevention_rate),
    false_positive_rate: rounded(0.3 * (1 - components.false_positive_rate)),
    usage: rounded(0.2 * components.usage),
    severity: rounded(0.1 * components.severity),
  };
  const score = rounded(Object.values(contributions).reduce((sum, part) => sum + part));
  return {
    value_score: score,
    quality: score >= 0.75 ? "high" : score >= 0.5 ? "medium" : "low",
    components,
    contributions,
  };
}

const IDLE_DAYS = 180;
const ENOUGH_TO_JUDGE = 3;

/** Why a rule might be retired. Nothing is ever retired by itself. */
export function retirementReason({ attempted, dismissed }: Usage, idleDays: number | undefined): string | undefined {
  if (dismissed >= ENOUGH_TO_JUDGE && dismissed * 2 > attempted)
    return `mostly overridden (${dismissed} of ${attempted} times)`;
  return idleDays !== undefined && idleDays >= IDLE_DAYS ? `idle for ${idleDays} days` : undefined;
}
