import type { Action } from "./action.ts";

interface Said {
  /** The same however often the transcript is read, and in each file that repeats the step. */
  id: string;
  host: string;
  session: string;
  time: number;
  cwd: string;
  branch?: string;
  /** The sub-agent that acted. */
  agent?: string;
}

/** What a person typed. */
export interface PromptStep extends Said {
  kind: "prompt";
  text: string;
}

/** A tool call, with how it ended. `rejected` is by the person; `blocked`, by a hook or the host. */
export interface CallStep extends Said {
  kind: "call";
  action: Action;
  tool: { name: string; input: unknown };
  outcome: "ok" | "failed" | "background" | "unknown" | "rejected" | "blocked";
  exitCode?: number;
  /** The start and end of what a shell command or a failed call printed, or the person's reason for rejecting it. */
  output?: string;
}

/** One step of a past session, in the same form for every host. */
export type Step = PromptStep | CallStep;
