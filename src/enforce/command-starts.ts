import type { Caller } from "../core/action.ts";
import { memo } from "../core/memo.ts";
import type { Runtime } from "../project/runtime.ts";

/** Allows for the time between a command's end and the host calling our hook. */
const HOST_DELAY_MS = 250;
const MOST_CALLS = 1000;

/** When the hook answered each recent call. It is kept in memory only, because a write would slow every command. */
const answersIn = memo((_: Runtime) => new Map<string, number>());

const keyOf = ({ session, callId }: Caller) => `${session} ${callId}`;

export function noteAnswer(runtime: Runtime, caller: Caller): void {
  if (caller.callId === undefined) return;
  const answers = answersIn(runtime);
  answers.set(keyOf(caller), runtime.now());
  if (answers.size > MOST_CALLS) answers.delete(answers.keys().next().value as string);
}

/** The earliest that a command which has just ended can have started. It never starts before the hook has answered. */
export function startOfCommand(runtime: Runtime, caller: Caller, durationMs: number): number {
  return Math.max(runtime.now() - durationMs - HOST_DELAY_MS, answersIn(runtime).get(keyOf(caller)) ?? 0);
}
