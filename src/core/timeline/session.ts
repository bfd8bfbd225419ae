import type { Step } from "../events.ts";
import { cached } from "../memo.ts";
import { Timeline } from "./timeline.ts";

export interface TimedStep {
  /** In milliseconds. */
  time: number;
  data: Step;
}

const COUNTERS = { read: "reads", write: "writes", delete: "deletes" } as const;

/** An agent's session as a history, with a point for each step. Its objects are the action, the commands and the files. */
export function sessionTimeline(steps: readonly TimedStep[]): Timeline {
  const timeline = Object.assign(new Timeline(), { spelling: "date" as const });
  const commands = new Map<string, { runs: number; failures: number; failures_in_a_row: number }>();
  const files = new Map<string, { reads: number; writes: number; deletes: number }>();
  let time = 0;
  for (const { time: recorded, data: step } of steps) {
    // Steps that end together, or across a change of the clock, are still points of their own.
    time = Math.max(time + 1, recorded);
    const objects: Record<string, object> = {};
    const set = (type: string, id: string, properties: object) => {
      objects[id] = { id, type, properties };
    };
    set("action", "action", { ...step, command: step.command ?? null, tool: step.tool ?? null });
    for (const { text, outcome } of step.commands) {
      const counts = cached(commands, text, () => ({ runs: 0, failures: 0, failures_in_a_row: 0 }));
      counts.runs++;
      if (outcome === "failed")
        [counts.failures, counts.failures_in_a_row] = [counts.failures + 1, counts.failures_in_a_row + 1];
      if (outcome === "passed") counts.failures_in_a_row = 0;
      set("command", `command:${text}`, { text, outcome, ...counts });
    }
    for (const { path, effect } of step.files) {
      const counts = cached(files, path, () => ({ reads: 0, writes: 0, deletes: 0 }));
      // A tool that fails leaves its file alone, but a command line may fail after it has written.
      if (step.outcome !== "failed" || step.command !== undefined) counts[COUNTERS[effect]]++;
      set("file", `file:${path}`, { path, ...counts });
    }
    timeline.add(time / 60_000, { objects }, true);
  }
  return timeline;
}
