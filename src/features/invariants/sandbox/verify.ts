import { InputError, messageOf } from "../../../core/errors.ts";
import type { Jobs } from "../job.ts";
import type { InvariantProblem, InvariantResult, VerifyReport } from "../reports.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { HistoryReader } from "./context.ts";
import { fold } from "./fold.ts";
import { asFailure, problem } from "./problems.ts";
import type { Realm } from "./realm.ts";
import { type CheckOutcome, suiteOf } from "./suite.ts";

type Job = Jobs["verify"][0];

export function statusOf({ crash, violations }: CheckOutcome): InvariantResult["status"] {
  if (crash) return "failed";
  return violations.some(({ severity }) => severity === "error")
    ? "violated"
    : violations.length > 0
      ? "warned"
      : "held";
}

/** As in WorkSpec, a time past the end is a problem of the run. */
function selectedTime(timeline: Timeline, { time = timeline.end, history }: Job): number | InvariantProblem {
  try {
    return new HistoryReader(timeline, timeline.end).minutes(time);
  } catch (error) {
    const cause = `the selected time ${messageOf(error)}`;
    if (!(error instanceof RangeError)) throw new InputError(`${history.name}: ${cause}.`);
    const last = timeline.pointAt(timeline.end) + 1;
    return problem("runtime.execution.unresolved_time", { source: history }, `${cause} (point ${last})`);
  }
}

export async function verify(realm: Realm, timeline: Timeline, job: Job): Promise<VerifyReport> {
  const source = job.constraints;
  const time = selectedTime(timeline, job);
  const points = timeline.times.length;
  if (typeof time !== "number")
    return {
      passed: false,
      time: timeline.minutesOf(job.time),
      violations: [],
      problems: [time],
      invariants: [],
      points,
      logs: [],
    };
  let outcomes: CheckOutcome[] = [];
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
    points,
    logs: realm.logs,
  };
}
