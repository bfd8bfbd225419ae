import { type Effect, isFileEffect, placeOf } from "../../core/effect.ts";
import { messageOf } from "../../core/errors.ts";
import { cached, memo, memoText } from "../../core/memo.ts";
import { ancestors, basename, dirname, isWithin, join, within } from "../../core/paths.ts";
import { isRegenerable } from "../../core/regenerable.ts";
import type { Constraint, Problem, State } from "../../core/rule/constraint.ts";
import { loadProjectRules } from "../load-rules.ts";
import { hasRuleFiles, ProjectLocation } from "../location.ts";
import type { Runtime } from "../runtime.ts";
import { FolderList, folderRuledFrom, mayHaveRules } from "./folder-list.ts";
import { type FolderRules, spansFolders } from "./folder-scopes.ts";

/** Compiled rules are cached by identity, so a rule gives the same copy each time. */
const inFolder = memo((constraint: Constraint) => memoText((folder): Constraint => ({ ...constraint, folder })));

/** The rules that a repository keeps in other folders than the project's root. Each folder is read once it matters. */
export class OtherFolders {
  /** What is wrong in the rules that have been read. */
  readonly problems: Problem[] = [];
  private readonly project: ProjectLocation;
  private readonly runtime: Runtime;
  private readonly home: string;
  private readonly states: readonly State[];
  private readonly list: FolderList;
  /** By the folder's path from the top of the checkout. */
  private readonly loads = new Map<string, Promise<FolderRules>>();
  private readonly read = new Map<string, FolderRules>();
  private names?: string[];

  constructor(project: ProjectLocation, runtime: Runtime, home: string, states: readonly State[]) {
    this.project = project;
    this.runtime = runtime;
    this.home = home;
    this.states = states;
    this.list = new FolderList(project, runtime.stateFolder);
  }

  /** Those that have been read, in the order of their paths. */
  get loaded(): FolderRules[] {
    return [...this.read.keys()].sort().flatMap((folder) => this.read.get(folder) ?? []);
  }

  /** Whether the repository is known to have any, without reading them. */
  get exist(): boolean {
    return this.list.kept()?.some((folder) => folder !== this.project.folder) ?? false;
  }

  /** Reads the folders above the project, whose rules hold for all that it does. The nearest comes first. */
  async loadAbove(): Promise<FolderRules[]> {
    const { root, world } = this.project;
    if (root === this.top) return [];
    const listed = await this.listed(false);
    const above = [...ancestors(dirname(root))].filter(
      (folder) =>
        folder === this.top || listed.includes(folder) || (isWithin(this.top, folder) && hasRuleFiles(world, folder)),
    );
    return Promise.all(above.map((folder) => this.load(folder)));
  }

  /** With `search`, the checkout is searched again, for folders that have gained rules. */
  async loadAll({ search = false } = {}): Promise<void> {
    await Promise.all((await this.listed(search)).map((root) => this.load(root)));
  }

  /** Reads the folders that these effects lie in or take in. Like a fact, it may throw Pending. */
  loadFor(effects: readonly Effect[]): void {
    const { fetched } = this.project.world;
    const roots = new Set<string>();
    const seen = new Set<string>();
    for (const effect of effects) {
      for (const root of this.rootsAround(effect, seen)) roots.add(root);
      const tree = isFileEffect(effect) && effect.tree && effect.kind !== "read" ? effect.path : undefined;
      const span = spansFolders(effect) ? this.top : tree;
      if (span === undefined || (span === tree && isRegenerable(basename(span)))) continue;
      for (const root of this.known) if (isWithin(span, root)) roots.add(root);
    }
    const unread = [...roots].filter(
      (root) => this.keyOf(root) !== this.project.folder && !this.read.has(this.keyOf(root)),
    );
    if (unread.length === 0) return;
    const load = async () => {
      for (const root of unread) if ((await this.load(root)).location.hasRuleFiles) await this.list.add(root);
    };
    const failure = fetched.get(`folders' rules\0${unread}`, () =>
      load().catch((error) => new Error(messageOf(error))),
    );
    if (failure) throw failure;
  }

  /** The listed folders. Like a fact, it may throw Pending. */
  private get known(): string[] {
    return this.project.world.fetched.get(`folders\0${this.top}`, () => this.listed(false)) ?? [];
  }

  /** Whether or not the checkout has the folder. Like a fact, it may throw Pending. */
  private isListed(folder: string): boolean {
    const search = () => this.project.world.fetched.get(`folder names\0${this.top}`, () => this.list.search());
    this.names ??= this.list.kept() ?? search();
    return this.names?.includes(folder) ?? false;
  }

  private get top(): string {
    return this.project.checkout?.root ?? this.project.root;
  }

  /** The top of the project's checkout, or of the worktree, that holds the path. */
  private topOf(path: string): string | undefined {
    const { world, location, checkout: own, root } = this.project;
    if (!own) return isWithin(root, path) ? root : undefined;
    const checkout = world.checkouts.of(path);
    return checkout?.repository === location ? checkout.root : undefined;
  }

  private keyOf(root: string): string {
    return within(this.topOf(root) ?? this.top, root) ?? root;
  }

  private async listed(search: boolean): Promise<string[]> {
    const folders = (!search && this.list.kept()) || (await this.list.search());
    const { world } = this.project;
    // A sparse checkout or an older commit may have a folder without its rules, which are then read from git.
    return folders
      .filter((folder) => folder !== this.project.folder)
      .map((folder) => join(this.top, folder))
      .filter((root) => this.topOf(root) === this.top && world.disk.kind(root));
  }

  /** The folders with rules at or above the effect's place, and the one that a write would give rules to. */
  private *rootsAround(effect: Effect, seen: Set<string>): Generator<string> {
    const place = placeOf(effect);
    const top = place && this.topOf(place);
    if (!place || !top) return;
    const isFile = isFileEffect(effect);
    const ruled = isFile && effect.kind !== "read" ? folderRuledFrom(within(top, place) ?? "") : undefined;
    if (ruled && mayHaveRules(ruled)) yield join(top, ruled);
    for (const folder of ancestors(isFile && !effect.tree ? dirname(place) : place)) {
      const name = within(top, folder);
      if (!name || seen.has(folder)) return;
      seen.add(folder);
      if (!mayHaveRules(name)) continue;
      if (hasRuleFiles(this.project.world, folder) || this.isListed(name)) yield folder;
    }
  }

  private load(root: string): Promise<FolderRules> {
    return cached(this.loads, this.keyOf(root), async (folder) => {
      const location = new ProjectLocation(this.project.world, this.project.keys, root);
      const set = await loadProjectRules(this.runtime, location, this.home, this.states);
      const constraints = folder ? set.constraints.map((each) => inFolder(each)(folder)) : set.constraints;
      const found = { location, rules: { ...set, constraints } };
      this.problems.push(...set.problems);
      this.read.set(folder, found);
      return found;
    });
  }
}
