import { nearest } from "../../../core/nearest.ts";
import type { InvariantCode } from "../../../project/listener.ts";
import type { InvariantProblem, InvariantViolation } from "../reports.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { HistoryReader } from "./context.ts";
import { asFailure, type ProblemSource, problem } from "./problems.ts";
import type { Realm } from "./realm.ts";
import { checksOf, type RegisteredCheck } from "./registration.ts";
import { entriesOf, violationOf } from "./returned.ts";

export interface CheckOutcome extends Pick<RegisteredCheck, "id" | "statement"> {
  violations: InvariantViolation[];
  /** The check broke. */
  crash?: InvariantProblem;
  /** Signs that it can't fail. */
  doubts(): InvariantProblem[];
}

/** Whether a violation is all that is needed of its check, whose others are then left unread. */
type Enough = (violation: InvariantViolation) => boolean;

/** Checks a history against each invariant of one file. */
export type Suite = (timeline: Timeline, time: number, enough?: Enough) => CheckOutcome[];

const meant = (word: string, known: string[]) => nearest(word, known).map((each) => `Did you mean "${each}"?`);

function doubtsAbout(subject: ProblemSource, reading: HistoryReader, isPredicate: boolean): InvariantProblem[] {
  const { misses } = reading;
  const [ids, known] = [
    misses.ids.size > 0 ? misses.knownIds() : [],
    misses.properties.length > 0 ? misses.knownProperties() : [],
  ];
  const doubts = [
    ...[...misses.ids].map((id) =>
      problem("constraint.object.unknown", subject, `it reads "${id}", which the history never has`, meant(id, ids)),
    ),
    ...misses.properties.map(([key, id]) =>
      problem(
        "constraint.property.unknown",
        subject,
        `it reads the property "${key}", which "${id}" never has`,
        meant(
          key,
          known.filter((each) => each !== key),
        ),
      ),
    ),
  ];
  if (isPredicate)
    doubts.push(
      problem("constraint.result.boolean", subject, "it returns true or false, and both pass, so it can't fail", [
        "Return a violation, such as { message }, or null if there is none.",
      ]),
    );
  if (!reading.hasRead) doubts.push(problem("constraint.reads.nothing", subject, "it reads nothing from the history"));
  return doubts;
}

/** In a list, `false` is what `isBroken && { message }` leaves. */
function isPredicate(returned: unknown): boolean {
  return typeof returned === "boolean" || (Array.isArray(returned) && returned.includes(true));
}

/** Throws a Failure if the file can't be loaded. It is run afresh for each history, so it carries nothing over. */
export async function suiteOf(realm: Realm, source: InvariantCode): Promise<Suite> {
  const file = await realm.compile(source);
  return (timeline, time, enough) =>
    realm
      .step(source, () => checksOf(file))
      .map(({ id, statement, run }, at, all): CheckOutcome => {
        if (!enough) realm.tell(`checking ${id}`, at, all.length);
        const reading = new HistoryReader(timeline, time);
        const check = (): CheckOutcome => {
          const returned = run(reading.context);
          const violations: InvariantViolation[] = [];
          for (const entry of entriesOf(returned)) {
            const violation = violationOf(entry, id, time, timeline);
            if (violation) violations.push(violation);
            if (violation && enough?.(violation)) break;
          }
          const predicate = isPredicate(returned) && violations.length === 0;
          return { id, statement, violations, doubts: () => doubtsAbout({ source, id }, reading, predicate) };
        };
        try {
          return realm.step(source, check);
        } catch (thrown) {
          const crash = problem("constraint.execution.failed", { source, id }, asFailure(thrown));
          // A misspelt id is the likeliest cause of a throw.
          reading.hasRead = true;
          return { id, statement, violations: [], crash, doubts: () => doubtsAbout({ source, id }, reading, false) };
        }
      });
}
