import { type Effect, type FileEffect, hasOption, isFileEffect, operandsOf, type RunEffect } from "./effect.ts";
import { earlier, isGit, pathspecs } from "./evidence/changes.ts";
import type { Facts } from "./facts.ts";
import type { MatchContext } from "./match/context.ts";
import { isSelected } from "./match/file-match.ts";
import { ignorePatterns, matchesGlobs } from "./match/glob.ts";
import { versionsIn } from "./match/text-match.ts";
import { hasWildcard } from "./match/wildcard.ts";
import { memo } from "./memo.ts";
import { ancestors, basename, dirname, isWithin, resolvePath } from "./paths.ts";
import { isRegenerable } from "./regenerable.ts";
import type { FileStatus } from "./repository.ts";

/** A larger file is read only if it holds text. */
const SMALL_FILE = 2_000_000;

/** A file whose content git is about to take in. */
export interface StagedFile {
  path: string;
  /** The last commit doesn't hold it. For a file that the same command line changes, this may be a guess. */
  isNew: boolean;
  /** What git will hold, read on demand. Undefined if that can't be worked out, or the file is very large. */
  text(): string | undefined;
}

/** A folder's files, other than dependencies and build output, as if git knew none of them. */
function untrackedIn(root: string, facts: Facts): FileStatus[] {
  const query = { key: "untracked", enters: (folder: string) => !isRegenerable(basename(folder)), picks: () => true };
  return facts.findFiles(root, query).paths.map((path) => ({ path, isNew: true, staged: false, working: "untracked" }));
}

function namedBy(add: RunEffect): (path: string) => boolean {
  const namesAll = hasOption(add, "--all", "--update", "--pathspec-from-file");
  return pathspecs(add) ?? (() => namesAll);
}

function addsUpTo(run: RunEffect, context: MatchContext): RunEffect[] {
  return [...earlier(run, context), run].filter((each) => isGit(each, "add"));
}

/** The files and folders in which a `git add` may find untracked files. */
function placesOf(add: RunEffect, root: string): string[] {
  const typed = operandsOf(add);
  if (hasOption(add, "--update")) return [];
  if (add.cwd === undefined || typed.length === 0 || typed.some((word) => hasWildcard(word) || /^:|\$/.test(word)))
    return [root];
  return typed.map((word) => resolvePath(add.cwd ?? root, word)).filter((path) => isWithin(root, path));
}

/** An untracked file matters only if a `git add` of the line names it, and there may be very many that none does. */
function mayBeAdded(run: RunEffect, context: MatchContext): (path: string) => boolean {
  const adds = addsUpTo(run, context).map(namedBy);
  return (path) => adds.some((isNamed) => isNamed(path));
}

/** A checkout's index and working files, as the commands of one line change them. */
class Staging {
  /** The files that differ from the last commit in the index, and from the index in the working tree. */
  private readonly index = new Map<string, StagedFile>();
  private readonly working = new Map<string, StagedFile>();
  private readonly untracked = new Set<string>();
  private readonly written = new Set<string>();
  /** Folder → the ignore patterns there that git doesn't know of yet. */
  private readonly ignores = new Map<string, string[]>();
  private readonly root: string;
  private readonly facts: Facts;
  private readonly repository: Facts["repository"];
  /** Deleted files and whole folders are listed too, though they have no text. */
  private readonly listsAll: boolean;

  constructor(root: string, status: FileStatus[], facts: Facts, repository: Facts["repository"], listsAll = false) {
    this.listsAll = listsAll;
    this.root = root;
    this.facts = facts;
    this.repository = repository;
    for (const { path, isNew, staged, working } of status) {
      const file = this.onDisk(path, isNew);
      if (staged) this.index.set(path, working ? { ...file, text: () => repository?.text(root, path, "index") } : file);
      if (working && working !== "deleted") this.working.set(path, file);
      if (working === "untracked") this.untracked.add(path);
      if (!repository && basename(path) === ".gitignore") this.noteIgnores(file);
    }
  }

  /** Takes in an earlier effect of the line. */
  apply(effect: Effect): void {
    if (isFileEffect(effect)) {
      if (effect.kind !== "read" && !effect.incidental && isWithin(this.root, effect.path)) this.write(effect);
    } else if (effect.kind === "run" && effect.cwd !== undefined && isWithin(this.root, effect.cwd)) this.run(effect);
  }

  addedBy(add: RunEffect): StagedFile[] {
    const isNamed = namedBy(add);
    if (hasOption(add, "--dry-run")) return [];
    if (hasOption(add, "--update")) return this.modified().filter(({ path }) => isNamed(path));
    const forced = hasOption(add, "--force");
    const typed = add.forms[0]?.operands.map(({ text }) => text) ?? [];
    const ignored = (forced && this.repository?.ignoredIn(add.cwd ?? this.root, typed)) || [];
    const unlisted = [...ignored, ...this.missing(typed, add.cwd ?? this.root)].filter(
      (path) => !this.written.has(path),
    );
    const files = [...this.working.values(), ...unlisted.map((path) => this.onDisk(path, true))].filter(({ path }) =>
      isNamed(path),
    );
    return forced ? files : this.withoutIgnored(files);
  }

  committedBy(commit: RunEffect): StagedFile[] {
    if (hasOption(commit, "--dry-run")) return [];
    const isNamed = pathspecs(commit);
    const staged = [...this.index.values()].filter(
      ({ path }) => !isNamed || isNamed(path) || hasOption(commit, "--include"),
    );
    const modified = this.modified().filter(({ path }) => isNamed?.(path) ?? hasOption(commit, "--all"));
    return [...new Map([...staged, ...modified].map((file) => [file.path, file])).values()];
  }

  private onDisk(path: string, isNew: boolean): StagedFile {
    const { facts } = this;
    const large = () => (facts.start?.(path)?.includes("\0") === false ? facts.text(path) : undefined);
    return { path, isNew, text: () => facts.text(path, SMALL_FILE) ?? large() };
  }

  private modified(): StagedFile[] {
    return [...this.working.values()].filter(({ path }) => !this.untracked.has(path));
  }

  private isTracked(path: string): boolean {
    return this.repository?.tracked(this.root, this.root)?.has(path) ?? false;
  }

  /** A named file that doesn't exist yet may be made by an earlier command whose effects aren't known. */
  private missing(typed: string[], cwd: string): string[] {
    return typed
      .filter((word) => !hasWildcard(word) && !/^[:$]/.test(word))
      .map((word) => resolvePath(cwd, word))
      .filter((path) => path !== this.root && !this.facts.kind(path) && !this.isTracked(path));
  }

  private withoutIgnored(files: StagedFile[]): StagedFile[] {
    // Git's status has already left out the ignored files that exist.
    const unseen = files.map(({ path }) => path).filter((path) => this.written.has(path) && this.untracked.has(path));
    const ignored = unseen.length > 0 ? this.repository?.ignored(this.root, unseen) : undefined;
    const isIgnored = (path: string) =>
      ignored?.has(path) || [...this.ignores].some(([root, globs]) => matchesGlobs(globs, path, { root, home: "/" }));
    return files.filter(({ path }) => !this.untracked.has(path) || !isIgnored(path));
  }

  private noteIgnores({ path, text }: StagedFile): void {
    this.ignores.set(path.endsWith("/.gitignore") ? dirname(path) : this.root, ignorePatterns(text() ?? ""));
  }

  /** What the file's patterns hid from git's status is untracked, unless a pattern that comes later covers it. */
  private dropIgnores(file: string): void {
    const root = dirname(file);
    const patterns = ignorePatterns(this.facts.text(file) ?? "");
    this.ignores.delete(root);
    if (patterns.length === 0) return;
    for (const { path } of untrackedIn(root, this.facts)) {
      if (!matchesGlobs(patterns, path, { root, home: "/" }) || this.written.has(path) || this.isTracked(path))
        continue;
      this.working.set(path, this.onDisk(path, true));
      this.untracked.add(path);
    }
  }

  private write(effect: FileEffect): void {
    const { path, kind, change, via } = effect;
    const stages = via !== undefined && (isGit(via, "rm") || isGit(via, "mv"));
    this.written.add(path);
    const dropsPatterns = kind === "delete" || (change !== undefined && change.kind !== "append") || effect.from;
    if (basename(path) === ".gitignore" && dropsPatterns) this.dropIgnores(path);
    if (kind === "delete") {
      for (const files of stages ? [this.working, this.index] : [this.working])
        for (const each of files.keys()) if (isWithin(path, each) && !effect.only) files.delete(each);
      const deleted = this.listsAll ? (this.repository?.tracked(this.root, path) ?? [path]) : [];
      for (const each of deleted)
        if (isSelected(effect.only, path, each))
          (stages ? this.index : this.working).set(each, this.onDisk(each, false));
      return;
    }
    if (effect.tree && !this.listsAll) return;
    const known = this.working.get(path) ?? this.index.get(path);
    if (!known && (this.repository ? !this.isTracked(path) : kind === "create")) this.untracked.add(path);
    const old = known ?? this.onDisk(path, this.untracked.has(path));
    const text = () => {
      if (change?.kind === "append") return (old.text() ?? "") + change.text;
      if (change || effect.from) return versionsIn(this.facts)(effect).after;
      // An edit in place whose result isn't known keeps most of the old text.
      return effect.losses ? undefined : old.text();
    };
    const file = { ...old, text };
    (stages ? this.index : this.working).set(path, file);
    if (/\/(\.gitignore|\.git\/info\/exclude)$/.test(path)) this.noteIgnores(file);
  }

  private run(run: RunEffect): void {
    if (isGit(run, "add")) for (const file of this.addedBy(run)) this.move(file, this.working, this.index);
    else if (isGit(run, "commit"))
      for (const { path } of this.committedBy(run)) for (const files of [this.index, this.working]) files.delete(path);
    else if (isGit(run, "reset") && !hasOption(run, "--soft")) this.unstage(run, true);
    else if (isGit(run, "restore") && hasOption(run, "--staged")) this.unstage(run, false);
    else if (isGit(run, "rm") && hasOption(run, "--cached")) this.unstage(run, false);
  }

  private unstage(run: RunEffect, takesCommit: boolean): void {
    const operands = run.forms[0]?.operands ?? [];
    const namesCommit = takesCommit && operands.length === 1 && /^(HEAD|@)/.test(operands[0]?.text ?? "");
    const isNamed = (!namesCommit && pathspecs(run)) || (() => true);
    const untracks = isGit(run, "rm");
    for (const file of [...this.index.values(), ...(untracks ? this.modified() : [])]) {
      if (!isNamed(file.path)) continue;
      this.move(this.working.get(file.path) ?? file, this.index, this.working);
      if (!file.isNew && !untracks) continue;
      // Now that it is untracked, the ignore patterns apply to it again.
      this.untracked.add(file.path);
      this.written.add(file.path);
    }
  }

  private move(file: StagedFile, from: Map<string, StagedFile>, to: Map<string, StagedFile>): void {
    from.delete(file.path);
    to.set(file.path, file);
    this.untracked.delete(file.path);
  }
}

/** The root of the checkout in which a git command runs, which the same line may create. */
function rootOf(run: RunEffect, cwd: string, context: MatchContext): string | undefined {
  if (run.elsewhere !== "repository") return context.facts.checkout(cwd);
  const starts = earlier(run, context).flatMap((effect) =>
    isGit(effect, "init") && effect.cwd ? resolvePath(effect.cwd, effect.forms[0]?.operands[0]?.text ?? ".") : [],
  );
  return [...ancestors(cwd)].find((folder) => starts.includes(folder));
}

const stagedIn = memo((context: MatchContext) =>
  memo((run: RunEffect): StagedFile[] | undefined => {
    const { facts } = context;
    const root = run.cwd === undefined || run.elsewhere === "machine" ? undefined : rootOf(run, run.cwd, context);
    if (root === undefined) return [];
    const repository = run.elsewhere ? undefined : facts.repository;
    const isAdded = mayBeAdded(run, context);
    const places = addsUpTo(run, context).flatMap((add) => placesOf(add, root));
    const status = repository
      ? repository.status(root, places)?.filter(({ path, working }) => working !== "untracked" || isAdded(path))
      : untrackedIn(root, facts);
    if (!status) return undefined;
    const staging = new Staging(root, status, facts, repository);
    for (const effect of earlier(run, context)) staging.apply(effect);
    return isGit(run, "add") ? staging.addedBy(run) : staging.committedBy(run);
  }),
);

/**
 * The files that a `git add` will stage or a `git commit` will change, once the earlier commands of its line have run.
 * Empty for any other effect, and undefined if git can't say.
 * @example stagedBy(commit, context)?.some((file) => file.text()?.includes("test.only"))
 */
export function stagedBy(effect: Effect, context: MatchContext): StagedFile[] | undefined {
  return isGit(effect, "add") || isGit(effect, "commit") ? stagedIn(context)(effect) : [];
}

/**
 * The paths that a commit will change, deleted ones and submodules included. It starts from the session's history, so
 * it also works in examples and backtests.
 */
export function pathsCommittedBy(commit: RunEffect, root: string, context: MatchContext): string[] | undefined {
  const { facts, history } = context;
  const isAdded = facts.repository ? mayBeAdded(commit, context) : () => true;
  const status = history
    .uncommitted(root)
    ?.filter(({ path, states }) => states[0] !== "untracked" || states.length > 1 || isAdded(path))
    .map(
      ({ path, states }): FileStatus => ({
        path,
        isNew: states.includes("untracked"),
        staged: states.includes("staged"),
        working: states.find((state) => state === "modified" || state === "untracked"),
      }),
    );
  if (!status) return undefined;
  const staging = new Staging(facts.checkout(root) ?? root, status, facts, facts.repository, true);
  for (const effect of earlier(commit, context)) staging.apply(effect);
  return staging.committedBy(commit).map(({ path }) => path);
}
