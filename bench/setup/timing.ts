import { join } from "node:path";
import type { TimerJob } from "../workers/timer.ts";
import { type Argv, put, type Sandbox } from "./sandbox.ts";
import { runWorker } from "./worker.ts";

export interface Timing {
  median: number;
  p95: number;
}

type OwnInputs = Partial<Record<string, string[]>>;

/** Gives each input to every subject in turn, or its own from `ownInputs`, and returns the time of each round. */
export function timeRounds<Name extends string>(
  sandbox: Sandbox,
  job: Omit<TimerJob, "inputFiles"> & { subjects: Record<Name, Argv> },
  inputs: string[],
  ownInputs: OwnInputs = {},
): Record<Name, number[]> {
  const inputFiles = inputs.map((input, round) => put(join(sandbox.root, "inputs", String(round)), input));
  for (const [name, texts = []] of Object.entries(ownInputs))
    for (const [round, text] of texts.entries()) put(`${inputFiles[round]}.${name}`, text);
  return runWorker<TimerJob, Record<Name, number[]>>(sandbox, "timer", { ...job, inputFiles });
}

/** The first `warmUp` rounds aren't counted. */
export function timeInterleaved<Name extends string>(
  sandbox: Sandbox,
  subjects: Record<Name, Argv>,
  inputs: string[],
  warmUp: number,
  ownInputs: OwnInputs = {},
): Record<Name, Timing> {
  const rounds = Object.entries<number[]>(timeRounds(sandbox, { subjects }, inputs, ownInputs));
  const timings = rounds.map(([name, times]) => [name, summarise(times.slice(warmUp))]);
  return Object.fromEntries(timings);
}

export function summarise(times: number[]): Timing {
  const sorted = times.toSorted((a, b) => a - b);
  const quantile = (fraction: number): number => sorted[Math.floor(sorted.length * fraction)] ?? Number.NaN;
  return { median: quantile(0.5), p95: quantile(0.95) };
}
