import { describeProblem } from "../../core/rule/constraint.ts";
import { listed } from "../../core/verdict/violation.ts";
import type { HarnessStatus } from "../../features/audit/harness/status.ts";
import { count } from "./command.ts";

const STALE_DAYS = 30;
const TIER_LABELS = {
  deterministic: ["Deterministic", "tool-backed"],
  agent: ["Agent", "LLM-reviewed"],
  unverified: ["Unverified", "declared only"],
} as const;

function nextSteps({ last_audit, constraints, not_runnable, untrusted, problems }: HarnessStatus): string[] {
  const about = (ids: string[], advice: string) => ids.length > 0 && `${listed(ids)}: ${advice}`;
  const steps = [
    ...problems.map((problem) => `Fix ${describeProblem(problem)}`),
    about(untrusted, "not trusted to run yet. Review with `constraints trust --dry-run`, then run `constraints trust`"),
    about(not_runnable, 'not runnable here. Name a command with `constraints promote ID --tool "COMMAND"`'),
    about(constraints.tiers.unverified, "unverified. Add a check with `constraints promote ID`"),
    (last_audit?.days_ago ?? STALE_DAYS) >= STALE_DAYS && "Run `constraints audit --write-status`",
  ].filter(Boolean);
  return (steps.length > 0 ? steps : ["Nothing is needed."]).map((step) => `- ${step}`);
}

/** The layout of the original's `/harness-status`, with the rules named under each tier. */
export function harnessLines(status: HarnessStatus): string[] {
  const { file, last_audit: last, constraints, garbage_collection: chores, affordances, drift } = status;
  if (!file) return ["No HARNESS.md found. To start one, run: constraints add --harness"];
  const tiers = Object.entries(TIER_LABELS).flatMap(([tier, [label, meaning]]) => {
    const ids = constraints.tiers[tier as keyof typeof TIER_LABELS];
    const names = ids.map((id) => `  - ${id}${status.not_runnable.includes(id) ? " (not runnable)" : ""}`);
    return [`- ${label}: ${ids.length} (${meaning})`, ...names];
  });
  const parts = [
    ["## Harness Status"],
    [`Last audit: ${last ? `${last.date} (${count(last.days_ago, "day")} ago)` : "never"}`],
    [`### Constraints: ${constraints.enforced}/${constraints.total} enforced`, ...tiers],
    [
      `### Garbage Collection: ${chores.active}/${chores.total} active`,
      `- Auto-fix enabled: ${count(chores.auto_fix, "rule")}`,
      `- Report-only: ${count(chores.report_only, "rule")}`,
    ],
    ...(affordances === undefined ? [] : [[`### Affordances: ${affordances} declared`]]),
    [
      `### Drift: ${drift.length > 0 ? "yes" : (status.drift_detected ?? "not yet audited")}`,
      ...drift.map(({ constraint_id, reason }) => `- ${constraint_id}: ${reason}`),
    ],
    ["### Next Steps", ...nextSteps(status)],
  ];
  return [parts.map((part) => part.join("\n")).join("\n\n")];
}
