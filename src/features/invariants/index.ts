import type { TrustedCheck } from "../../project/trust.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { InvariantMutationReport, VerifyReport } from "./reports.ts";
import type { MutationKind } from "./timeline/kinds.ts";
import type { HistoryInput, InvariantMutationOptions, VerifyOptions } from "./types.ts";

export type * from "./authoring.ts";
export type * from "./reports.ts";
export type * from "./types.ts";
export type { MutationKind };

/**
 * Invariants over a history.
 *
 * @example
 * const { passed, violations } = await engine.invariants.verify("run.jsonl", { constraints: "invariants.ts", trust: true });
 */
export class Invariants extends UseCases {
  async verify(history: HistoryInput, options: VerifyOptions): Promise<VerifyReport> {
    return (await import("./runs.ts")).verify(await this.open([]), history, options);
  }

  /** Damages a healthy history, and reports which invariants notice. */
  async mutate(history: HistoryInput, options: InvariantMutationOptions): Promise<InvariantMutationReport> {
    return (await import("./runs.ts")).mutate(await this.open([]), history, options);
  }

  /** Gives or takes back trust in these files as they are now. With no `trusted`, only reports. */
  async trust(files: string[], trusted?: boolean): Promise<(TrustedCheck & { trusted: boolean })[]> {
    return (await import("./runs.ts")).trustFiles(await this.open([]), files, trusted);
  }
}
