import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from "node:fs";
import type { Entry } from "../core/facts.ts";
import { cached } from "../core/memo.ts";
import { basename, dirname, hasDrive, resolvePath } from "../core/paths.ts";
import { isRegenerable } from "../core/regenerable.ts";

const MOST_TEXT = 32_000_000;
const MOST_ENTRIES = 200_000;
const MOST_LINKS = 40;

/** The first bytes of ELF, Mach-O, WebAssembly and Windows programs. */
const COMPILED = /^(7f454c46|c[ef]faedfe|cafebabe|0061736d|4d5a9000)$/;

function firstBytes(path: string): string {
  const bytes = Buffer.alloc(4);
  const file = openSync(path, "r");
  try {
    readSync(file, bytes);
  } finally {
    closeSync(file);
  }
  return bytes.toString("hex");
}

export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The file system at one moment: each path is looked at once. */
export class DiskFacts {
  private readonly stats = new Map<string, Stats | undefined>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly reals = new Map<string, string>();
  private readonly listings = new Map<string, string[]>();

  /** Of the path itself, if it is a link. */
  stat(path: string): Stats | undefined {
    return cached(this.stats, path, () => attempt(() => lstatSync(path, { throwIfNoEntry: false })));
  }

  real(path: string, links = 0): string {
    if (hasDrive(path) && path !== resolvePath("/", path)) return this.real(resolvePath("/", path), links);
    if (path.length > 4096 || dirname(path) === path) return path;
    return cached(this.reals, path, () => {
      const own = this.realParent(path, links);
      const target =
        links < MOST_LINKS && this.stat(own)?.isSymbolicLink() ? attempt(() => readlinkSync(own)) : undefined;
      return target === undefined ? this.asSpelt(own) : this.real(resolvePath(dirname(own), target), links + 1);
    });
  }

  /** The links above the path followed, but not the path's own. */
  realParent(path: string, links = 0): string {
    const parent = this.real(dirname(path), links);
    return parent === dirname(path) ? path : resolvePath(parent, basename(path));
  }

  ignoresCase(folder: string): boolean {
    const name = basename(folder);
    const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    return hasDrive(folder) || (other !== name && this.real(resolvePath(dirname(folder), other)) === folder);
  }

  kind(path: string): "file" | "folder" | undefined {
    const stats = this.stat(this.real(path)) ?? this.stat(path);
    return stats && (stats.isDirectory() ? "folder" : "file");
  }

  text(path: string, most = MOST_TEXT): string | undefined {
    const stats = this.stat(this.real(path));
    if (!stats?.isFile() || stats.size > most) return undefined;
    return cached(this.texts, path, () => attempt(() => readFileSync(path, "utf8")));
  }

  isCompiled(path: string): boolean {
    return this.stat(path)?.isFile() === true && COMPILED.test(attempt(() => firstBytes(path)) ?? "");
  }

  names(folder: string): string[] {
    return cached(
      this.listings,
      folder,
      () => (this.kind(folder) === "folder" && attempt(() => readdirSync(`${folder}/`))) || [],
    );
  }

  /** On macOS and Windows a file answers to any letter case, and only the system knows its own. */
  private asSpelt(path: string): string {
    const spelt =
      process.platform !== "linux" && this.stat(path) ? attempt(() => realpathSync.native(path)) : undefined;
    return spelt?.length === path.length ? resolvePath("/", spelt) : path;
  }
}

/** Undefined when there is too much. Regenerable folders aren't entered: nobody's rules are about their insides. */
export async function listContents(top: string, most = MOST_ENTRIES): Promise<Entry[] | undefined> {
  const { readdir } = await import("node:fs/promises");
  const entries: Entry[] = [];
  // A temporary folder of any size may hold a person's own files.
  const isOutput = isRegenerable(basename(top)) && !/^te?mp$/.test(basename(top));
  // People keep files of their own under these names too, though not hundreds of thousands.
  let folders = isOutput && !/^(build|out|target)$/.test(basename(top)) ? [] : [top];
  let seen = 0;
  while (folders.length > 0) {
    const batch = folders.splice(-32);
    const listings = await Promise.all(batch.map((folder) => readdir(folder, { withFileTypes: true }).catch(() => [])));
    const inner: string[] = [];
    for (const [index, listing] of listings.entries()) {
      for (const entry of listing) {
        const path = `${batch[index] === "/" ? "" : batch[index]}/${entry.name}`;
        if (++seen > most) return isOutput ? [] : undefined;
        if (!entry.isDirectory()) entries.push({ path });
        else if (entry.name === ".git" || isRegenerable(entry.name)) entries.push({ path, closed: true });
        else inner.push(path);
      }
    }
    folders = folders.concat(inner);
  }
  return entries;
}
