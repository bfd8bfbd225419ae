import { appendFileSync, existsSync, lstatSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { basename, dirname } from "../../core/paths.ts";
import { attempt } from "../../facts/disk.ts";
import { writeAtomically } from "../../files/text.ts";
import { namesIn } from "./folders.ts";

interface StoredFile {
  path: string;
  size: number;
  used: number;
}

export function filesBelow(folder: string): StoredFile[] {
  return namesIn(folder).flatMap((name) => {
    const path = `${folder}/${name}`;
    const stats = attempt(() => lstatSync(path));
    return stats?.isDirectory() ? filesBelow(path) : stats ? { path, size: stats.size, used: stats.mtimeMs } : [];
  });
}

/** Each write adds a line to `usage` first, so processes that write at once all see the total without a lock. */
function usageOf(folder: string): number {
  const lines = attempt(() => readFileSync(`${folder}/usage`, "utf8").split("\n")) ?? [];
  return lines.reduce((sum, line) => sum + (Number(line) || 0), 0);
}

export function recountUsage(folder: string): void {
  const bytes = filesBelow(folder).reduce((sum, { size }) => sum + size, 0);
  writeAtomically(`${folder}/usage`, `${bytes}\n`, 0o600);
}

/** In bytes. A project's config sets only its own limit, so it can't push out the copies of other projects. */
export interface SizeLimits {
  own: number;
  all: number;
}

/** The share of a limit that copies may fill. The rest is for the lists of files and of calls. */
const FOR_COPIES = 0.9;
/** Pruning frees this much more than is needed, so that the next call doesn't have to prune again. */
const HEADROOM = 0.1;

/** One repository's copies of file contents, each named by its id. */
export class Copies {
  private readonly folder: string;
  private readonly limits: SizeLimits;

  constructor(folder: string, limits: SizeLimits) {
    this.folder = folder;
    this.limits = limits;
  }

  has(id: string): boolean {
    return existsSync(this.pathOf(id));
  }

  read(id: string): Buffer | undefined {
    return attempt(() => readFileSync(this.pathOf(id)));
  }

  /** Call `reserve` first. */
  write(id: string, content: Buffer): void {
    writeAtomically(this.pathOf(id), content, 0o600);
  }

  /** Copies expire some days after their last use. */
  markUsed(id: string, time: number): void {
    attempt(() => utimesSync(this.pathOf(id), time / 1000, time / 1000));
  }

  /** Makes room for this many bytes, and spares the copies that are `needed`. False if there is no room. */
  reserve(bytes: number, needed: ReadonlySet<string>): boolean {
    const all = namesIn(dirname(this.folder)).map((name) => `${dirname(this.folder)}/${name}`);
    this.count(bytes);
    const fits = (folders: string[], limit: number) => {
      const excess = () => folders.reduce((sum, folder) => sum + usageOf(folder), 0) - limit * FOR_COPIES;
      if (excess() <= 0) return true;
      evict(folders, excess() + limit * HEADROOM, needed);
      this.count(bytes);
      return excess() <= 0;
    };
    if (fits([this.folder], this.limits.own) && fits(all, this.limits.all)) return true;
    this.count(-bytes);
    return false;
  }

  /** Adds to the store's recorded size. */
  count(bytes: number): void {
    appendFileSync(`${this.folder}/usage`, `${bytes}\n`, { mode: 0o600 });
  }

  private pathOf(id: string): string {
    return `${this.folder}/objects/${id}`;
  }
}

/** Large, old files go first, so that a database which changes at every call doesn't push out a page of notes. */
function evict(folders: string[], bytes: number, needed: ReadonlySet<string>): void {
  const now = Date.now();
  const cost = ({ size, used }: StoredFile) => size * Math.max(now - used, 1);
  const files = folders.flatMap((folder) => [
    ...filesBelow(`${folder}/objects`),
    ...filesBelow(`${folder}/calls`).slice(0, -1),
  ]);
  let freed = 0;
  for (const { path, size } of files.sort((one, other) => cost(other) - cost(one))) {
    if (freed >= bytes) break;
    if (needed.has(basename(path))) continue;
    rmSync(path, { force: true });
    freed += size;
  }
  for (const folder of folders) recountUsage(folder);
}
