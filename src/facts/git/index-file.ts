import { createHash } from "node:crypto";
import { close, closeSync, constants, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { attempt } from "../disk.ts";
import { foldersAbove, type HiddenFile } from "./status-entry.ts";

// The layout is described in gitformat-index(5).
const HEADER = 12;
const ID_AT = 40;
const FLAGS_AT = 60;
const CHECKSUM = 20;
const ASSUME_UNCHANGED = 0x8000;
const EXTENDED = 0x4000;
const SKIP_WORKTREE = 0x4000;
const NAME_LENGTH = 0xfff;
const LONGEST_ENTRY = FLAGS_AT + 4 + NAME_LENGTH + 8;

const CHUNK_BYTES = 256 * 1024;
const ENTRIES_AT_ONCE = 256;

export type FlaggedFile = HiddenFile & { skipsWorktree: boolean };

const nameStart = (flags: number) => FLAGS_AT + (flags & EXTENDED ? 4 : 2);

function nameOf(entry: Buffer): Buffer {
  const flags = entry.readUInt16BE(FLAGS_AT);
  return entry.subarray(nameStart(flags), nameStart(flags) + (flags & NAME_LENGTH));
}

/**
 * One version of git's index. Git takes as long to load a large index as the rest of a hook call takes, so the usual
 * format is read here. Git replaces the file when it changes it, so an open one stays as it was and needs no copy.
 */
export class IndexFile {
  readonly stats: Stats;
  private readonly file: number;
  private readonly header: Buffer;
  /** Where each entry starts, and where the last one ends. */
  private readonly starts: Uint32Array;
  private readonly count: number;
  /** The positions of the entries that `git status` is told not to look at. */
  private readonly flagged: number[] = [];

  private constructor(file: number) {
    this.file = file;
    this.header = this.read(0, HEADER);
    this.count = this.header.readUInt32BE(8);
    this.stats = fstatSync(file);
    const { size } = this.stats;
    if (![2, 3].includes(this.header.readUInt32BE(4)) || this.count * FLAGS_AT > size)
      throw new Error("unknown format");
    this.starts = new Uint32Array(this.count + 1);
    this.findEntries();
    let at = this.starts[this.count] ?? 0;
    // An extension with a small first letter changes what the entries mean, as in a split or sparse index.
    for (; at < size - CHECKSUM; at += 8 + this.read(at + 4, at + 8).readUInt32BE())
      if (!/[A-Z]/.test(this.read(at, at + 1).toString())) throw new Error("unknown extension");
    if (at !== size - CHECKSUM) throw new Error("unknown kind of id");
  }

  /** Undefined if there is no index, or if only git can read it. Close what this returns. */
  static open(gitDir: string): IndexFile | undefined {
    // Opening a named pipe would otherwise wait for ever.
    const file = attempt(() => openSync(`${gitDir}/index`, constants.O_RDONLY | constants.O_NONBLOCK));
    if (file === undefined) return undefined;
    const index = attempt(() => new IndexFile(file));
    if (!index) closeSync(file);
    return index;
  }

  close(): void {
    // Closing a file that git has replaced frees its blocks, which takes milliseconds.
    close(this.file, () => {});
  }

  hasFilesIn(folder: string): boolean {
    const [first, end] = this.inside(folder);
    return first < end;
  }

  /** The files that are marked assume-unchanged or skip-worktree. */
  flaggedFiles(): FlaggedFile[] {
    return this.flagged.map((position) => {
      const entry = this.entries(position);
      const id = entry.toString("hex", ID_AT, FLAGS_AT);
      const isExtended = entry.readUInt16BE(FLAGS_AT) & EXTENDED;
      const skipsWorktree = Boolean(isExtended && entry.readUInt16BE(FLAGS_AT + 2) & SKIP_WORKTREE);
      return { path: nameOf(entry).toString(), id, skipsWorktree };
    });
  }

  /** The paths whose entries differ in a later version. Undefined if there are more than `most`. */
  differences(later: IndexFile, most: number): string[] | undefined {
    const paths: string[] = [];
    const buffers = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
    let [here, there, step] = [0, 0, ENTRIES_AT_ONCE];
    while (here < this.count || there < later.count) {
      const old = this.entries(here, here + step, buffers[0]);
      const next = later.entries(there, there + step, buffers[1]);
      if (old.equals(next)) {
        [here, there, step] = [here + step, there + step, Math.min(step * 2, ENTRIES_AT_ONCE)];
      } else if (step > 1) {
        step /= 2;
      } else {
        const order = old.length === 0 ? 1 : next.length === 0 ? -1 : nameOf(old).compare(nameOf(next));
        if (paths.push(nameOf(order <= 0 ? old : next).toString()) > most) return undefined;
        if (order <= 0) here++;
        if (order >= 0) there++;
      }
    }
    return paths;
  }

  /**
   * A small index with which `git status` says the same about these files and folders as with the whole one. Undefined
   * if it would have more than `most` entries.
   */
  excerpt(paths: string[], most: number): Buffer | undefined {
    const folders = new Set(paths.flatMap(foldersAbove));
    // Git reads these two files from the index when they are missing on disk.
    const settings = ["", ...[...folders].map((folder) => `${folder}/`)].flatMap((folder) => [
      `${folder}.gitattributes`,
      `${folder}.gitignore`,
    ]);
    const ranges = [...paths, ...folders, ...settings].map((name) => this.named(name));
    // The neighbours show git which of the folders above hold tracked files.
    for (const [first, end] of paths.map((path) => this.inside(path)))
      ranges.push([Math.max(first - 1, 0), Math.min(end + 1, this.count)]);
    const header = Buffer.from(this.header);
    const parts: Buffer[] = [header];
    let [count, copied] = [0, 0];
    for (const [first, end] of ranges.sort(([a], [b]) => a - b)) {
      const from = Math.max(first, copied);
      if (from >= end) continue;
      [count, copied] = [count + end - from, end];
      if (count > most) return undefined;
      parts.push(this.entries(from, end));
    }
    header.writeUInt32BE(count, 8);
    const content = Buffer.concat(parts);
    return Buffer.concat([content, createHash("sha1").update(content).digest()]);
  }

  private findEntries(): void {
    const { starts, count } = this;
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let [chunkStart, chunkLength, at] = [0, 0, HEADER];
    for (let position = 0; position < count; position++) {
      if (at + LONGEST_ENTRY > chunkStart + chunkLength) {
        chunkStart = at;
        chunkLength = readSync(this.file, buffer, 0, CHUNK_BYTES, at);
      }
      const entry = at - chunkStart;
      const flags = ((buffer[entry + FLAGS_AT] ?? 0) << 8) | (buffer[entry + FLAGS_AT + 1] ?? 0);
      const length = FLAGS_AT + (flags & EXTENDED ? 4 : 2) + (flags & NAME_LENGTH);
      if (entry + length >= chunkLength || buffer[entry + length] !== 0 || buffer[entry + length - 1] === 0)
        throw new Error("unknown layout");
      if (flags & ASSUME_UNCHANGED || (flags & EXTENDED && buffer.readUInt16BE(entry + FLAGS_AT + 2) & SKIP_WORKTREE))
        this.flagged.push(position);
      starts[position] = at;
      at += (length + 8) & ~7;
    }
    starts[count] = at;
  }

  /** The position of the first entry whose name doesn't sort before this one. */
  private search(name: string): number {
    const wanted = Buffer.from(name);
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (nameOf(this.entries(middle)).compare(wanted) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** A file has several entries during a conflict. */
  private named(path: string): [first: number, end: number] {
    return [this.search(path), this.search(`${path}\0`)];
  }

  /** "0" is the character after the slash. */
  private inside(folder: string): [first: number, end: number] {
    return [this.search(`${folder}/`), this.search(`${folder}0`)];
  }

  private entries(first: number, end = first + 1, buffer?: Buffer): Buffer {
    const startOf = (position: number) => this.starts[Math.min(position, this.count)] ?? 0;
    return this.read(startOf(first), startOf(end), buffer);
  }

  private read(start: number, end: number, buffer?: Buffer): Buffer {
    const target = buffer && buffer.length >= end - start ? buffer : Buffer.allocUnsafe(end - start);
    return target.subarray(0, readSync(this.file, target, 0, end - start, start));
  }
}
