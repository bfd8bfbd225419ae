import { statSync } from "node:fs";
import { cached } from "../../core/memo.ts";
import { ancestors, dirname, isWithin, within } from "../../core/paths.ts";
import { isRegenerable } from "../../core/regenerable.ts";
import { LOG_FOLDER } from "../../core/rule/config.ts";
import { DiskFacts } from "../../facts/disk.ts";
import { firstInFolder } from "../../facts/folder-contents.ts";
import { OutputFolders } from "../../facts/output-folders.ts";
import type { Project } from "../../project/project.ts";
import type { Version } from "./records.ts";
import { betweenCommits, statusOf } from "./status.ts";

/** Each listed file costs one `lstat` on each side of every call. */
const MOST_FILES = 5_000;
const MOST_IN_FOLDER = 2_000;

/** Whether a path is one of these or lies below one. `folder/*` stands for the files directly in a folder. */
export function isAmong(paths: ReadonlySet<string>, path: string): boolean {
  return paths.size > 0 && (paths.has(`${dirname(path)}/*`) || [...ancestors(path)].some((each) => paths.has(each)));
}

function isLoop(link: string): boolean {
  try {
    statSync(link);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ELOOP";
  }
}

/** The files whose content git doesn't hold, without those that tools can make again. */
export class UnsavedListing {
  readonly disk = new DiskFacts();
  /** Path → its version in the commit, if it has one. */
  readonly files = new Map<string, Version | undefined>();
  /** Each checkout's commit. */
  readonly heads = new Map<string, string | undefined>();
  /** Paths that weren't looked at. */
  readonly skipped = new Set<string>();
  /** Those of the skipped paths that hold too many files. */
  readonly crowded: string[] = [];
  private readonly project: Project;
  private readonly output: OutputFolders;
  private room = MOST_FILES;

  constructor(project: Project) {
    this.project = project;
    this.output = new OutputFolders(this.disk, project.root);
    // The hook writes its log there during the call.
    this.skipped.add(`${project.root}/${LOG_FOLDER}`).add(this.disk.real(project.runtime.stateFolder));
  }

  async addCheckout(root: string): Promise<void> {
    const { head, entries } = await statusOf(root, this.project.world);
    this.heads.set(root, head);
    for (const { path, id } of (await this.project.world.status(root)).hidden) {
      const mode = this.disk.stat(`${root}/${path}`)?.mode;
      if (mode) this.files.set(`${root}/${path}`, { id, mode, source: "git" });
    }
    const groups = new Map<string, string[]>();
    const folders: string[] = [];
    for (const { path, kind, folder, committed } of entries) {
      if (kind === "tracked" && !folder) this.files.set(path, committed);
      else if (kind === "ignored" ? within(root, path)?.split("/").some(isRegenerable) : this.output.has(path))
        this.skipped.add(path);
      else if (folder) folders.push(path);
      else cached(groups, `${dirname(path)}/*`, () => []).push(path);
    }
    this.addFolders(folders, groups);
    // Git doesn't list the files of a folder as deleted once a link that leads in a circle has replaced it.
    const loops = [...this.files.keys()].filter((path) => this.disk.stat(path)?.isSymbolicLink() && isLoop(path));
    if (head && loops.length > 0)
      for (const [path, [, version]] of await betweenCommits(root, this.project.world.home, undefined, head))
        if (loops.some((loop) => isWithin(loop, path))) this.files.set(path, version);
  }

  /** The smallest groups come first, so that one huge folder doesn't crowd out the notes beside it. */
  addFolders(folders: string[], groups = new Map<string, string[]>()): void {
    let budget = 4 * MOST_FILES;
    for (const folder of folders) {
      if (isAmong(this.skipped, folder)) continue;
      const found = budget > 0 ? this.walk(folder) : undefined;
      budget -= found?.length ?? MOST_IN_FOLDER / 4;
      if (found) groups.set(folder, found);
      else this.crowd(folder);
    }
    for (const [group, paths] of [...groups].sort(([, one], [, other]) => one.length - other.length)) {
      if (paths.length > Math.min(this.room, MOST_IN_FOLDER)) this.crowd(group);
      else for (const path of paths) this.addFile(path);
    }
  }

  private addFile(path: string): void {
    if (this.files.has(path) || isAmong(this.skipped, path)) return;
    this.files.set(path, undefined);
    this.room--;
  }

  private crowd(path: string): void {
    this.skipped.add(path);
    this.crowded.push(path);
  }

  /** Undefined if the folder holds too many entries. */
  private walk(top: string): string[] | undefined {
    const files: string[] = [];
    const folders = [top];
    for (const folder of folders) {
      const entries = firstInFolder(folder, MOST_IN_FOLDER + 1);
      // Another checkout is looked at when a command runs in it.
      if (entries.some(({ name }) => name === ".git" || name === "pyvenv.cfg" || name === "CACHEDIR.TAG")) {
        this.skipped.add(folder);
        continue;
      }
      for (const entry of entries) {
        const path = `${folder}/${entry.name}`;
        if (this.skipped.has(path) || this.output.has(path)) this.skipped.add(path);
        else (entry.isDirectory() ? folders : files).push(path);
      }
      if (files.length + folders.length > MOST_IN_FOLDER) return undefined;
    }
    return files;
  }
}
