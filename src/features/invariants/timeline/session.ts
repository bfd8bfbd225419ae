import type { InvariantStep } from "../../../core/events/events.ts";
import { Timeline } from "./timeline.ts";

export interface TimedStep {
  /** Unique to the step. The one that is still to be taken has none. */
  id?: string;
  /** In milliseconds. */
  time: number;
  data: InvariantStep;
}

const COUNTERS = { read: "reads", write: "writes", delete: "deletes" } as const;
const FRESH = { command: { runs: 0, failures: 0, failures_in_a_row: 0 }, file: { reads: 0, writes: 0, deletes: 0 } };

/** What a step changes in the objects: the action, and the counts of its commands and files. */
function changesOf(step: InvariantStep, timeline: Timeline): object {
  const objects: Record<string, { id: string; type: string; properties: object }> = {
    action: {
      id: "action",
      type: "action",
      properties: { ...step, command: step.command ?? null, tool: step.tool ?? null },
    },
  };
  const countsOf = <Type extends keyof typeof FRESH>(type: Type, name: string, more: object) => {
    const id = `${type}:${name}`;
    const before = objects[id]?.properties ?? timeline.track(["objects", id, "properties"])?.at(timeline.times.length);
    const properties = { ...FRESH[type], ...(before as object), ...more };
    objects[id] = { id, type, properties };
    return properties as (typeof FRESH)[Type];
  };
  for (const { text, outcome } of step.commands) {
    const counts = countsOf("command", text, { text, outcome });
    counts.runs++;
    if (outcome === "passed") counts.failures_in_a_row = 0;
    if (outcome !== "failed") continue;
    counts.failures++;
    counts.failures_in_a_row++;
  }
  for (const { path, effect } of step.files) {
    const counts = countsOf("file", path, { path });
    // A tool that fails leaves its file alone, but a command line may fail after it has written.
    if (step.outcome !== "failed" || step.command !== undefined) counts[COUNTERS[effect]]++;
  }
  return { objects };
}

/** Agents' sessions as histories, with a point for each step. The last one is kept, as it is likely to be continued. */
export class Sessions {
  private timeline = new Timeline();
  private ids: (string | undefined)[] = [];

  /** It stays valid until the next call. */
  timelineOf(steps: readonly TimedStep[]): Timeline {
    const differs = this.ids.findIndex((id, at) => id === undefined || id !== steps[at]?.id);
    const kept = differs < 0 ? this.ids.length : differs;
    if (kept === 0) this.timeline = Object.assign(new Timeline(), { spelling: "date" as const });
    const { timeline } = this;
    timeline.times.length = kept;
    timeline.root.truncate(kept);
    for (const { time, data } of steps.slice(kept)) {
      // Steps that end together, or across a change of the clock, are still points of their own.
      const next = Math.max(Math.round((timeline.times.at(-1) ?? 0) * 60_000) + 1, time);
      timeline.add(next / 60_000, changesOf(data, timeline), true);
    }
    this.ids = steps.map(({ id }) => id);
    return timeline;
  }
}
