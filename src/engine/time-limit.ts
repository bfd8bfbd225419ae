import { Script } from "node:vm";
import { Pending } from "../facts/suspense.ts";

export class OutOfTime extends Error {}

const SLOT = Symbol.for("constraint-engine.step");
const script = new Script(`globalThis[Symbol.for("constraint-engine.step")]()`);

/** Only V8 can interrupt a regex or a parser in the middle of its work. */
function interruptible<Result>(step: () => Result, milliseconds: number): Result {
  Reflect.set(globalThis, SLOT, step);
  try {
    return script.runInThisContext({ timeout: Math.ceil(milliseconds), displayErrors: false });
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
      ? new OutOfTime()
      : error;
  } finally {
    Reflect.set(globalThis, SLOT, undefined);
  }
}

/** Runs a pure step, again each time that a fact it needed has arrived. Each run has the time limit; all have the deadline. */
export async function settle<Result>(
  step: () => Result,
  milliseconds: number,
  deadline = Number.POSITIVE_INFINITY,
): Promise<Result> {
  while (performance.now() < deadline) {
    try {
      return interruptible(step, milliseconds);
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
      await error.ready;
    }
  }
  throw new OutOfTime();
}
