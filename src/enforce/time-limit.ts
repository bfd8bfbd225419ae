import { Script } from "node:vm";
import { OutOfTime } from "../core/out-of-time.ts";
import { Pending } from "../facts/fetched-facts.ts";

/** The time for the whole piece of work ran out, through no fault of the step that was due. */
export class DeadlinePassed extends OutOfTime {}

interface Job {
  step(): unknown;
  milliseconds: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const GROUP = 16;
const SLOT = Symbol.for("constraint-engine.step");
const script = new Script(`globalThis[Symbol.for("constraint-engine.step")]()`);
let queue: Job[] = [];

/** Milliseconds on a clock that never jumps. `performance` would load a module for it. */
export function elapsed(): number {
  return process.uptime() * 1000;
}

/** Only V8 can interrupt a regex or a parser in the middle of its work. False if it had to. */
function finishesWithin(milliseconds: number, work: () => void): boolean {
  Reflect.set(globalThis, SLOT, work);
  try {
    script.runInThisContext({ timeout: Math.ceil(milliseconds) });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return false;
  } finally {
    Reflect.set(globalThis, SLOT, undefined);
  }
}

/** Each time limit starts a thread, which costs more than most steps do, so steps that are due together share one. */
function runQueue(): void {
  const jobs = queue;
  queue = [];
  let next = 0;
  for (let first = jobs[next]; first; first = jobs[next]) {
    const { milliseconds } = first;
    const finished = finishesWithin(milliseconds, () => {
      for (let job = jobs[next]; job?.milliseconds === milliseconds; job = jobs[++next]) {
        try {
          job.resolve(job.step());
        } catch (error) {
          job.reject(error);
        }
      }
    });
    // A step that had only part of the time starts again with all of it.
    if (!finished && jobs[next] === first) jobs[next++]?.reject(new OutOfTime());
  }
}

/** Whether the fact arrives by that time. A read or a program that hangs must not hold up the answer. */
function arrivesBy({ ready }: Pending, time: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = Number.isFinite(time) ? setTimeout(resolve, Math.max(time - elapsed(), 0), false) : undefined;
    ready.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/**
 * Runs a pure step, again each time that a fact it needed has arrived. Each run has the time limit. No run starts after
 * `deadline`, and no fact is waited for after `waitUntil`.
 */
export async function runStep<Result>(
  step: () => Result,
  milliseconds: number,
  deadline = Number.POSITIVE_INFINITY,
  waitUntil = deadline,
): Promise<Result> {
  while (elapsed() < deadline) {
    try {
      return await new Promise<Result>((resolve, reject) => {
        if (queue.push({ step, milliseconds, resolve, reject }) === 1) process.nextTick(runQueue);
      });
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
      if (!(await arrivesBy(error, waitUntil))) break;
    }
  }
  throw new DeadlinePassed();
}

/** Works on a few items at once, so that their steps share time limits, but not so many that they use up each other's deadline. */
export async function inGroups<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  size = GROUP,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += size)
    results.push(...(await Promise.all(items.slice(at, at + size).map(work))));
  return results;
}
