import { type RunEffect, withWrappers } from "../effect.ts";
import { type Claim, rootFor } from "../evidence/claims.ts";
import type { MatchContext } from "../match/context.ts";
import { matchesRun } from "../match/run-match.ts";
import { memo } from "../memo.ts";
import { isWithin } from "../paths.ts";
import type { Constraint, Requirement } from "../rule/constraint.ts";
import { isPartial, TEST_COMMANDS } from "./test-runs.ts";

/** The runs of the tests, as if a rule required them. */
export const TEST_RUNS: Requirement = { ran: [{ any: TEST_COMMANDS }] };

/** Whether a rule depends on the runs of the tests, so that they must be followed. */
export const followsTests = memo(({ when, unless }: Constraint) =>
  [...when, ...unless].some(({ failing, untested }) => (failing ?? untested) !== undefined),
);

/** The runs of the project's tests in a command line, also by a task of any name that starts a runner. */
export function testClaims(context: MatchContext): Claim[] {
  const { effects, withTasks } = context.analysis;
  const isTests = (run: RunEffect) => !run.elsewhere && matchesRun(TEST_COMMANDS, run, context);
  const tasks = (withTasks?.effects ?? []).flatMap((each) =>
    each.kind === "run" && each.task && isTests(each)
      ? (withWrappers(each).find(({ task }) => !task)?.source ?? [])
      : [],
  );
  return effects.flatMap((run, at) => {
    if (run.kind !== "run" || run.cwd === undefined || run.elsewhere) return [];
    const isDirect = isTests(run);
    if (!(isDirect || tasks.includes(run.source)) || withWrappers(run.via).some(isTests)) return [];
    // A scratch project's tests say nothing about the session's.
    const root = rootFor(run, context);
    if (!isWithin(root, run.cwd) || (root !== context.history.root && isWithin(context.facts.temp, root))) return [];
    const tests = { cwd: run.cwd, partial: isPartial(run), alongside: !isDirect };
    return { pattern: `tests ${at}`, run, root, dir: "", tests };
  });
}
