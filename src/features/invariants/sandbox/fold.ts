import { cached } from "../../../core/memo.ts";
import type { FoldedViolation, InvariantViolation } from "../reports.ts";
import type { Timeline } from "../timeline/timeline.ts";

const MOST_RANGES = 5;

function foldAlike(violations: InvariantViolation[], timeline: Timeline): FoldedViolation {
  const sorted = violations.toSorted((a, b) => a.time - b.time);
  const runs: { from: number; to: number; point: number }[] = [];
  for (const { time } of sorted) {
    const [run, point] = [runs.at(-1), timeline.pointAt(time)];
    if (run && point <= run.point + 1) [run.to, run.point] = [time, point];
    else runs.push({ from: time, to: time, point });
  }
  const ranges = runs
    .slice(0, MOST_RANGES)
    .map(({ from, to }) => (from === to ? timeline.show(from) : `${timeline.show(from)}\u2013${timeline.show(to)}`));
  return { first: sorted[0] as InvariantViolation, count: sorted.length, ranges, more: runs.length - ranges.length };
}

/** Gathers the violations that differ only in their time and figures. Errors come first, then the earliest. */
export function fold(violations: InvariantViolation[], timeline: Timeline): FoldedViolation[] {
  const groups = new Map<string, InvariantViolation[]>();
  for (const violation of violations) {
    const { constraint_id, severity, objects, property, message } = violation;
    // A number that ends a name, as in `tank-2`, is no figure.
    const wording = message.replace(/(?<![\w-])-?\d[\d.,:]*/g, "");
    cached(groups, `${constraint_id}\0${severity}\0${objects}\0${property}\0${wording}`, () => []).push(violation);
  }
  const isMild = ({ first }: FoldedViolation) => Number(first.severity !== "error");
  return [...groups.values()]
    .map((group) => foldAlike(group, timeline))
    .sort((a, b) => isMild(a) - isMild(b) || a.first.time - b.first.time);
}
