import type { FileState, RunEffect } from "../effect.ts";
import type { Condition } from "../rule/constraint.ts";
import type { PullRequest } from "./pull-request.ts";

/** The content of a checkout's working files: a commit, and what differs from it. */
export interface Snapshot {
  head?: string;
  /** Path from the checkout's root → an id of its content, or "" for a file that is gone. */
  changed: Record<string, string>;
  /** Among very many files that the commit doesn't hold, this stands for those that `changed` leaves out. */
  older?: OlderFiles;
}

/** Files that were last changed by a certain time. While the same names are that old, none of them has changed. */
export interface OlderFiles {
  until: number;
  /** A digest of their paths. */
  names: string;
}

/** One run of a required command. Only `passed` counts. */
export interface RunRecord {
  outcome: "passed" | "failed" | "unknown";
  /** How the command itself ended, where that is known, even if it checked only a part. */
  exit?: "passed" | "failed";
  command: string;
  /** Where it ran, from the project's root. */
  dir: string;
  /** Why the outcome is unknown, worded to follow the command's name in a message. */
  why?: string;
  snapshot?: Snapshot;
  /** Files that changed while it ran, from the checkout's root. */
  disturbed?: string[];
  /** Files and folders that its command line may have changed for the run and then put back, from the checkout's root. */
  unseen?: string[];
}

/** One run of the project's tests, whether or not a rule requires it. */
export interface TestRun {
  outcome: RunRecord["outcome"];
  command: string;
  root: string;
  cwd: string;
  /** It ran only some of the tests. */
  partial: boolean;
  /** The working files when it ended. Absent outside a git checkout. */
  snapshot?: Snapshot;
}

/** What is known of a run of the tests before it starts. `alongside` means that its task does other work too. */
export type FollowedTests = Pick<TestRun, "cwd" | "partial"> & { alongside: boolean };

/** Thrown where a requirement depends on something that can't be read. */
export class Unreadable extends Error {}

/** Thrown where the stored history, or the fingerprint that it is compared with, can't be read. */
export class HistoryUnreadable extends Unreadable {}

/** What happened before this action. Paths are absolute; `undefined` means that the fact can't be read. */
export interface SessionHistory {
  /** The root of the session's project. */
  readonly root: string;
  /** The runs in one folder of the project, newest first. */
  runs(pattern: string, dir: string): RunRecord[];
  /** This session's, newest first. */
  testRuns(): TestRun[];
  /** The files to which this session added a test of this name. */
  filesGivenTest(name: string): string[];
  approvals(name: string): Snapshot[];
  did(condition: Condition): boolean;
  /** The files whose content isn't what it was in the snapshot. */
  changedSince(snapshot: Snapshot, root: string): string[];
  uncommitted(root: string): { path: string; states: FileState[] }[] | undefined;
  /** Those of the paths that a fingerprint covers. */
  fingerprinted(paths: string[], root: string): string[];
  lastCommit(root: string): string[] | undefined;
  /** The files that differ from the session's start, other than those that a pull, rebase or switch brought in. */
  changedInSession(root: string): string[] | undefined;
  /** The files that a pull request's commits change. */
  sinceMergeBase(root: string, request: PullRequest): string[] | undefined;
  /** The files in commits that the push's destination lacks. */
  unpushed(root: string, push: RunEffect): string[] | undefined;
}
