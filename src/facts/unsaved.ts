import type { FileState, Loss } from "../core/effect.ts";
import type { Facts, FolderEntry } from "../core/facts.ts";
import { hasConflictMarkers } from "../core/lost-lines.ts";
import { isSelected } from "../core/match/file-match.ts";
import { hasWildcard, wildcard } from "../core/match/wildcard.ts";
import { memo } from "../core/memo.ts";
import { ancestors, dirname, isWithin, within } from "../core/paths.ts";
import { isRegenerable } from "../core/regenerable.ts";
import type { DiskFacts } from "./disk.ts";
import type { Checkouts } from "./git/checkouts.ts";
import type { GitChange, GitFacts } from "./git/git.ts";
import { isMergedByContent } from "./git/merged.ts";
import { unappliedFiles } from "./git/stash.ts";
import type { SessionFiles } from "./session-files.ts";

export interface Sources {
  disk: DiskFacts;
  checkouts: Checkouts;
  git: GitFacts;
  home: string;
  temp: string;
  /** The session's project, which is never scratch, wherever it lies. */
  project: { root: string; repository: string };
  folders: Required<Pick<Facts, "contents" | "firstContents">>;
  /** Tools can make this file or folder again. */
  isOutput(path: string): boolean;
  session(): SessionFiles | undefined;
}

const TEMP_FOLDERS = [
  "/tmp",
  "/var/tmp",
  "/private/tmp",
  "/private/var/tmp",
  "/var/folders",
  "/private/var/folders",
  "/dev/shm",
];
/** We write these again whenever they are needed. */
const OUR_GENERATED_FILES = /\/(output\/hooks|\.?constraints)\/(\.gitignore|metadata\.json|blocked\.log\.1)$/;
const ALL_STATES: FileState[] = ["staged", "modified", "untracked", "ignored"];
/** Enough names to show what is at stake. */
const ENOUGH = 3;

function take(found: Iterable<string>): string[] {
  const names: string[] = [];
  for (const name of found) if (names.push(name) === ENOUGH) break;
  return names;
}

function regenerableBelow(folder: string, path: string): boolean {
  return (within(folder, path) ?? "").split("/").some(isRegenerable);
}

const ignoredIn = memo(
  (changes: GitChange[]) => new Set(changes.filter(({ states }) => states[0] === "ignored").map(({ path }) => path)),
);

/** The ids of the committed and the staged content of each changed file. */
function storedIds(git: GitFacts, root: string): Map<string, { commit: string; index: string }> | undefined {
  return git.ask(root, ["status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=no"], (output) => {
    const records = output.matchAll(/(?<=^|\0)1 (?:\S+ ){5}(\w+) (\w+) ([^\0]+)/g);
    return new Map([...records].map(([, commit = "", index = "", path]) => [`${root}/${path}`, { commit, index }]));
  });
}

/** Works out what an effect would destroy that git doesn't hold, and that is worth keeping. */
export class Unsaved {
  private readonly from: Sources;

  constructor(sources: Sources) {
    this.from = sources;
  }

  of(loss: Loss): string[] | undefined {
    const { disk, checkouts, git } = this.from;
    if (loss.kind === "path") return this.atPath(disk.realParent(loss.path), loss.tree, loss.only);
    const checkout = loss.dir === undefined ? undefined : checkouts.of(disk.real(loss.dir));
    if (!checkout) return undefined;
    if (this.isTemporary(checkout.root)) return [];
    if (loss.kind === "stash") return unappliedFiles(git, checkout.root, loss.ref);
    if (loss.kind === "commits") {
      const commits = git.onlyOn(checkout.root, loss.branch);
      return commits?.length && isMergedByContent(git, checkout.root, loss.branch) ? [] : commits;
    }
    const changes = git.changes(checkout.root);
    const named = loss.paths?.map((path) => disk.realParent(path)) ?? [checkout.root];
    // Given a path inside an ignored folder, `git clean -X` removes that whole folder.
    const ignored = changes && loss.states.join() === "ignored" ? ignoredIn(changes) : undefined;
    const specs = ignored
      ? named.map((path) => [...ancestors(path)].findLast((each) => ignored.has(each)) ?? path)
      : named;
    // Git leaves a submodule's files alone, unless the command enters it. That is then a loss of its own.
    const own = changes?.filter((change) => !this.isSubmodule(change));
    return own && take(specs.flatMap((spec) => take(this.changed(checkout.root, own, spec, loss.states))));
  }

  private atPath(path: string, tree = false, only?: string[]): string[] | undefined {
    const { disk, checkouts, git, home, project } = this.from;
    // The machine's temp folder as a whole holds other programs' files.
    const isShared = TEMP_FOLDERS.includes(path) || [project.root, home].some((kept) => isWithin(path, kept));
    if (tree && !only && isShared) return [path];
    if (this.isTemporary(path)) return [];
    const stats = disk.stat(path);
    if (stats?.isSymbolicLink()) return [];
    const checkout = checkouts.of(path);
    if (!checkout) {
      const base = [project.root, home].find((folder) => isWithin(folder, path)) ?? "/";
      if (base === project.root ? this.isOutputBelow(base, path) : regenerableBelow(base, path)) return [];
      // A folder outside the project and outside git has no known copy, so it counts as unsaved even if it doesn't
      // exist yet.
      if (!stats) return tree && base !== project.root ? undefined : [];
      return stats.isDirectory() && !tree ? [] : take(this.worthKeeping(path, only));
    }
    if (!stats || (stats.isDirectory() && !tree)) return [];
    if (this.holdsHistory(checkout.gitDir, path, only)) return this.madeBySession(checkout.gitDir) ? [] : [path];
    const changes = git.changes(checkout.root);
    return changes && take(this.changed(checkout.root, changes, path, ALL_STATES, only));
  }

  private holdsHistory(gitDir: string, path: string, only?: string[]): boolean {
    if (!isWithin(gitDir, path)) return !only && isWithin(path, gitDir);
    const files = only
      ? this.from.folders.contents(path)?.filter((each) => isSelected(only, path, each.path))
      : [{ path }];
    return files?.some((file) => !file.path.endsWith(".lock")) ?? true;
  }

  /** The changes in these states under a path, which may be a pathspec with wildcards. */
  private *changed(
    root: string,
    changes: GitChange[],
    spec: string,
    states: FileState[],
    only?: string[],
  ): Generator<string> {
    const matches = hasWildcard(spec) ? wildcard(spec) : undefined;
    for (const change of changes) {
      const below = isWithin(spec, change.path) || matches?.(change.path);
      if (
        !(below || (change.folder && isWithin(change.path, spec))) ||
        !change.states.some((state) => states.includes(state))
      )
        continue;
      const path = below ? change.path : spec;
      const selected = !only || isSelected(only, spec, path);
      const [state] = change.states;
      if (state === "staged" || state === "modified") {
        if (selected && !this.isConflicted(change) && !this.isAgentsEdit(root, change, states)) yield path;
        continue;
      }
      // An untracked file beside tracked ones is source, even under a folder that is called `build`.
      const isOutput =
        state === "ignored" ? regenerableBelow(root, path) : this.isOutputBelow(dirname(change.path), path);
      // What git ignores inside an untracked folder is listed as a change of its own.
      const ignored = state === "untracked" && change.folder ? ignoredIn(changes) : undefined;
      if (!isOutput) yield* this.worthKeeping(path, selected ? undefined : only, ignored);
    }
  }

  private isOutputBelow(folder: string, path: string): boolean {
    return [...ancestors(path)].some((each) => within(folder, each) && this.from.isOutput(each));
  }

  /** A large folder is listed whole only if its first entries hold nothing worth keeping. */
  private *worthKeeping(top: string, only?: string[], skipped?: Set<string>): Generator<string> {
    const { disk, folders } = this.from;
    const isKept = ({ path }: FolderEntry) =>
      isSelected(only, dirname(top), path) &&
      !(skipped?.size && [...ancestors(path)].some((each) => skipped.has(each))) &&
      this.isWork(path);
    const first = disk.stat(top)?.isDirectory()
      ? folders.firstContents(top)
      : { entries: [{ path: top }], complete: true };
    const entries = first.complete || first.entries.some(isKept) ? first.entries : folders.contents(top);
    if (!entries) return yield top;
    for (const entry of entries) if (isKept(entry)) yield entry.path;
  }

  private isWork(path: string): boolean {
    if (this.from.isOutput(path) || OUR_GENERATED_FILES.test(path) || !this.from.disk.stat(path)) return false;
    return !this.madeByAgent(path) && !this.isBuildProduct(path);
  }

  private isSubmodule({ path, states }: GitChange): boolean {
    return (states[0] === "staged" || states[0] === "modified") && this.from.checkouts.of(path)?.root === path;
  }

  /** A compiled program inside a checkout can be built again. */
  private isBuildProduct(path: string): boolean {
    return this.from.checkouts.of(path) !== undefined && this.from.disk.isCompiled(path);
  }

  private isConflicted({ path, states }: GitChange): boolean {
    return states.length === 2 && hasConflictMarkers(this.from.disk.text(path, 1_000_000) ?? "");
  }

  private madeByAgent(path: string): boolean {
    const edits = this.from.session()?.edits;
    if (!this.madeBySession(path)) return edits?.versionsOf(path).at(-1) === null;
    return !edits?.isEditedSince(path) && !edits?.isCarriedOver(path);
  }

  /** Whether only agents made the changes that would be discarded: to the working file and, if it goes too, the staged one. */
  private isAgentsEdit(root: string, change: GitChange, discarded: FileState[]): boolean {
    const versions = this.from.session()?.edits?.versionsOf(change.path) ?? [];
    const ids = versions.length > 1 ? storedIds(this.from.git, root)?.get(change.path) : undefined;
    if (!ids) return false;
    const isNew = versions.at(-1) === null;
    const staged = versions.indexOf(ids.index);
    if (!discarded.includes("staged") || !change.states.includes("staged")) return isNew || staged >= 0;
    return staged >= 0 && (isNew || versions.includes(ids.commit, staged));
  }

  private madeBySession(path: string): boolean {
    const stats = this.from.disk.stat(path);
    return stats !== undefined && this.from.session()?.made(path, stats) === true;
  }

  private isTemporary(path: string): boolean {
    const { checkouts, disk, home, temp, project } = this.from;
    const folder = [disk.real(temp), ...TEMP_FOLDERS].find((each) => each !== "/" && isWithin(each, path));
    if (folder === undefined || checkouts.of(path)?.repository === project.repository) return false;
    return ![project.root, home].some((kept) => isWithin(kept, path) && isWithin(folder, kept) && kept !== folder);
  }
}
