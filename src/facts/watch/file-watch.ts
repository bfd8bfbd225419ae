import { lstatSync } from "node:fs";
import { dirname } from "../../core/paths.ts";
import { attempt } from "../disk.ts";
import { eventsDelivered, FolderEvents, VERIFY_MS } from "./folder-events.ts";

const ROOT = new Set([""]);
const SUBFOLDERS = { has: (path: string) => path !== "" };

/** A file that has another name can be written through it, with no event here. */
function hasOneName(file: string): boolean {
  const stats = attempt(() => lstatSync(file));
  return stats?.isFile() === true && stats.nlink === 1;
}

/** Shows that some files haven't been touched, without looking at each. It doesn't notice a folder above them moving. */
export class FileWatch {
  private readonly folders: FolderEvents[];
  private readonly expiry = setTimeout(() => this.close(), VERIFY_MS).unref();
  private isOpen = true;

  private constructor(files: string[]) {
    this.folders = [...new Set(files.map(dirname))].map((folder) => new FolderEvents(folder));
  }

  /** Undefined if the files can't be watched. */
  static async start(files: string[]): Promise<FileWatch | undefined> {
    const watch = new FileWatch(files);
    const isWatched = async (events: FolderEvents) =>
      (await events.add([""], SUBFOLDERS).catch(() => [])).length > 0 && events.unwatched.size === 0;
    if ((await Promise.all(watch.folders.map(isWatched))).every(Boolean) && files.every(hasOneName)) return watch;
    watch.close();
    return undefined;
  }

  /** Once false, it stays false. */
  async isUntouched(): Promise<boolean> {
    if (!this.isOpen) return false;
    await eventsDelivered();
    if (this.folders.some((events) => events.hasEvents)) this.close();
    return this.isOpen;
  }

  close(): void {
    this.isOpen = false;
    clearTimeout(this.expiry);
    for (const events of this.folders) events.remove(ROOT);
  }
}
