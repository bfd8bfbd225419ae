import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { cached } from "../core/memo.ts";
import { basename, dirname, hasDrive, resolvePath } from "../core/paths.ts";
import { decodeText } from "../files/encoding.ts";

const MOST_TEXT = 32_000_000;
const START_BYTES = 64_000;
const MOST_LINKS = 40;

/** The first bytes of ELF, Mach-O, WebAssembly and Windows programs. */
const COMPILED = /^(7f454c46|c[ef]faedfe|cafebabe|0061736d|4d5a9000)$/;

/** A compiled program has no extension, or one of these. Any other is opened only if it is executable. */
const PROGRAM_NAME = /^[^.]+$|\.(exe|dll|so|dylib|node|wasm|out|bin|elf|test)$|\.so\.[\d.]+$/i;

/** Some plain files, such as the kernel's, make a reader wait for ever. Opened like this, they fail at once. */
export function readWithoutWaiting<Value>(path: string, read: (descriptor: number) => Value): Value | undefined {
  return attempt(() => {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return read(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

function firstBytes(descriptor: number, count: number): Buffer {
  const bytes = Buffer.alloc(count);
  return bytes.subarray(0, readSync(descriptor, bytes));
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

  /** If the path is a link, this describes the link and not its target. */
  stat(path: string): Stats | undefined {
    return cached(this.stats, path, () =>
      this.isKnownMissing(dirname(path)) ? undefined : attempt(() => lstatSync(path, { throwIfNoEntry: false })),
    );
  }

  real(path: string, links = 0): string {
    if (hasDrive(path) && path !== resolvePath("/", path)) return this.real(resolvePath("/", path), links);
    return cached(this.reals, path, () => {
      if (path.length > 4096 || dirname(path) === path) return path;
      const own = this.realParent(path, links);
      const target =
        links < MOST_LINKS && this.stat(own)?.isSymbolicLink() ? attempt(() => readlinkSync(own)) : undefined;
      return target === undefined ? this.asSpelt(own) : this.real(resolvePath(dirname(own), target), links + 1);
    });
  }

  /** Resolves links in the path's folders, but not in its last part. */
  realParent(path: string, links = 0): string {
    const folder = dirname(path);
    const parent = this.real(folder, links);
    return parent === folder ? path : resolvePath(parent, basename(path));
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
    if (stats.size === 0) return "";
    return cached(this.texts, path, () => readWithoutWaiting(path, (file) => decodeText(readFileSync(file))));
  }

  start(path: string): string | undefined {
    const stats = this.stat(this.real(path));
    if (!stats?.isFile() || stats.size === 0) return undefined;
    return readWithoutWaiting(path, (file) => decodeText(firstBytes(file, START_BYTES)));
  }

  isCompiled(path: string): boolean {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size < 4 || !(stats.mode & 0o111 || PROGRAM_NAME.test(basename(path)))) return false;
    return COMPILED.test(readWithoutWaiting(path, (file) => firstBytes(file, 4).toString("hex")) ?? "");
  }

  names(folder: string): string[] {
    return cached(
      this.listings,
      folder,
      () => (this.kind(folder) === "folder" && attempt(() => readdirSync(`${folder}/`))) || [],
    );
  }

  private isKnownMissing(folder: string): boolean {
    return this.stats.has(folder) && this.stats.get(folder) === undefined;
  }

  /** The path in the letter case that it has on disk. On macOS and Windows any case opens the file. */
  private asSpelt(path: string): string {
    const spelt =
      process.platform !== "linux" && this.stat(path) ? attempt(() => realpathSync.native(path)) : undefined;
    return spelt?.length === path.length ? resolvePath("/", spelt) : path;
  }
}
