import type { EventData } from "../../core/events/events.ts";
import { trajectoryOf } from "../../core/rule/compliance.ts";
import { DAY } from "../../core/time.ts";
import type { Project } from "../../project/project.ts";
import { complianceOf } from "./status/compliance.ts";
import { totalsOf } from "./totals.ts";

export type RecordedViolation = Omit<EventData["violation"], "call" | "digest" | "countable" | "path" | "offence"> & {
  id: string;
  timestamp: string;
  session?: string;
};

export interface ViolationQuery {
  limit?: number;
  session?: string;
  rule?: string;
}

export async function recordedViolations({ history }: Project, query: ViolationQuery): Promise<RecordedViolation[]> {
  const events = await history.events({ ...query, kind: "violation" });
  return events.map(({ id, time, session, data: { call, digest, countable, path, offence, ...data } }) => ({
    id,
    timestamp: new Date(time).toISOString(),
    session,
    ...data,
  }));
}

/** The keys that Constraint Monitor gives beside its list of violations. */
export async function violationSummary(project: Project, { session, rule }: ViolationQuery) {
  const isNarrowed = session !== undefined || rule !== undefined;
  const totals = isNarrowed
    ? project.history.tally({ kind: "violation", session, rule })
    : totalsOf(project, "violation");
  const tally = [...(await totals)].sort(([, a], [, b]) => b.count - a.count);
  const countSince = (days: number) =>
    project.history.count({ kind: "violation", session, rule, since: project.runtime.now() - days * DAY });
  return {
    total_count: tally.reduce((sum, [, { count }]) => sum + count, 0),
    session_metrics: {
      average_compliance: (await complianceOf(project, session)).compliance_score,
      most_common_violation: tally[0]?.[0] ?? null,
      improvement_trend: await trajectoryOf(countSince),
    },
    retrieved_at: new Date(project.runtime.now()).toISOString(),
  };
}
