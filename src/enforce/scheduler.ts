import { OutOfTime } from "../core/out-of-time.ts";
import type { Variables } from "../core/variables.ts";
import { DeadlinePassed, elapsed, runStep } from "./time-limit.ts";

/** How a step ended: with its value, with an error of its own, or past its own limit or the decision's. */
export type StepResult<Value> =
  { kind: "done"; value: Value } | { kind: "failed"; error: unknown } | { kind: "timeout"; limit: "step" | "decision" };

/** Runs the steps of one decision. */
export interface Schedule {
  /** Rejects only when the whole decision is to be made somewhere else. */
  run<Value>(step: () => Value, milliseconds: number): Promise<StepResult<Value>>;
  /** How long a step may go on with the work of later steps, which saves starting them. */
  readonly spareMs: number;
  /** Called between the steps of a long piece of work. */
  pause(): Promise<void> | undefined;
}

/** Starts the clock of a decision. `milliseconds` is given where no host is waiting for the answer. */
export type Scheduler = (milliseconds?: number) => Schedule;

/** The host's own timeout is 30 seconds. */
const DECISION_MS = 25_000;
/** Waiting for facts ends this much earlier, so that the rules that don't need them are still checked. */
const RESERVE_MS = 1_000;

const DAEMON = {
  /** The longest that one caller may hold up the others. A new process needs several times as long for such a step. */
  stepMs: 150,
  /** The hook waits 12 seconds for the daemon. */
  decisionMs: 11_000,
  /** Each time limit starts a thread, which costs more than most decisions do. */
  spareMs: 4,
};

function resultOf<Value>(step: () => Value, milliseconds: number, deadline: number): Promise<StepResult<Value>> {
  return runStep(step, milliseconds, deadline, deadline - RESERVE_MS).then(
    (value) => ({ kind: "done", value }),
    (error) =>
      error instanceof OutOfTime
        ? { kind: "timeout", limit: error instanceof DeadlinePassed ? "decision" : "step" }
        : { kind: "failed", error },
  );
}

/** For a process that has one caller. `spentMs` of the host's time were used before the process started. */
export function singleCallerScheduler(spentMs = 0): Scheduler {
  return (total = DECISION_MS - spentMs) => {
    const deadline = elapsed() + total;
    return { run: (step, milliseconds) => resultOf(step, milliseconds, deadline), spareMs: 0, pause: () => undefined };
  };
}

/** Callers take turns. A slow decision is given up with OutOfTime, and its caller's own process then makes it. */
export const daemonScheduler: Scheduler = (total = DAEMON.decisionMs) => {
  const deadline = elapsed() + total;
  return {
    async run(step) {
      const result = await resultOf(step, DAEMON.stepMs, deadline);
      if (result.kind === "timeout") throw new OutOfTime();
      return result;
    },
    spareMs: DAEMON.spareMs,
    pause: () => new Promise((resolve) => setImmediate(resolve)),
  };
};

/** The hook's script says how many seconds it waited for the daemon before it started this process. */
export function schedulerFor({ shared, variables }: { shared: boolean; variables: Variables }): Scheduler {
  return shared ? daemonScheduler : singleCallerScheduler((Number(variables.CONSTRAINT_ENGINE_WAITED) || 0) * 1000);
}
