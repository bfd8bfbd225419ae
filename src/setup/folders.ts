import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { ancestors, isWithin } from "../core/paths.ts";
import { attempt, DiskFacts } from "../facts/disk.ts";
import { nameFor, writeAtomically } from "../files/text.ts";

const isEmpty = (folder: string) => attempt(() => readdirSync(folder).length === 0) === true;

/** Adds and removes files. On removal, the folders that we made are deleted, and those that were there before stay. */
export class Folders {
  private readonly stateFolder: string;
  /** The project's root and the home folder, which stay even when they are empty. */
  private readonly tops: string[];

  constructor(stateFolder: string, tops: string[]) {
    this.stateFolder = stateFolder;
    this.tops = tops;
  }

  /** Where a note about a path's state before `init` is kept. */
  receiptFor(path: string): string {
    return join(this.stateFolder, "installs", nameFor(path));
  }

  /**
   * The file or broken link that stands where a folder on the path should be. A link to a missing place in the same
   * project isn't one, since that place can be made. A cloned repository's link mustn't make folders anywhere else.
   */
  obstacleTo(file: string): string | undefined {
    const disk = new DiskFacts();
    const nearest = (path: string) => [...ancestors(path)].find((each) => disk.stat(each)) ?? path;
    const found = nearest(file);
    if (existsSync(found)) return found === file || disk.kind(found) === "folder" ? undefined : found;
    const top = this.tops.find((each) => isWithin(each, file));
    const target = disk.real(file);
    const canBeMade = top && isWithin(disk.real(top), target) && disk.stat(nearest(target))?.isDirectory();
    return canBeMade ? undefined : found;
  }

  write(path: string, text: string): void {
    const obstacle = this.obstacleTo(path);
    if (obstacle)
      throw new InputError(
        `${path} can't be written: ${obstacle} is a broken link, or isn't a folder. Fix or remove it.`,
      );
    const file = this.throughLinks(path);
    const existing = [...ancestors(dirname(file))].find(existsSync);
    if (existing && isEmpty(existing)) writeAtomically(this.receiptFor(existing), "{}", 0o600);
    writeAtomically(file, text);
  }

  /** A folder can't be made through a link whose target is missing. */
  private throughLinks(path: string): string {
    const disk = new DiskFacts();
    return [...ancestors(path)].some((each) => disk.stat(each) && !existsSync(each)) ? disk.real(path) : path;
  }

  remove(file: string): void {
    rmSync(file);
    for (const folder of ancestors(dirname(file))) {
      if (this.tops.includes(folder) || !isEmpty(folder)) return;
      if (existsSync(this.receiptFor(folder))) return void rmSync(this.receiptFor(folder));
      // A link to a folder can't be removed this way, and is the person's anyway.
      attempt(() => rmdirSync(folder));
    }
  }
}
