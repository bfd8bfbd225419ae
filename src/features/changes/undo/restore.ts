import {
  chmodSync,
  closeSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { ancestors, dirname } from "../../../core/paths.ts";
import { attempt } from "../../../facts/disk.ts";
import { isLink, type Version } from "../records.ts";

/** The name is fixed, so that the next undo removes one that a crash left behind. */
const TEMPORARY = ".constraints-undo.tmp";

const statsOf = (path: string) => attempt(() => lstatSync(path));

/** Whether a folder holds anything but empty folders and the files that are `leaving`. */
function holdsFiles(folder: string, leaving: ReadonlySet<string>): boolean {
  return readdirSync(folder, { withFileTypes: true }).some((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? holdsFiles(path, leaving) : !leaving.has(path);
  });
}

/** What keeps a file from being written at this path, once the files that are `leaving` have gone. */
export function obstacleTo(path: string, leaving: ReadonlySet<string>): string | undefined {
  for (const each of [...ancestors(path)].reverse()) {
    const stats = statsOf(each);
    if (!stats || leaving.has(each)) return undefined;
    if (each === path) {
      const isFree = stats.isDirectory() ? !holdsFiles(path, leaving) : stats.isFile() || stats.isSymbolicLink();
      return isFree ? undefined : "something else is in its place";
    }
    if (!stats.isDirectory()) return `a folder above it is now a ${stats.isSymbolicLink() ? "link" : "file"}`;
  }
  return undefined;
}

function removeEmptyTree(folder: string): void {
  for (const name of readdirSync(folder)) removeEmptyTree(`${folder}/${name}`);
  rmdirSync(folder);
}

/** Git holds only whether a file can be run, so the rest of its permissions stay as they are. */
function modeFor(path: string, { mode, source }: Version): number | undefined {
  if (source !== "git") return mode & 0o7777;
  const now = statsOf(path);
  return now?.isFile() ? (now.mode & 0o666) | (mode & 0o100 ? (now.mode & 0o444) >> 2 : 0) : undefined;
}

export function moveInto(from: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (statsOf(path)?.isDirectory()) removeEmptyTree(path);
  renameSync(from, path);
}

/** The path has its old content or the new, never a part. A link at the path is replaced, not followed. */
export function writeVersion(path: string, version: Version, content: Buffer): void {
  const temporary = `${dirname(path)}/${TEMPORARY}`;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(temporary, { force: true });
  try {
    if (isLink(version)) symlinkSync(content, temporary);
    else {
      const mode = modeFor(path, version);
      const descriptor = openSync(temporary, "wx", mode ?? (version.mode & 0o100 ? 0o777 : 0o666));
      try {
        writeFileSync(descriptor, content);
        // Waiting for the disk takes milliseconds a file, so it is done only where one unsaved version replaces another.
        if (version.source !== "git" && statsOf(path)) fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
      if (mode !== undefined) chmodSync(temporary, mode);
    }
    moveInto(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Also removes the folders that this leaves empty, if they were made after the time `since`. */
export function removeFile(path: string, since: number): void {
  unlinkSync(path);
  for (const folder of ancestors(dirname(path))) {
    if ((statsOf(folder)?.birthtimeMs ?? 0) < since) return;
    if (!attempt(() => rmdirSync(folder) ?? true)) return;
  }
}
