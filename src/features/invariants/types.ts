import type { AuditProgress } from "../audit/audit.ts";
import type { HistoryTime } from "./authoring.ts";
import type { MutationKind } from "./timeline/kinds.ts";

/** A whole state, or a JSON merge patch on the one before. */
export type HistoryPoint = { time: HistoryTime } & ({ state: object } | { changes: object });

/** The path of a history, `-` for standard input, or its points. */
export type HistoryInput = string | readonly HistoryPoint[];

export interface InvariantOptions {
  /** The path of the invariant file. */
  constraints: string;
  /** True runs the files without `constraints trust`. */
  trust?: boolean;
  /** Seconds for each check. Defaults to 10, and 3 more for each megabyte of history. */
  timeout?: number;
  onProgress?(progress: AuditProgress): void;
}

export interface VerifyOptions extends InvariantOptions {
  /** What `time`, `get` and `state` refer to. Defaults to the end. */
  time?: HistoryTime;
  /** True leaves `violations` empty, for a caller that needs only the folded ones. */
  brief?: boolean;
}

export interface InvariantMutationOptions extends InvariantOptions {
  /** The path of a file with mutations of your own. */
  mutations?: string;
  /** Defaults to all. */
  kinds?: readonly MutationKind[];
  seed?: number;
  /** The most mutants of each kind. Defaults to 10. */
  count?: number;
}
