import { type Dirent, opendirSync } from "node:fs";
import type { FolderEntry, FolderListing } from "../core/facts.ts";
import { basename, dirname } from "../core/paths.ts";
import { isRegenerable } from "../core/regenerable.ts";
import { attempt } from "./disk.ts";

const FIRST_ENTRIES = 1_000;
const MOST_ENTRIES = 200_000;

/** Tells the folders that tools made. Those aren't entered, because nobody's rules are about their insides. */
type IsOutput = (folder: string) => boolean;

const isOutputByName: IsOutput = (folder) => isRegenerable(basename(folder));

/** Reads no more of a folder than is asked for, where `readdir` would read all of it. */
export function firstInFolder(folder: string, most: number): Dirent[] {
  const found: Dirent[] = [];
  const handle = attempt(() => opendirSync(folder, { bufferSize: 128 }));
  try {
    while (found.length < most) {
      const entry = attempt(() => handle?.readSync());
      if (!entry) break;
      found.push(entry);
    }
  } finally {
    handle?.closeSync();
  }
  return found.sort((one, other) => (one.name < other.name ? -1 : 1));
}

/** The state of one walk through a folder, level by level. */
class Walk {
  readonly entries: FolderEntry[] = [];
  /** The folders that are still to be read. */
  readonly folders: string[];
  readonly isInOutput: boolean;
  seen = 0;
  private readonly isOutput: IsOutput;

  constructor(top: string, isOutput: IsOutput) {
    this.isOutput = isOutput;
    // A temporary folder of any size may hold a person's own files.
    this.isInOutput = isOutput(top) && !/^te?mp$/.test(basename(top));
    // People keep files of their own under these names too, though not hundreds of thousands.
    this.folders = this.isInOutput && !/^(build|out|target)$/.test(basename(top)) ? [] : [top];
  }

  add(folder: string, listing: Dirent[]): void {
    const prefix = dirname(folder) === folder ? folder.replace(/\/?$/, "/") : `${folder}/`;
    const isOutput = this.isInOutput ? isOutputByName : this.isOutput;
    this.seen += listing.length;
    for (const entry of listing) {
      const path = prefix + entry.name;
      if (!entry.isDirectory()) this.entries.push({ path });
      else if (entry.name === ".git" || isOutput(path)) this.entries.push({ path, closed: true });
      else this.folders.push(path);
    }
  }
}

/** The entries nearest to the top of a folder. Their cost doesn't grow with the folder. */
export function listFirstContents(top: string, isOutput: IsOutput): FolderListing {
  const walk = new Walk(top, isOutput);
  for (const folder of walk.folders) {
    walk.add(folder, firstInFolder(folder, FIRST_ENTRIES - walk.seen));
    if (walk.seen === FIRST_ENTRIES) return { entries: walk.entries, complete: false };
  }
  return { entries: walk.entries, complete: true };
}

/** Undefined when there is too much. */
export async function listContents(
  top: string,
  isOutput = isOutputByName,
  most = MOST_ENTRIES,
): Promise<FolderEntry[] | undefined> {
  const { readdir } = await import("node:fs/promises");
  const walk = new Walk(top, isOutput);
  while (walk.folders.length > 0) {
    const batch = walk.folders.splice(-32);
    const listings = await Promise.all(batch.map((folder) => readdir(folder, { withFileTypes: true }).catch(() => [])));
    for (const [index, folder] of batch.entries()) walk.add(folder, listings[index] ?? []);
    if (walk.seen > most) return walk.isInOutput ? [] : undefined;
  }
  return walk.entries;
}
