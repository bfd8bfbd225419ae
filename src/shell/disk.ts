import type { Facts } from "../core/facts.ts";
import { ancestors, basename, dirname, isWithin } from "../core/paths.ts";
import { withoutForgedHoles } from "./holes.ts";

type Kind = "file" | "folder" | undefined;

interface Entry {
  kind: Kind;
  /** The content or, with `from`, what was appended to it. */
  text?: string;
  /** The content was copied or moved from here, or was here before. */
  from?: string;
  moved?: boolean;
}

/** The disk as it will be once the earlier commands of the line have run. */
export class Disk {
  private readonly changed = new Map<string, Entry>();
  private readonly facts: Facts;
  private readonly repositories: string[] = [];
  private readonly worktrees: string[] = [];
  /** Checkout → the branch that the line switched it to, or undefined for an unknown one. */
  readonly branches = new Map<string, string | undefined>();
  /** Checkouts whose changes the line has stashed or committed. */
  readonly saved = new Map<string, "tracked" | "all">();
  /** Checkouts in which the line has staged everything. */
  readonly staged = new Set<string>();
  readonly aliases = new Map<string, string>();

  constructor(facts: Facts) {
    this.facts = facts;
  }

  entry(path: string): Entry | undefined {
    if (this.changed.size === 0) return undefined;
    for (const folder of ancestors(path)) {
      const entry = this.changed.get(folder);
      if (entry && (folder === path || entry.kind === undefined)) return entry;
      if (entry?.from === undefined) continue;
      const from = entry.from + path.slice(folder.length);
      const kind = this.facts.kind(from);
      if (kind) return { kind, from, moved: entry.moved };
    }
    return undefined;
  }

  kind(path: string): Kind {
    const entry = this.entry(path);
    return entry ? entry.kind : this.facts.kind(path);
  }

  /** The file's content as it is now, read only on demand. */
  reader(path: string, most?: number): () => string | undefined {
    const entry = this.entry(path);
    const stored = entry ? entry.from : path;
    if (stored === undefined) return () => entry?.text;
    return () => {
      const text = this.facts.text(stored, most);
      return text === undefined ? entry?.text : withoutForgedHoles(text) + (entry?.text ?? "");
    };
  }

  names(folder: string): string[] {
    const names = new Set(this.facts.names(folder));
    for (const [path, { kind }] of this.changed) {
      if (dirname(path) === folder) names[kind ? "add" : "delete"](basename(path));
    }
    return [...names].sort();
  }

  set(path: string, entry: Entry): void {
    this.changed.set(path, entry);
  }

  addParents(path: string): void {
    for (const folder of ancestors(dirname(path))) {
      if (this.kind(folder) !== undefined || this.facts.checkout(folder) === folder) return;
      this.set(folder, { kind: "folder" });
    }
  }

  addWorktree(path: string, branch: string | undefined): void {
    this.worktrees.push(path);
    this.branches.set(path, branch);
    this.saved.set(path, "all");
    this.set(path, { kind: "folder" });
  }

  addRepository(path: string): void {
    if (this.kind(`${path}/.git`) !== undefined) return;
    this.repositories.push(path);
    this.set(path, { kind: "folder" });
  }

  /** The new repository that holds the path, if the line makes one. */
  newRepository(path: string): string | undefined {
    return this.repositories.findLast((root) => isWithin(root, path));
  }

  checkout(path: string): string {
    const worktree = this.worktrees.findLast((root) => isWithin(root, path));
    return this.newRepository(path) ?? worktree ?? this.facts.checkout(path) ?? path;
  }
}
