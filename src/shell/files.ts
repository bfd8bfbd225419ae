import { type FileEffect, type Loss, type RunEffect, type TextChange, UNREAD } from "../core/effect.ts";
import { isSelected } from "../core/match/file-match.ts";
import type { TextSearch } from "../core/match/text-search.ts";
import { basename, dirname, isWithin, join } from "../core/paths.ts";
import { ANY_FILE, isKnown, type WordTarget, withoutForgedHoles } from "./expansion/holes.ts";
import { LIMITS } from "./limits.ts";
import type { Line } from "./line.ts";
import type { Scope } from "./scope.ts";

const STREAM = /^\/dev\/(null|zero|tty|std(in|out|err)|u?random|fd\/\d+|(tcp|udp)\/.*)$/;

/** The descriptor that a path such as `/dev/stderr` stands for. */
export function descriptorOf(path: string): number | undefined {
  const [, name, number] = /^\/dev\/(?:std(in|out|err)|fd\/(\d\d?))$/.exec(path) ?? [];
  return name ? ["in", "out", "err"].indexOf(name) : number ? Number(number) : undefined;
}

/** What an effect destroys counts against the command that causes it too. */
export function addLosses(run: RunEffect, losses: Loss[] = []): void {
  run.losses ??= [];
  for (const loss of losses) run.losses.push(loss);
}

/** The part of the shell's state that decides what a path means. */
export type PathContext = Pick<Scope, "cwd" | "remote" | "stdin" | "channels" | "settings">;

interface Writing {
  /** The new content, holes included. */
  text?: string;
  append?: boolean;
  emptiesFirst?: boolean;
  keepsExisting?: boolean;
  restores?: boolean;
  /** The old content stays, apart from these changes, if they are known. */
  inPlace?: TextChange | true;
}

interface Transfer {
  move?: boolean;
  into?: boolean;
  /** An existing destination may stay as it is. */
  mayKeep?: boolean;
  keepsExisting?: boolean;
  /** The files that are left out of a source. */
  skipsOf?: (word: string) => FileEffect["skips"];
}

/** Records what one command does to files, and keeps the line's picture of the disk in step. */
export class Files {
  private readonly line: Line;
  private readonly scope: PathContext;
  private readonly source: string;
  private readonly via: RunEffect | undefined;

  constructor(line: Line, scope: PathContext, source: string, via?: RunEffect) {
    this.line = line;
    this.scope = scope;
    this.source = source;
    this.via = via;
  }

  path(word: string): string | undefined {
    return this.scope.remote ? undefined : this.line.path(word, this.scope.cwd);
  }

  kind(word: string): "file" | "folder" | undefined {
    const path = this.path(word);
    return path === undefined ? undefined : this.line.disk.kind(path);
  }

  /** The file's content as it is at this point of the line, read on demand. Of a larger file, just its first lines. */
  reader(word: string, most: number = LIMITS.length): () => string | undefined {
    const { stdin, channels } = this.scope;
    const descriptor = word === "-" ? 0 : descriptorOf(word);
    if (descriptor !== undefined) {
      const input = descriptor === 0 ? stdin : channels.get(descriptor)?.input;
      return input ? this.line.inputs.rest(input) : () => undefined;
    }
    const path = this.path(word);
    if (path === undefined) return () => undefined;
    if (path === "/dev/null") return () => "";
    const { disk, facts, holes } = this.line;
    const read = disk.reader(path, most);
    if (disk.entry(path)) return read;
    return () => {
      const text = read();
      const start = text === undefined ? facts.start?.(path) : undefined;
      if (start === undefined || start.includes("\0")) return text;
      return withoutForgedHoles(start.slice(0, start.lastIndexOf("\n") + 1)) + holes.make(UNREAD);
    };
  }

  read(word: string): void {
    if (word === "-") return;
    for (const { path, found, only, listedBy, entersGit, skips, isGlob } of this.targets(word)) {
      const eachFile = (entersGit || isGlob) && only && { eachFile: true, skips };
      this.add({ kind: "read", path, tree: found, only, search: listedBy, ...eachFile });
    }
  }

  /** Reads a file, or all that a folder holds, into an archive or for another machine. */
  send(word: string, skips?: FileEffect["skips"]): void {
    if (word === "-") return;
    for (const { path, found, only, listedBy, entersGit, isGlob } of this.targets(word)) {
      if (!found && skips?.(path)) continue;
      // A list from a program such as `git ls-files` isn't the whole folder.
      const copy = !found || entersGit || isGlob ? {} : undefined;
      this.add({ kind: "read", path, tree: true, only, search: listedBy, skips, copy });
      // A folder that the line has just copied here isn't on the disk yet.
      for (const earlier of this.line.folderCopies) {
        const to = earlier.copy?.to;
        if (to === undefined || !isWithin(path, to)) continue;
        const isSkipped = (file: string) =>
          Boolean(earlier.skips?.(file) || skips?.(to + file.slice(earlier.path.length)));
        this.add({ ...earlier, skips: isSkipped, copy });
      }
    }
  }

  search(word: string, search: TextSearch, recursive: boolean): void {
    if (word === "-") return;
    for (const { path, found, only, skips, listedBy } of this.targets(word)) {
      const tree = found || recursive;
      // What the line has just written isn't on the disk yet, so it can't be shown to have no hit.
      const isWritten = this.line.disk.entry(path)?.kind === "file";
      const own = isWritten
        ? { namesOnly: search.namesOnly }
        : listedBy
          ? { ...search, globs: listedBy.globs, skips: listedBy.skips }
          : search;
      this.add({ kind: "read", path, tree, only, skips: listedBy ? undefined : skips, search: own });
    }
  }

  write(word: string, { text, append, inPlace, emptiesFirst, keepsExisting, restores }: Writing = {}): void {
    const { disk, holes, pipes } = this.line;
    (pipes.get(word) ?? this.scope.channels.get(descriptorOf(word) ?? 0)?.send)?.(() => text ?? holes.make(""));
    for (const { path, entersGit, only, skips } of holes.targets(word) ?? []) {
      // Listings leave out git's own files, so the index stands for them all.
      const index = `${path}/.git/index`;
      if (entersGit && !only && !skips?.(index) && disk.kind(index)) this.add({ kind: "edit", path: index });
    }
    for (const target of this.withLinked(this.changedTargets(word), true)) {
      const { path, found, only } = target;
      const exists = disk.kind(path) !== undefined;
      const change = typeof inPlace === "object" ? inPlace : this.changeTo(text, append);
      const losses = exists && !append && !inPlace ? [this.loss(target)] : undefined;
      const kind = exists || found || inPlace ? "edit" : "create";
      const overwriting = losses && { emptiesFirst, keepsExisting, unsavedStates: this.unsavedStates(path) };
      this.add({ kind, path, tree: found, only, change, losses, ...overwriting, ...(restores && { restores }) });
      if (found) disk.rewritten.push(target);
      else if (inPlace) disk.edit(path, change?.kind === "replacements" ? change.replacements : []);
      if (found || inPlace || disk.entry(path)?.link) continue;
      const earlier = append && exists ? (disk.entry(path) ?? { from: path, text: "" }) : { text: "" };
      const added = text ?? (append ? holes.make("") : undefined);
      disk.set(path, {
        ...earlier,
        ...(exists && !append && this.scope.settings.has("noclobber") && { unsure: true }),
        kind: "file",
        text: added === undefined ? undefined : (earlier.text ?? "") + added,
      });
    }
  }

  /** Creates very many files in a folder, as one effect. `unlisted`: there are more, whose names aren't known. */
  createAll(folder: string, words: string[], unlisted: boolean): void {
    const path = this.path(folder);
    const files = words.flatMap((word) => this.path(word) ?? []);
    if (path !== undefined) this.add({ kind: "create", path, tree: true, created: { files, unlisted } });
  }

  /** The content stays, but something else about the file changes, such as who may read it. */
  affect(word: string, tree = false): void {
    for (const { path, found, only } of this.targets(word))
      this.add({ kind: "edit", path, tree: tree || found, only, incidental: true });
  }

  /** Creates the file or folder if it is missing. */
  make(word: string, kind: "file" | "folder"): void {
    for (const { path } of this.withLinked(this.targets(word), true)) {
      const entry = this.line.disk.entry(path);
      if (this.line.disk.kind(path) !== undefined && !(entry?.unsure && !this.line.facts.kind(path))) continue;
      this.add({ kind: "create", path, tree: kind === "folder" });
      this.line.disk.set(path, { kind, text: "" });
      if (kind === "folder") this.line.disk.addParents(path);
    }
  }

  remove(word: string, { recursive = false, recoverable = false } = {}): void {
    const { disk, facts } = this.line;
    const targets = this.changedTargets(word, recursive ? "recursive-delete" : "path");
    for (const target of this.withLinked(targets, false)) {
      const { path, found, only, partial } = target;
      const inTemp = [facts.temp, "/tmp"].some((temp) => isWithin(temp, path)) && facts.checkout(path) === undefined;
      if (partial && recursive && !inTemp) this.line.giveUp("recursive-delete", this.source);
      const tree = found || (recursive && disk.kind(path) !== "file");
      const losses = recoverable || partial ? undefined : [this.loss(target, tree)];
      this.add({ kind: "delete", path, tree, only, losses });
      if (!found) disk.set(path, { kind: undefined });
    }
  }

  /** Copies or moves each source to the destination, or into it when that is a folder. */
  transfer(sources: string[], destination: string, how: Transfer): void {
    const { disk } = this.line;
    const into = how.into ?? (sources.length > 1 || destination.endsWith("/") || this.kind(destination) === "folder");
    for (const word of sources) {
      const from = this.path(word);
      const tree = from !== undefined && disk.kind(from) !== "file";
      const entry = from === undefined ? undefined : disk.entry(from);
      const named = isKnown(basename(word)) ? basename(word) : this.line.holes.make("*");
      const skips = how.skipsOf?.(word);
      if (from !== undefined && !tree && skips?.(from)) continue;
      const sourceTargets = this.targets(word);
      const targets = this.targets(into ? join(destination, named) : destination);
      const copy = tree && !how.move && { copy: { to: targets[0]?.path }, skips };
      for (const { path, found, only } of sourceTargets)
        this.add({ kind: how.move ? "delete" : "read", path, tree: tree || found, only, moved: how.move, ...copy });
      for (const target of this.withLinked(targets, !how.move)) {
        const exists = disk.kind(target.path);
        const stored = entry ? entry.from : from;
        const change = this.changeTo(entry?.text ? disk.reader(from ?? "")() : undefined);
        const losses = exists === "file" ? [this.loss(target)] : undefined;
        const isFolder = from !== undefined && disk.kind(from) === "folder";
        this.add({
          kind: exists ? "edit" : "create",
          path: target.path,
          tree: isFolder,
          from: stored,
          moved: how.move,
          change,
          losses,
          ...(exists && { keepsExisting: how.keepsExisting, unsavedStates: this.unsavedStates(target.path) }),
        });
        disk.set(target.path, {
          ...entry,
          kind: isFolder ? "folder" : "file",
          link: how.move ? entry?.link : undefined,
          from: stored,
          moved: how.move,
          unsure: entry?.unsure || (how.mayKeep && exists !== undefined),
        });
        if (isFolder)
          for (const [path, inner] of disk.below(from)) disk.set(target.path + path.slice(from.length), inner);
      }
      if (how.move && from !== undefined) disk.set(from, { kind: undefined });
    }
  }

  /** Makes `word` a link to the path `to`, if that is known. */
  link(word: string, to: string | undefined, keepsExisting: boolean): void {
    const { disk } = this.line;
    const path = this.path(word);
    if (path !== undefined && disk.entry(path)?.link) disk.set(path, { kind: "file" });
    this.write(word, { keepsExisting });
    if (path !== undefined && to !== undefined)
      disk.set(path, { kind: disk.kind(to) ?? "file", link: disk.behindLinks(to) });
  }

  /** A path that leads through a link that the line made is touched under both names. */
  private withLinked(targets: WordTarget[], followsLast: boolean): WordTarget[] {
    const { disk } = this.line;
    const all: WordTarget[] = [];
    for (const target of targets) {
      const path = disk.behindLinks(target.path);
      all.push(target);
      if (path !== target.path && (followsLast || !disk.entry(target.path)?.link)) all.push({ ...target, path });
    }
    return all;
  }

  private changeTo(text: string | undefined, append = false): TextChange | undefined {
    if (text === undefined) return undefined;
    // With a part unknown, we can tell what is added, but not what is taken away.
    return { kind: append || !isKnown(text) ? "append" : "replace", text: this.line.holes.strip(text) };
  }

  private unsavedStates(path: string): FileEffect["unsavedStates"] {
    const { disk } = this.line;
    const saved = disk.saved.size > 0 ? disk.saved.get(disk.checkout(path)) : undefined;
    return saved && (saved === "all" ? ["ignored"] : ["untracked", "ignored"]);
  }

  /** A file that the line moved to a path is lost if that path is deleted. */
  private loss({ path, found, only }: WordTarget, tree = found): Loss {
    const entry = this.line.disk.entry(path);
    return { kind: "path", path: (entry?.moved && entry.from) || path, tree, only };
  }

  private targets(word: string, ifUnknown: "path" | "recursive-delete" = "path"): WordTarget[] {
    if (this.scope.remote) return [];
    const targets = this.line.targets(word, this.scope.cwd);
    if (!targets) this.line.giveUp(ifUnknown, this.source);
    // After a link, `..` leads to the parent of its target.
    const before = word.includes("/..") ? this.path(word.slice(0, word.indexOf("/.."))) : undefined;
    if (before && this.line.disk.behindLinks(before) !== before) this.line.giveUp("path", this.source);
    return targets?.filter(({ path }) => !STREAM.test(path)) ?? [];
  }

  /** Listing what a search would find takes time, so it is done only for files that are changed. */
  private changedTargets(word: string, ifUnknown?: "path" | "recursive-delete"): WordTarget[] {
    const targets = this.targets(word, ifUnknown);
    return targets.some(({ skips }) => skips) ? targets.flatMap((target) => this.listed(target) ?? target) : targets;
  }

  private listed({ path: top, only, skips }: WordTarget): WordTarget[] | undefined {
    const entries = skips && this.line.facts.contents(top);
    if (!entries?.length || entries.length > LIMITS.searched) return undefined;
    const targets = entries.flatMap(({ path, closed }): WordTarget[] => {
      const selected = isSelected(only, dirname(top), path);
      if (closed)
        return skips?.(`${path}/${ANY_FILE}`) ? [] : [{ path, found: true, only: selected ? undefined : only }];
      return selected && !skips?.(path) ? [{ path }] : [];
    });
    return targets.length > LIMITS.words ? undefined : targets;
  }

  private add(effect: FileEffect): void {
    effect.via = this.via;
    this.line.add(effect);
    if (this.via) addLosses(this.via, effect.losses);
  }
}
