import type { ChangeKind } from "./records.ts";

export interface FileSummary {
  /** From the project's root, if the file is in the project. */
  path: string;
  change: ChangeKind;
}

/** A call that changed files. */
export interface CallSummary {
  id: string;
  /** When it began, in ISO 8601. */
  time: string;
  /** Null for a person's undo. */
  session: string | null;
  action: string;
  files: FileSummary[];
  /** How many more files git switched to another commit's content. */
  omitted?: number;
  /** The host never reported its end, so only the files that lost their unsaved content are listed. */
  unfinished?: true;
}

export interface ChangedFileDiff extends FileSummary {
  /** In unified form. */
  diff?: string;
  /** Why there is no diff, or how the mode changed. */
  note?: string;
}

export interface CallDiff extends CallSummary {
  files: ChangedFileDiff[];
}

export interface UndoOptions {
  /** Only these files, or the files in these folders. */
  files?: string[];
  dryRun?: boolean;
  /** Also replaces files that have changed since the call. */
  force?: boolean;
  /** The undo is a person's, even in a process that an agent started. */
  by?: "person";
}

export interface Undone {
  /** The id of the call. */
  undone: string;
  action: string;
  /** The id by which this undo can be undone. */
  id?: string;
  dry_run: boolean;
  /** What the undo did to each file. */
  files: FileSummary[];
  /** The files that were left as they are. */
  skipped: { path: string; reason: string }[];
  /** How many files weren't recorded, because git switched too many to another commit's content. */
  omitted?: number;
}
