import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ancestors } from "../core/paths.ts";
import { attempt } from "../facts/disk.ts";
import { nameFor, writeAtomically } from "../formats/files.ts";

const isEmpty = (folder: string) => attempt(() => readdirSync(folder).length === 0) === true;

/** Adds and removes files so that no folder that we made stays behind, and none that was there before goes. */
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

  write(file: string, text: string): void {
    const existing = [...ancestors(dirname(file))].find(existsSync);
    if (existing && isEmpty(existing)) writeAtomically(this.receiptFor(existing), "{}", 0o600);
    writeAtomically(file, text);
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
