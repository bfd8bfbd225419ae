import { type Constraint, type Problem, tierOf } from "../../../core/rule/constraint.ts";
import { TIERS, type Tier } from "../../../core/rule/harness.ts";
import { DAY, dateOf } from "../../../core/time.ts";
import type { LiveChecks } from "../../../enforce/checks.ts";
import { problemsOf, shortPath } from "../../../project/problems.ts";
import type { Project } from "../../../project/project.ts";
import { checksNeedingTrust } from "../../../project/trust.ts";
import { documentOf } from "../../../rules/harness/document.ts";
import { findHarness } from "../../../rules/harness/load.ts";
import { type HarnessFields, setStatus, statusValue } from "../../../rules/harness/write.ts";
import type { AuditResult } from "../report.ts";
import { driftOf } from "./drift.ts";
import { editHarness, harnessFile } from "./file.ts";

export interface HarnessStatus {
  /** Absent when the project has none. */
  file?: string;
  last_audit?: { date: string; days_ago: number };
  /** `enforced` counts every rule that isn't declared unverified. */
  constraints: { enforced: number; total: number; tiers: Record<Tier, string[]> };
  garbage_collection: { active: number; total: number; auto_fix: number; report_only: number };
  affordances?: number;
  /** What the last audit wrote. */
  drift_detected?: string;
  drift: { constraint_id: string; reason: string }[];
  not_runnable: string[];
  untrusted: string[];
  problems: Problem[];
}

const DRIFT = "Drift detected";

const idsOf = (rules: Constraint[]) => rules.map(({ id }) => id);

function countsOf(project: Project): Pick<HarnessStatus, "constraints" | "garbage_collection"> {
  const rules = project.rules.own.constraints.filter(({ declared }) => declared?.section === "constraints");
  const chores = project.rules.own.constraints.filter(({ declared }) => declared?.section === "garbage-collection");
  const isEnforced = (rule: Constraint) => tierOf(rule) !== "unverified" && project.rules.constraints.includes(rule);
  const tiers = TIERS.map((tier) => [tier, idsOf(rules.filter((rule) => tierOf(rule) === tier))]);
  const fixing = chores.filter(({ declared }) => declared?.auto_fix).length;
  return {
    constraints: { enforced: rules.filter(isEnforced).length, total: rules.length, tiers: Object.fromEntries(tiers) },
    garbage_collection: {
      active: chores.filter(isEnforced).length,
      total: chores.length,
      auto_fix: fixing,
      report_only: chores.length - fixing,
    },
  };
}

function declaredDrift(project: Project): HarnessStatus["drift"] {
  return project.rules.own.constraints.flatMap((rule) => {
    const reason = driftOf(project, rule);
    return reason ? { constraint_id: rule.id, reason } : [];
  });
}

/** The counts come from the rules as they are now, never from the Status block, which goes stale. */
export async function harnessStatus(project: Project): Promise<HarnessStatus> {
  const path = findHarness(project.rulesRoot);
  const file = path && shortPath(project, path);
  const text = (path && project.world.disk.text(path)) ?? "";
  const rules = project.rules.own.constraints.filter(({ declared }) => declared);
  const date = /\d{4}-\d\d-\d\d/.exec(statusValue(text, "Last audit") ?? "")?.[0];
  const age = Date.parse(dateOf(project.runtime.now())) - Date.parse(date ?? "");
  const affordances = documentOf(text)
    .sections.find(({ name }) => name === "affordances")
    ?.blocks.slice(1);
  const isExample = ({ heading, body }: NonNullable<typeof affordances>[number]) =>
    text.slice(heading.start, body.at(-1)?.start).includes("<!-- affordance-example");
  const untrusted = (await checksNeedingTrust(project)).flatMap((power) => (power.trusted ? [] : power.constraint_id));
  return {
    file,
    last_audit: date && !Number.isNaN(age) ? { date, days_ago: Math.round(age / DAY) } : undefined,
    ...countsOf(project),
    affordances: affordances?.filter((block) => !isExample(block)).length,
    drift_detected: statusValue(text, DRIFT)?.replace(/\s*\(.*/, ""),
    drift: declaredDrift(project),
    not_runnable: idsOf(rules.filter(({ declared }) => declared?.not_runnable)),
    untrusted: idsOf(rules).filter((id) => untrusted.includes(id)),
    problems: problemsOf(project).filter((problem) => problem.file === file),
  };
}

export function writeStatus(project: Project, results: AuditResult[], checks: LiveChecks): Promise<string> {
  const { constraints, garbage_collection: chores } = countsOf(project);
  const drifted = results.some(({ drift }) => drift) || declaredDrift(project).length > 0;
  const ranAll = project.rules.constraints.every(({ declared, require }) => {
    const [first] = (declared && require?.passes) || [];
    return first === undefined || checks.started(first, project.root);
  });
  // A tool that wasn't run may have drifted, so the earlier finding stands.
  const drift = (text: string): HarnessFields =>
    drifted || ranAll
      ? { [DRIFT]: drifted ? "yes" : "no" }
      : statusValue(text, DRIFT) === undefined
        ? { [DRIFT]: "not yet audited" }
        : {};
  return editHarness(project, harnessFile(project), { what: "refreshed the Status block of HARNESS.md" }, (text) =>
    setStatus(text, {
      "Last audit": dateOf(project.runtime.now()),
      "Constraints enforced": `${constraints.enforced}/${constraints.total}`,
      "Garbage collection active": `${chores.active}/${chores.total}`,
      ...drift(text),
    }),
  );
}
