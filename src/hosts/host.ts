import type { Action, Caller } from "../core/action.ts";
import type { Verdict } from "../core/decide.ts";

/** What a hook call is about, in the same form for every host. */
export type HookEvent =
  | { kind: "start"; caller: Caller }
  | { kind: "before"; caller: Caller; action: Action }
  | { kind: "after"; caller: Caller; action: Action; durationMs?: number }
  | { kind: "other"; caller: Caller };

export interface Answer {
  verdict: Verdict;
  /** For the agent: why it was stopped or warned. */
  reason?: string;
  /** For the person. */
  notice?: string;
}

/** The entries that put our hook into one of a host's settings files. */
export interface HookSettings {
  /** From the project's root. */
  file: string;
  /** Event name → the entry to add to that event's list. */
  events: Record<string, unknown>;
}

export interface Host {
  name: string;
  title: string;
  /** Throws an InputError if the payload lacks what its event needs. */
  parse(payload: Record<string, unknown>, cwd: string): HookEvent;
  /** The hook's whole output. No event: the payload couldn't be read. */
  reply(answer: Answer, event?: HookEvent): string;
  settings: HookSettings;
}
