import type { Action, Caller } from "../core/action.ts";
import type { Verdict } from "../core/decide.ts";

/** How a call ended. For a shell command, `ok` must mean that the line's exit status was 0. */
export type Outcome = "ok" | "failed" | "background" | "unknown";

/** What a hook call is about, in the same form for every host. */
export type HookEvent =
  | { kind: "start"; caller: Caller }
  /** A tool call, a prompt that a person typed, or the end of the agent's turn. */
  | { kind: "before"; caller: Caller; action: Action }
  | { kind: "after"; caller: Caller; action: Action; outcome: Outcome; durationMs?: number }
  | { kind: "other"; caller: Caller };

export interface Answer {
  verdict: Verdict;
  /** For the agent: why it was stopped, a warning, or the opening context. */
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
  /** The top-level keys that decide whether our hook runs, in this file and in the files that the host lays over it. */
  guarded: { files: string[]; keys: string[] };
  /** The folder for skills, from the project's root. */
  skills: string;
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
