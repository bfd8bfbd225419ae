import type { InvariantCode } from "../../project/listener.ts";
import type { InvariantMutationReport, VerifyReport } from "./reports.ts";
import type { MutationKind } from "./timeline/kinds.ts";
import type { Time } from "./timeline/minutes.ts";
import type { TimedStep } from "./timeline/session.ts";

interface Common {
  history: { name: string; path: string } | { name: string; steps: TimedStep[] } | InvariantCode;
  constraints: InvariantCode;
  /** Milliseconds for each step of the project's code. */
  limit: number;
}

export interface Jobs {
  verify: [Common & { time?: Time; brief?: boolean }, VerifyReport];
  mutate: [
    Common & { mutations?: InvariantCode; kinds: readonly MutationKind[]; seed: number; count: number },
    InvariantMutationReport,
  ];
}

export type JobRequest = {
  [Name in keyof Jobs]: {
    name: Name;
    job: Jobs[Name][0];
    /** The steps that used up the memory in earlier tries, and aren't run again. */
    fatal: string[];
    megabytes: number;
    /** Someone is waiting to hear of its progress. */
    isWatched: boolean;
  };
}[keyof Jobs];

export type JobReply = { report: unknown } | { error: string; isInput: boolean };
