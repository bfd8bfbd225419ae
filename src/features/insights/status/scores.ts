import type { EventKind } from "../../../core/events/events.ts";
import { inForce } from "../../../core/rule/constraint.ts";
import { daysUnreviewed } from "../../../core/rule/lifecycle.ts";
import { DAY } from "../../../core/time.ts";
import { stops } from "../../../core/verdict/verdict.ts";
import type { Project } from "../../../project/project.ts";
import { componentsOf, retirementReason, scoreOf } from "../rule-value.ts";
import { totalsOf } from "../totals.ts";

export type Score = ReturnType<typeof scoreOf> & {
  constraint_id: string;
  constraint_name: string;
  state: string;
  percentile: number;
  /** "keep", or why the rule might be retired. */
  recommendation: string;
  timestamp: string;
};

export async function scoresOf(
  project: Project,
  tallyOf = (kind: EventKind) => totalsOf(project, kind),
): Promise<Score[]> {
  const { runtime } = project;
  const { own } = project.rules;
  const now = runtime.now();
  const [violations, overridden, consented, kept] = await Promise.all(
    (["violation", "overridden", "consented", "kept"] as const).map(tallyOf),
  );
  const scores = own.constraints
    .filter((each) => inForce(each) && !each.format)
    .map((constraint) => {
      const { id, statement, state, severity, response, when } = constraint;
      const [broken = 0, passed = 0, approved = 0] = [violations, overridden, consented].map(
        (tally) => tally?.get(id)?.count,
      );
      // An overridden action was usually stopped first, so the two are one attempt.
      const attempted = Math.max(broken, passed + approved);
      const usage = {
        attempted,
        dismissed: passed + approved,
        prevented: stops(response) ? attempted - passed - approved : 0,
      };
      const lastUse = Math.max(...[violations, overridden, kept].map((tally) => tally?.get(id)?.last ?? 0));
      const unreviewed = daysUnreviewed(constraint, now);
      const idle =
        lastUse > 0 ? Math.min(Math.floor((now - lastUse) / DAY), unreviewed ?? Number.POSITIVE_INFINITY) : unreviewed;
      const reason = retirementReason(usage, when.length > 0 ? idle : undefined);
      const recommendation = reason ? `consider retiring: ${reason}` : "keep";
      return {
        constraint_id: id,
        constraint_name: statement,
        state,
        ...scoreOf(componentsOf(usage, severity)),
        recommendation,
        timestamp: new Date(now).toISOString(),
      };
    });
  const sorted = scores.map(({ value_score }) => value_score).sort((a, b) => a - b);
  const rank = new Map(sorted.map((score, index) => [score, index + 1]));
  return scores.map((score) => ({
    ...score,
    percentile: Math.round((100 * (rank.get(score.value_score) ?? 0)) / sorted.length),
  }));
}
