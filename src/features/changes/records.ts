import { constants } from "node:fs";

/** One state of a file or link. */
export interface Version {
  /** The id that git gives this content. A file that wasn't read has its size and time here instead. */
  id: string;
  /** As `lstat` gives it, so it also tells a link from a file. */
  mode: number;
  size?: number;
  /** Where the content can be read. */
  source: "store" | "git" | "none";
}

/** A created file has no `before`, and a deleted one has no `after`. */
export interface ChangedFile {
  path: string;
  before?: Version;
  after?: Version;
  /** It was edited before the command began to run, as when the host was waiting for permission. */
  early?: true;
  /** It is new at this path, but older than the call, and where it came from isn't known. */
  arrived?: true;
}

export interface CallRecord {
  id: string;
  time: number;
  ended: number;
  session?: string;
  action: string;
  files: ChangedFile[];
  /** How many more files git switched from one commit's content to another's. */
  omitted?: number;
  /** Only the paths that the call named were looked at. */
  exact?: true;
  /** Another session's call ran at the same time. */
  overlapped?: true;
  /** The host never reported the call's end, so a person may have made these changes afterwards. */
  unfinished?: true;
  /** The call brought back earlier content, which the agent didn't write. */
  restores?: true;
  /** The id of the call that this one undid. */
  undoes?: string;
}

export type ChangeKind = "created" | "edited" | "deleted";

export function kindOf({ before, after }: ChangedFile): ChangeKind {
  return !before ? "created" : after ? "edited" : "deleted";
}

export function isLink({ mode }: Version): boolean {
  return (mode & constants.S_IFMT) === constants.S_IFLNK;
}

/** Of a file's permissions, git holds only whether its owner can run it. */
export function haveSameMode(one: Version, other: Version): boolean {
  if (isLink(one) || isLink(other)) return isLink(one) === isLink(other);
  const compared = one.source === "git" || other.source === "git" ? 0o100 : 0o7777;
  return (one.mode & compared) === (other.mode & compared);
}

export function isSameVersion(one: Version | undefined, other: Version | undefined): boolean {
  return one && other ? one.id === other.id && haveSameMode(one, other) : one === other;
}
