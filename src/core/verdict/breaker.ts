import { DAY } from "../time.ts";

export const CIRCUIT_STATES = ["CLOSED", "HALF-OPEN", "OPEN"] as const;
export type CircuitState = (typeof CIRCUIT_STATES)[number];

export interface BreakerStep {
  time: number;
  /** `agent` and `check` are counted violations. */
  step: "agent" | "check" | "compliant" | "reset";
}

export interface BreakerLimits {
  threshold: number;
  windowDays: number;
}

export interface Circuit {
  state: CircuitState;
  /** Counted violations in the window. */
  count: number;
  threshold: number;
}

/** An agent's violations this close together are one. */
const REPEAT_MS = 300_000;

/** A breaker has no stored state: this replays its steps, oldest first. */
export function circuitAt(
  steps: readonly BreakerStep[],
  { threshold, windowDays }: BreakerLimits,
  now: number,
): Circuit {
  const counted: number[] = [];
  let oldest = 0;
  let opened: number | undefined;
  const close = () => {
    counted.length = oldest = 0;
    opened = undefined;
  };
  const advanceTo = (time: number): CircuitState => {
    // A circuit is open for a day, then half-open. It closes after a day with no violation.
    if (opened !== undefined && time >= opened + 2 * DAY) close();
    while ((counted[oldest] ?? time) <= time - windowDays * DAY) oldest++;
    return opened === undefined ? "CLOSED" : time < opened + DAY ? "OPEN" : "HALF-OPEN";
  };
  for (const { time, step } of steps) {
    const state = advanceTo(time);
    if (step === "reset" || (step === "compliant" && state === "HALF-OPEN")) close();
    const isRepeat = step === "agent" && time - (counted.at(-1) ?? Number.NEGATIVE_INFINITY) < REPEAT_MS;
    if (step === "reset" || step === "compliant" || isRepeat) continue;
    counted.push(time);
    if (state === "HALF-OPEN" || (state === "CLOSED" && counted.length - oldest >= threshold)) opened = time;
  }
  return { state: advanceTo(now), count: counted.length - oldest, threshold };
}
