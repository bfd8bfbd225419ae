import type { Checkout } from "../git/checkouts.ts";
import { commitChanges } from "../git/commit-changes.ts";
import { IndexFile } from "../git/index-file.ts";
import { askStatus, listTrackedFiles, type TrackedFiles } from "../git/status.ts";
import { type CheckoutStatus, foldersAbove, isCovered, type StatusEntry } from "../git/status-entry.ts";
import { FolderEvents, isUndecodable } from "./folder-events.ts";
import { type GitFiles, type GitSettings, readGitFiles, readSettings } from "./git-files.ts";
import { partialStatus } from "./partial-status.ts";

/** Git compares each file with each path that it is given, so past this many the whole status is quicker. */
const MOST_PATHS = 300;
const ROOT = "";
/** These files change the status of all that is in their folder. */
const FOLDER_SETTINGS = /(^|\/)\.git(ignore|attributes|modules)$/;

let lastVersion = 0;

const rankOf = ({ code }: StatusEntry) => (code === "!!" ? 2 : code === "??" ? 1 : 0);
const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0);
const pathsOf = (entries: StatusEntry[]) => new Set(entries.map(({ path }) => path));

/** The files and folders whose status these changes can alter. None of them lies inside another. */
function affectedBy(changed: string[], wholeFolders: Set<string>): string[] {
  const widened = (path: string) =>
    foldersAbove(path).find((folder) => wholeFolders.has(folder)) ?? path.replace(FOLDER_SETTINGS, "");
  const paths = new Set(changed.map(widened));
  if (paths.has(ROOT) || changed.some(isUndecodable)) return [ROOT];
  return [...paths].filter((path) => !foldersAbove(path).some((folder) => paths.has(folder)));
}

/**
 * Keeps a checkout's status current by asking git about only the paths that were touched, on disk, in the index or by
 * a new commit. Whenever those aren't known, it asks about everything. Call one method at a time, and after one has
 * thrown, only `close`.
 */
export class WatchedCheckout {
  private readonly checkout: Checkout;
  private readonly home: string;
  private readonly scratchFolder: string;
  private readonly events: FolderEvents;
  private status: CheckoutStatus = { entries: [], hidden: [], abridged: false };
  private settings: GitSettings = { files: [], areConditional: false };
  private gitFiles?: GitFiles;
  private index?: IndexFile;
  /** Stands in for an index that only git can read. */
  private listing?: Promise<TrackedFiles>;
  /** The paths that may be folders with no watch yet. */
  private candidates: string[] = [];
  /** The paths to ask about although they had no event. */
  private readonly doubted = new Set<string>();

  constructor(checkout: Checkout, home: string, scratchFolder: string) {
    this.checkout = checkout;
    this.home = home;
    this.scratchFolder = scratchFolder;
    this.events = new FolderEvents(checkout.root);
  }

  isFor({ gitDir, repository }: Checkout, home: string): boolean {
    return gitDir === this.checkout.gitDir && repository === this.checkout.repository && home === this.home;
  }

  async update({ everything = false } = {}): Promise<CheckoutStatus> {
    if (everything) this.doubted.add(ROOT);
    await this.watchNewFolders();
    const touched = await this.events.take();
    let gitFiles = readGitFiles(this.checkout, this.home, this.settings.files);
    if (gitFiles.settings !== this.gitFiles?.settings) {
      this.settings = await readSettings(this.checkout, this.home);
      gitFiles = readGitFiles(this.checkout, this.home, this.settings.files);
      touched.add(ROOT);
    }
    this.events.remove(touched);
    const changed = [
      ...touched,
      ...this.doubted,
      ...this.events.unwatched,
      ...this.changedInIndex(gitFiles),
      ...(await this.changedByCommits(gitFiles)),
    ];
    const wholeFolders = pathsOf(this.status.entries.filter(({ folder }) => folder));
    const paths = affectedBy(changed, wholeFolders);
    this.doubted.clear();
    const head = gitFiles.head ?? this.status.head;
    this.gitFiles = gitFiles;
    if (paths.length === 0) this.status = { ...this.status, head };
    else if (paths[0] === ROOT || paths.length > MOST_PATHS || !(await this.askAbout(paths, head)))
      await this.askAboutAll();
    // A folder that git listed as a whole may no longer be ignored.
    if (paths.length > 0) this.candidates = [...new Set([...touched, ...wholeFolders])];
    return this.status;
  }

  /**
   * Watches the folders that the last update found. Only then is it known which of them git ignores. They may have
   * changed meanwhile, so this returns true if the next update has to ask about some again.
   */
  async watchNewFolders(): Promise<boolean> {
    if (this.candidates.length === 0) return false;
    const ignored = pathsOf(this.status.entries.filter(({ code, folder }) => folder && code === "!!"));
    for (const folder of await this.events.add(this.candidates.splice(0), ignored)) this.doubted.add(folder);
    return this.doubted.size > 0;
  }

  close(): void {
    this.events.remove(new Set([ROOT]));
    this.index?.close();
    this.index = undefined;
  }

  private changedInIndex({ index: stamp }: GitFiles): string[] {
    if (stamp === this.gitFiles?.index) return [];
    const [old, next] = [this.index, IndexFile.open(this.checkout.gitDir)];
    this.index = next;
    this.listing = undefined;
    try {
      const paths = old && next && old.stats.ino !== next.stats.ino && old.differences(next, MOST_PATHS);
      if (!paths) return [ROOT];
      // Git lists what is in a folder differently once the folder has its first tracked file, or has lost its last.
      return paths.map(
        (path) => foldersAbove(path).find((folder) => old.hasFilesIn(folder) !== next.hasFilesIn(folder)) ?? path,
      );
    } finally {
      old?.close();
    }
  }

  private async changedByCommits({ refs, head }: GitFiles): Promise<string[]> {
    const old = this.status.head;
    if (head ? head === old : refs === this.gitFiles?.refs) return [];
    if (!head || !old) return [ROOT];
    return commitChanges(this.checkout.root, this.home, old, head).then(
      (changes) => changes.map(({ path }) => path),
      () => [ROOT],
    );
  }

  private query(): Parameters<typeof askStatus>[0] {
    const { checkout, home, index } = this;
    if (index) return { root: checkout.root, home, tracked: index };
    this.listing ??= listTrackedFiles(checkout.root, home);
    return { root: checkout.root, home, tracked: this.listing };
  }

  private async askAboutAll(): Promise<void> {
    this.status = await askStatus(this.query());
    lastVersion++;
    for (const entry of this.status.entries) entry.version = lastVersion;
  }

  /** False if git's answer can't be merged into the status. */
  private async askAbout(paths: string[], head: string | undefined): Promise<boolean> {
    const { checkout, home, index, scratchFolder, settings } = this;
    const query = index && !settings.areConditional && { checkout, home, head, index, paths, scratchFolder };
    const answer = (query && (await partialStatus(query))) || (await askStatus({ ...this.query(), paths }));
    const asked = new Set(paths);
    const isAsked = ({ path }: { path: string }) => isCovered(asked, path);
    if (answer.abridged || answer.head !== head || !answer.entries.every(isAsked)) return false;
    lastVersion++;
    for (const entry of answer.entries) entry.version = lastVersion;
    const merged = <Item extends { path: string }>(old: Item[], next: Item[]) =>
      old.filter((item) => !isAsked(item)).concat(next.filter(isAsked));
    this.status = {
      ...answer,
      entries: merged(this.status.entries, answer.entries).sort((a, b) => rankOf(a) - rankOf(b) || byPath(a, b)),
      hidden: merged(this.status.hidden, answer.hidden).sort(byPath),
    };
    return true;
  }
}
