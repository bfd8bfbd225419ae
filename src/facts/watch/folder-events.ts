import { type FSWatcher, lstatSync, readdirSync, statfsSync, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { join } from "../../core/paths.ts";
import { attempt } from "../disk.ts";
import { foldersAbove, isCovered } from "../git/status-entry.ts";

/** A write through a memory map or a hard link gives no event, so events alone are trusted for only this long. */
export const VERIFY_MS = 60_000;

/** For the whole process. Each costs a few kB, and the person's editor needs watches from the same allowance. */
const MOST_FOLDERS = 12_000;
/** The kernel queues 16,384 events, and Node doesn't report that it dropped more. So a burst counts as a loss. */
const BURST = 4_000;
const MOST_TOUCHED = 20_000;
const ENTRIES_PER_TURN = 2_000;

/** Ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. A shared or network disk can change with no event. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e,
]);

/** All watches of a process share one queue, so an overflow can lose the events of any checkout. */
const queue = { eventsThisTurn: 0, overflows: 0, folders: 0 };

function countEvent(): void {
  if (queue.eventsThisTurn++ === 0)
    setImmediate(() => {
      queue.eventsThisTurn = 0;
    });
  if (queue.eventsThisTurn === BURST) queue.overflows++;
}

/** Node decodes a name that isn't UTF-8 with this character, and the result names no file. */
export const isUndecodable = (name: string) => name.includes("\uFFFD");

/**
 * Linux queues an event before the call that caused it returns, and Node empties the queue each time that it polls.
 * The first wait may end without a poll, but the second can't.
 */
export async function eventsDelivered(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Collects the paths that are touched in a tree of folders. Paths are from its root, which is "". */
export class FolderEvents {
  /** Folders whose contents give no events: other checkouts, and those that can't be read. */
  readonly unwatched = new Set<string>();
  private readonly root: string;
  private readonly watchers = new Map<string, FSWatcher>();
  private touched = new Set<string>();
  private overflows = queue.overflows;

  constructor(root: string) {
    this.root = root;
  }

  get hasEvents(): boolean {
    return this.touched.size > 0 || this.overflows !== queue.overflows;
  }

  /** The files and folders that were touched since the last call. If events may have been lost, that is the root. */
  async take(): Promise<Set<string>> {
    await eventsDelivered();
    const touched = this.overflows === queue.overflows ? this.touched : new Set([""]);
    this.touched = new Set();
    this.overflows = queue.overflows;
    return touched;
  }

  /**
   * Watches the folders among these paths and all below them, apart from the skipped ones. Returns those that weren't
   * watched before, and throws if the tree can't be watched.
   */
  async add(paths: string[], skipped: Pick<Set<string>, "has">): Promise<string[]> {
    // Any other path is reached from a folder above it, unless it lies behind a link or in another checkout.
    const isReached = (path: string) => {
      const parent = foldersAbove(path).at(-1) ?? "";
      return path === "" || (this.watchers.has(parent) && !this.unwatched.has(parent));
    };
    const isFolder = (path: string) => attempt(() => lstatSync(join(this.root, path)))?.isDirectory();
    const added = paths.filter(
      (path) => !this.watchers.has(path) && !isCovered(skipped, path) && isReached(path) && isFolder(path),
    );
    const waiting = [...added];
    let seen = 0;
    for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
      const { subfolders, size } = this.watchOne(folder);
      for (const path of subfolders) if (!skipped.has(path) && !this.watchers.has(path)) waiting.push(path);
      seen += size + 10;
      if (seen > ENTRIES_PER_TURN) seen = await nextTurn(0);
    }
    return added;
  }

  /** Stops watching these folders and all below them. A watch follows its folder, even when that is moved away. */
  remove(paths: Set<string>): void {
    for (const folder of this.unwatched) if (isCovered(paths, folder)) this.unwatched.delete(folder);
    if (![...paths].some((path) => this.watchers.has(path))) return;
    for (const [folder, watcher] of this.watchers) {
      if (!isCovered(paths, folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
      queue.folders--;
      // Closing a watch puts an event in the queue, which Node doesn't pass on.
      countEvent();
    }
  }

  private watchOne(folder: string): { subfolders: string[]; size: number } {
    // With the slash at the end, an event about the folder itself has no name.
    const absolute = `${join(this.root, folder)}/`;
    const prefix = folder && `${folder}/`;
    if (queue.folders >= MOST_FOLDERS) throw new Error(`more than ${MOST_FOLDERS} folders would be watched`);
    if (isUndecodable(folder)) throw new Error(`the name of ${absolute} isn't UTF-8`);
    try {
      if (!LOCAL_FILE_SYSTEMS.has(statfsSync(absolute).type)) throw new Error(`${absolute} isn't on a local disk`);
      // The watch comes first, so that a folder made meanwhile is either listed or reported.
      const watcher = watch(absolute, { persistent: false }, (_, name) => this.note(folder, name));
      this.watchers.set(
        folder,
        watcher.on("error", () => this.touched.add("")),
      );
      queue.folders++;
      const entries = readdirSync(absolute, { withFileTypes: true });
      const isOtherCheckout = folder !== "" && entries.some(({ name }) => name === ".git");
      if (isOtherCheckout) this.unwatched.add(folder);
      const subfolders = isOtherCheckout ? [] : entries.filter((entry) => entry.isDirectory() && entry.name !== ".git");
      return { subfolders: subfolders.map(({ name }) => prefix + name), size: entries.length };
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EACCES") this.unwatched.add(folder);
      // The folder above reports one that has gone.
      else if (code !== "ENOENT" && code !== "ENOTDIR") throw error;
      return { subfolders: [], size: 0 };
    }
  }

  private note(folder: string, name: string | null): void {
    countEvent();
    if (this.touched.size > MOST_TOUCHED) this.touched = new Set([""]);
    const isWholeFolder = !name || name === ".git" || isUndecodable(name);
    this.touched.add(isWholeFolder ? folder : folder ? `${folder}/${name}` : name);
  }
}
