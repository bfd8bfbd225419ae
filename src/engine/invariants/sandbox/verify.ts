import { InputError, messageOf } from "../../../core/errors.ts";
import type { Timeline } from "../../../core/timeline/timeline.ts";
import type { Jobs } from "../job.ts";
import type { InvariantProblem, InvariantResult, VerifyReport } from "../reports.ts";
import { Reading } from "./context.ts";
import { fold } from "./fold.ts";
import { asFailure, problem } from "./problems.ts";
import type { Realm } from "./realm.ts";
import { type Outcome, suiteOf } from "./suite.ts";

type Job = Jobs["verify"][0];

export function statusOf({ crash, violations }: Outcome): InvariantResult["status"] {
  if (crash) return "failed";
  return violations.some(({ severity }) => severity === "error")
    ? "violated"
    : violations.length > 0
      ? "warned"
      : "held";
}

function selectedTime(timeline: Timeline, { time = timeline.end, history }: Job): number {
  try {
    return new Reading(timeline, timeline.end).minutes(time);
  } catch (error) {
    const last = error instanceof RangeError ? ` (point ${timeline.pointAt(timeline.end) + 1})` : "";
    throw new InputError(`${history.name}: the selected time ${messageOf(error)}${last}.`);
  }
}

export async function verify(realm: Realm, timeline: Timeline, job: Job): Promise<VerifyReport> {
  const source = job.constraints;
  const time = selectedTime(timeline, job);
  let outcomes: Outcome[] = [];
  let problems: InvariantProblem[];
  try {
    outcomes = (await suiteOf(realm, source))(timeline, time);
    problems = outcomes.flatMap(({ crash, doubts }) => [...(crash ? [crash] : []), ...doubts()]);
  } catch (thrown) {
    problems = [problem("constraint.compile.failed", { source }, asFailure(thrown))];
  }
  const invariants = outcomes.map((outcome) => ({
    id: outcome.id,
    statement: outcome.statement,
    status: statusOf(outcome),
    folded: fold(outcome.violations, timeline),
  }));
  return {
    passed:
      !problems.some(({ severity }) => severity === "error") && !invariants.some(({ status }) => status === "violated"),
    time,
    violations: job.brief ? [] : outcomes.flatMap(({ violations }) => violations),
    problems,
    invariants,
    points: timeline.times.length,
    logs: realm.logs,
  };
}
