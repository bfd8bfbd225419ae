import { dirname, join } from "../../core/paths.ts";
import type { DiskFacts } from "../../facts/disk.ts";

/** What tells a repository's git directory, or a project folder outside git, from any other. A download can't set it. */
export interface FolderIdentity {
  path: string;
  inode: number;
  /** When the folder was made, or 0 if the file system doesn't say. An inode alone is soon reused. */
  birthTime: number;
  /** When git made the repository. Unlike the inode and the birth time, it survives a move to another file system. */
  initTime?: number;
}

export function identityOf(disk: DiskFacts, path: string): FolderIdentity | undefined {
  const stats = disk.stat(path);
  if (!stats?.isDirectory()) return undefined;
  // Where the system has no birth times, Node gives the time of the last change in their place.
  const lacksBirthTime = (folder: string) => disk.stat(folder)?.birthtimeMs === disk.stat(folder)?.ctimeMs;
  const birthTime = lacksBirthTime(path) && lacksBirthTime(dirname(path)) ? 0 : stats.birthtimeMs;
  // Git writes this file once, in `init` or `clone`.
  const description = disk.stat(join(path, "HEAD")) && disk.stat(join(path, "description"));
  return { path, inode: stats.ino, birthTime, initTime: description && Math.floor(description.mtimeMs) };
}

/** True for the very same folder, even after a rename. */
export function isSameFolder(before: FolderIdentity, now: FolderIdentity): boolean {
  const [samePath, sameInode] = [before.path === now.path, before.inode === now.inode];
  // Some file systems number their inodes afresh each time they are mounted.
  if (before.birthTime && now.birthTime) return before.birthTime === now.birthTime && (sameInode || samePath);
  return samePath && sameInode && before.initTime === now.initTime;
}

/** True for a copy that kept its files' times, as a move between file systems or a restored backup does. */
export function isExactCopy(before: FolderIdentity, now: FolderIdentity): boolean {
  if (!before.initTime || !now.initTime) return false;
  if (now.initTime % 1000 !== 0) return before.initTime === now.initTime;
  // Archives keep whole seconds only, which are too easily equal to identify a repository at another path.
  return before.path === now.path && Math.floor(before.initTime / 1000) * 1000 === now.initTime;
}
