import { join } from "node:path";
import type { TimerJob, TimerResult } from "../workers/timer.ts";
import { type Argv, put, type Sandbox } from "./sandbox.ts";
import { runWorker } from "./worker.ts";

export interface Timing {
  median: number;
  p95: number;
}

/** Gives each input to every subject in turn, or its own from `ownInputs`. The first `warmUp` rounds aren't counted. */
export function timeInterleaved<Name extends string>(
  sandbox: Sandbox,
  subjects: Record<Name, Argv>,
  inputs: string[],
  warmUp: number,
  ownInputs: Partial<Record<string, string[]>> = {},
): Record<Name, Timing> {
  const inputFiles = inputs.map((input, round) => put(join(sandbox.root, "inputs", String(round)), input));
  for (const [name, texts = []] of Object.entries(ownInputs))
    for (const [round, text] of texts.entries()) put(`${inputFiles[round]}.${name}`, text);
  const result = runWorker<TimerJob, TimerResult>(sandbox, "timer", { subjects, inputFiles });
  const timings = Object.entries(result).map(([name, times]) => [name, summarise(times.slice(warmUp))]);
  return Object.fromEntries(timings);
}

export function summarise(times: number[]): Timing {
  const sorted = times.toSorted((a, b) => a - b);
  const quantile = (fraction: number): number => sorted[Math.floor(sorted.length * fraction)] ?? Number.NaN;
  return { median: quantile(0.5), p95: quantile(0.95) };
}
