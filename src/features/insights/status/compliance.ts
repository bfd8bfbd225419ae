import type { DayScore } from "../../../core/rule/compliance.ts";
import { dayScoreOf } from "../../../core/rule/compliance.ts";
import { type Constraint, inForce } from "../../../core/rule/constraint.ts";
import { DAY } from "../../../core/time.ts";
import type { Project } from "../../../project/project.ts";

export type Compliance = Pick<DayScore, "compliance_score" | "active_violations" | "risk_level">;

/** How many rules the score is about: a built-in one counts only when it is broken. */
export function scoredRules(constraints: Constraint[], broken: Set<string>): number {
  return constraints.filter((each) => inForce(each) && (each.origin !== "pack" || broken.has(each.id))).length;
}

/** The last 24 hours, from the events themselves, so it needs no tallies and can be about one session. */
export async function complianceOf(project: Project, session?: string): Promise<Compliance> {
  const query = { repository: project.repository, session, since: project.runtime.now() - DAY };
  const counts = (await project.runtime.existingStore())?.levels(query) ?? [];
  const { rules_broken, rules_enabled, ...compliance } = dayScoreOf(counts, (broken) =>
    scoredRules(project.rules.constraints, broken),
  );
  return compliance;
}
