import { cached } from "../../core/memo.ts";
import { basename, dirname, resolvePath } from "../../core/paths.ts";
import type { DiskFacts } from "../disk.ts";

export interface Checkout {
  root: string;
  gitDir: string;
  /** Git's common directory: the same for all of a repository's worktrees. */
  repository: string;
  /** For a linked worktree, the root of the checkout that it was made from. */
  main?: string;
}

/** Finds checkouts by reading git's own files, which takes microseconds where running git takes milliseconds. */
export class Checkouts {
  private readonly known = new Map<string, Checkout | undefined>();
  private readonly disk: DiskFacts;

  constructor(disk: DiskFacts) {
    this.disk = disk;
  }

  /** The innermost checkout that holds the path. */
  of(path: string): Checkout | undefined {
    if (path.length > 4096) return this.of(dirname(path.slice(0, 4096)));
    return cached(this.known, path, () => this.at(path) ?? this.above(path));
  }

  above(path: string): Checkout | undefined {
    return dirname(path) === path ? undefined : this.of(dirname(path));
  }

  private at(root: string): Checkout | undefined {
    const { disk } = this;
    const marker = resolvePath(root, ".git");
    const kind = disk.kind(root) === "folder" ? disk.kind(marker) : undefined;
    if (!kind) return undefined;
    const pointer = kind === "file" ? /^gitdir: (.*)/.exec(disk.text(marker) ?? "")?.[1]?.trim() : undefined;
    const gitDir = disk.real(pointer ? resolvePath(root, pointer) : marker);
    const common = pointer && disk.text(`${gitDir}/commondir`)?.trim();
    const repository = common ? disk.real(resolvePath(gitDir, common)) : gitDir;
    return {
      root,
      gitDir,
      repository,
      main: common && basename(repository) === ".git" ? dirname(repository) : undefined,
    };
  }
}
