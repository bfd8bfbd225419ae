import type { Replacement } from "../core/action.ts";
import type { Facts } from "../core/facts.ts";
import { isSelected } from "../core/match/file-match.ts";
import { applied } from "../core/match/text-match.ts";
import { cached, memo } from "../core/memo.ts";
import { ancestors, basename, dirname, isWithin } from "../core/paths.ts";
import { type WordTarget, withoutForgedHoles } from "./expansion/holes.ts";
import { LIMITS } from "./limits.ts";
import type { LineState } from "./line-state.ts";

type Kind = "file" | "folder" | undefined;

interface Entry {
  kind: Kind;
  /** The content or, with `from`, what was appended to it. */
  text?: string;
  /** The content was copied or moved from here, or was here before. */
  from?: string;
  moved?: boolean;
  /** What is known of the edits that were made in place. */
  edits?: Replacement[];
  /** A folder in the place of one that was deleted, whose content is gone. */
  emptied?: boolean;
  /** It is a link to this path. */
  link?: string;
  /** The part of the line that did this may have been skipped. */
  unsure?: boolean;
}

/** Text that an edit puts in at a place that isn't known goes at the end. */
function edited(text: string, edit: Replacement): string {
  return edit.old && text.includes(edit.old) ? applied(text, [edit]).after : `${text}\n${edit.new}\n`;
}

const inOrder = memo((names: string[]) => names.toSorted());

/** The disk as it will be once the earlier commands of the line have run. */
export class Disk {
  private readonly changed = new Map<string, Entry>();
  /** Folder → the paths directly in it that the line has changed. */
  private readonly touched = new Map<string, Set<string>>();
  private readonly line: LineState;
  private readonly facts: Facts;
  private hasLinks = false;
  private readonly repositories: string[] = [];
  private readonly worktrees: string[] = [];
  /** Checkout → the branch that the line switched it to, or undefined for an unknown one. */
  readonly branches = new Map<string, string | undefined>();
  /** Checkouts whose changes the line has stashed or committed. */
  readonly saved = new Map<string, "tracked" | "all">();
  /** Checkouts in which the line has staged everything. */
  readonly staged = new Set<string>();
  /** The results of searches that the line has written to. */
  readonly rewritten: WordTarget[] = [];
  readonly aliases = new Map<string, string>();

  constructor(line: LineState) {
    this.line = line;
    this.facts = line.facts;
  }

  entry(path: string): Entry | undefined {
    if (this.changed.size === 0) return undefined;
    for (const folder of ancestors(path)) {
      const entry = this.changed.get(folder);
      if (entry && (folder === path || entry.kind === undefined)) return entry;
      if (!entry) continue;
      const from = entry.from && entry.from + path.slice(folder.length);
      const kind = from ? this.facts.kind(from) : undefined;
      if (kind) return { kind, from, moved: entry.moved, unsure: entry.unsure };
      if (entry.emptied && !entry.unsure) return { kind: undefined };
    }
    return undefined;
  }

  kind(path: string): Kind {
    const entry = this.entry(path);
    return entry ? entry.kind : this.facts.kind(path);
  }

  /** The file's content as it is now, read only on demand. After an edit in place, it ends in a hole. */
  reader(path: string, most?: number): () => string | undefined {
    const real = this.behindLinks(path);
    const isRewritten = this.rewritten.some(
      ({ path: top, only }) => isWithin(top, real) && isSelected(only, dirname(top), real),
    );
    const { edits = isRewritten ? [] : undefined, unsure } = this.entry(real) ?? {};
    const read = this.unedited(real, most);
    if (!edits && !unsure) return read;
    return () => {
      const text = read();
      if (unsure) this.line.giveUp("value", path);
      if (text === undefined || !edits) return text;
      return `${edits.reduce((before, edit) => edited(before, edit), text)}${this.line.holes.make("")}`;
    };
  }

  /** The content without the line's edits in place. */
  unedited(path: string, most?: number): () => string | undefined {
    const entry = this.entry(path);
    const stored = entry ? entry.from : path;
    if (stored === undefined) return () => entry?.text;
    return () => {
      const text = this.facts.text(stored, most);
      return text === undefined ? entry?.text : withoutForgedHoles(text) + (entry?.text ?? "");
    };
  }

  /** Where a path leads through the links that the line has made. */
  behindLinks(path: string): string {
    if (!this.hasLinks) return path;
    for (const name of ancestors(path)) {
      const link = this.changed.get(name)?.link;
      if (link !== undefined) return link + path.slice(name.length);
    }
    return path;
  }

  /** All that the folder may hold. */
  names(typed: string): string[] {
    const folder = this.behindLinks(typed);
    const entry = this.entry(folder);
    const isEmptied = entry && (!entry.kind || (entry.emptied && !entry.from)) && !entry.unsure;
    const stored = isEmptied ? [] : inOrder(this.facts.names(entry?.from ?? folder));
    const touched = this.touched.get(folder);
    if (!touched) return [...stored];
    const names = new Set(stored);
    for (const path of touched) {
      const change = this.changed.get(path);
      if (change?.kind || change?.unsure) names.add(basename(path));
      else if (change) names.delete(basename(path));
    }
    return [...names].sort();
  }

  set(path: string, entry: Entry): void {
    const old = this.changed.get(path);
    const wasDeleted = old !== undefined && old.kind === undefined && !old.unsure;
    if (wasDeleted && entry.kind === "folder") for (const [each] of this.below(path)) this.changed.delete(each);
    this.changed.set(path, wasDeleted && entry.kind === "folder" ? { ...entry, emptied: true } : entry);
    cached(this.touched, dirname(path), () => new Set()).add(path);
    this.hasLinks ||= entry.link !== undefined;
    this.line.ifSkipped(() => {
      // A file that the line created and then deleted is gone whether or not that branch ran.
      const isGone = !this.changed.get(path)?.kind && !old?.kind && !this.facts.kind(path);
      if (!isGone) this.changed.set(path, { ...entry, ...this.changed.get(path), unsure: true });
    });
  }

  /** What the line has changed inside a folder. */
  below(folder: string): [string, Entry][] {
    const entries = [...this.changed].filter(([path]) => path !== folder && isWithin(folder, path));
    this.line.steps += entries.length;
    return entries;
  }

  edit(path: string, edits: Replacement[]): void {
    const entry = this.entry(path) ?? { kind: this.facts.kind(path), from: path };
    if (entry.kind === "file")
      this.set(path, { ...entry, edits: [...(entry.edits ?? []), ...edits].slice(0, LIMITS.rounds) });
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
