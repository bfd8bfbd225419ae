import { type Effect, placeOf, type RunEffect } from "../core/effect.ts";
import type { Area } from "../core/match/context.ts";
import { ancestors, basename, isWithin, join, within } from "../core/paths.ts";
import { CONFIG_FILES, DEFAULT_DIRECTORY } from "../core/rule/config.ts";
import { HARNESS_FILES } from "../core/rule/harness.ts";
import { MONITOR_FILES } from "../core/rule/monitor.ts";
import type { Checkout } from "../facts/git/checkouts.ts";
import { LiveFacts, type World } from "../facts/live-facts.ts";
import type { SessionFiles } from "../facts/session-files.ts";
import type { RepositoryKeys } from "./state/repository-keys.ts";

const REPOSITORY_PROGRAMS = ["git", "gh", "glab"];
const RULE_FILES = [DEFAULT_DIRECTORY, ...CONFIG_FILES, ...MONITOR_FILES.slice(0, -1)];

/** A repository with all of its worktrees, or a folder that isn't under git. */
export class ProjectLocation {
  readonly root: string;
  /** Git's common directory or, outside git, the root. */
  readonly location: string;
  readonly checkout?: Checkout;
  readonly world: World;
  readonly keys: RepositoryKeys;
  private key?: string;

  constructor(world: World, keys: RepositoryKeys, root: string) {
    this.world = world;
    this.keys = keys;
    this.root = root;
    this.checkout = world.checkouts.of(root);
    this.location = this.checkout?.repository ?? root;
  }

  /** The nearest folder that is a checkout or has rules; failing that, the folder itself. */
  static find(world: World, keys: RepositoryKeys, start: string): ProjectLocation {
    const real = world.disk.real(start);
    const top = world.checkouts.of(real)?.root;
    // Unrelated pages are often called HARNESS.md, so one in a subfolder never hides the checkout's own rules.
    const isRoot = (folder: string) =>
      hasRuleFiles(world, folder) ||
      (hasHarness(world, folder) && basename(folder) !== ".claude" && !(top && hasRules(world, top)));
    return new ProjectLocation(
      world,
      keys,
      [...ancestors(real)].find((folder) => folder === top || isRoot(folder)) ?? real,
    );
  }

  /** The key that its state is stored under. It stays the same when the project moves, so never use it as a path. */
  get repository(): string {
    this.key ??= this.keys.keyOf(this.location);
    return this.key;
  }

  /** Where its rules are read from. A new worktree lacks rules that aren't committed yet, so it borrows them. */
  get rulesRoot(): string {
    const main = this.checkout?.main && join(this.checkout.main, this.folder);
    return main && !hasRules(this.world, this.root) && hasRules(this.world, main) ? main : this.root;
  }

  /** Its root, from the top of its checkout. */
  get folder(): string {
    return within(this.checkout?.root ?? this.root, this.root) ?? "";
  }

  get isSparse(): boolean {
    return !!this.checkout && this.world.disk.kind(`${this.checkout.gitDir}/info/sparse-checkout`) !== undefined;
  }

  get hasRuleFiles(): boolean {
    return hasRules(this.world, this.rulesRoot);
  }

  /** The facts about the disk and git. `session` gives the files that an agent's session has made. */
  facts(session: () => SessionFiles | undefined = () => undefined): LiveFacts {
    return new LiveFacts(this.world, { root: this.root, repository: this.location }, session);
  }

  /** The project's root in whichever of its checkouts holds the path. */
  rootOf(path: string): string | undefined {
    const { checkouts } = this.world;
    const below = this.root.slice(this.checkout?.root.length);
    for (let at = this.checkout && checkouts.of(path); at; at = checkouts.above(at.root)) {
      if (at.repository === this.location) return isWithin(at.root + below, path) ? at.root + below : undefined;
    }
    return isWithin(this.root, path) ? this.root : undefined;
  }

  /** The session's own project also governs what happens outside any repository. Other projects govern only themselves. */
  area(isSessions: boolean): Area {
    const holds = (place: string | undefined) => place !== undefined && this.rootOf(place) !== undefined;
    return {
      rootOf: (path) => this.rootOf(path),
      covers: (effect: Effect) =>
        (isSessions || holds(placeOf(effect))) && (effect.kind !== "run" || !this.isForeign(effect)),
    };
  }

  private isForeign({ cwd, elsewhere, names }: RunEffect): boolean {
    if (elsewhere === "machine") return true;
    if (cwd === undefined || cwd === this.root) return false;
    const checkout = this.world.checkouts.of(cwd);
    if (!elsewhere && !checkout) return false;
    // A sub-folder's rules leave commands in the rest of the repository alone, except those that act on all of it.
    if (!elsewhere && checkout?.repository === this.location)
      return this.rootOf(cwd) === undefined && !names.some((name) => REPOSITORY_PROGRAMS.includes(name));
    // A repository inside the project is still the project's folder, but its history is its own, unless it is a submodule.
    const isSubmodule = !elsewhere && checkout !== undefined && isWithin(this.location, checkout.repository);
    return this.rootOf(cwd) === undefined || (names.includes("git") && this.checkout !== undefined && !isSubmodule);
  }
}

function hasRules(world: World, folder: string): boolean {
  return hasRuleFiles(world, folder) || hasHarness(world, folder);
}

function hasHarness({ disk }: World, folder: string): boolean {
  return HARNESS_FILES.some((name) => disk.kind(join(folder, name)) === "file");
}

export function hasRuleFiles({ disk }: World, folder: string): boolean {
  return disk.kind(folder) === "folder" && RULE_FILES.some((name) => disk.kind(join(folder, name)) !== undefined);
}
