import type { Loss } from "../core/effect.ts";
import type { ArchiveFormat, ArchiveListing, Facts, FolderEntry, FolderListing } from "../core/facts.ts";
import { cached } from "../core/memo.ts";
import { isWithin, resolvePath } from "../core/paths.ts";
import type { FileQuery, FoundFiles, Repository } from "../core/repository.ts";
import { listArchive } from "./archives.ts";
import { DiskFacts } from "./disk.ts";
import { FetchedFacts } from "./fetched-facts.ts";
import { findFiles } from "./find-files.ts";
import { listContents, listFirstContents } from "./folder-contents.ts";
import { Checkouts } from "./git/checkouts.ts";
import { type GitChange, GitFacts } from "./git/git.ts";
import { installedHooks } from "./git/hooks.ts";
import { LiveRepository } from "./git/repository.ts";
import type { CheckoutStatus } from "./git/status-entry.ts";
import { OutputFolders } from "./output-folders.ts";
import { parseData } from "./parsers.ts";
import type { SessionFiles } from "./session-files.ts";
import { type Sources, Unsaved } from "./unsaved.ts";
import { currentStatus } from "./watch/current-status.ts";

/** Cached facts about the disk and git at one moment. Make a new one for each decision. */
export class World {
  readonly disk = new DiskFacts();
  readonly checkouts = new Checkouts(this.disk);
  readonly fetched = new FetchedFacts();
  readonly git: GitFacts;
  readonly home: string;
  readonly temp: string;
  readonly moved: Facts["moved"];
  readonly shell: Facts["shell"];
  readonly kubeconfig: Facts["kubeconfig"];
  private readonly statuses = new Map<string, Promise<CheckoutStatus>>();

  constructor({
    home,
    temp,
    moved,
    shell,
    kubeconfig,
  }: Pick<Facts, "home" | "temp" | "moved" | "shell" | "kubeconfig">) {
    this.home = this.disk.real(home);
    this.temp = resolvePath("/", temp);
    this.moved = moved;
    this.shell = shell;
    this.kubeconfig = kubeconfig;
    this.git = new GitFacts(this.disk, this.fetched, home, (root) => this.status(root));
  }

  /** The status of the checkout with this root. */
  status(root: string): Promise<CheckoutStatus> {
    return cached(this.statuses, root, async () => {
      const checkout = this.checkouts.of(root);
      if (checkout?.root !== root) throw new Error(`${root} isn't the root of a git checkout`);
      return currentStatus(checkout, this.home);
    });
  }
}

/** The facts about the real world, as one session in one project sees them. */
export class LiveFacts implements Facts {
  readonly home: string;
  readonly temp: string;
  readonly moved: Facts["moved"];
  readonly shell: Facts["shell"];
  readonly kubeconfig: Facts["kubeconfig"];
  readonly ignoresCase: boolean;
  readonly repository: Repository;
  readonly parseData = parseData;
  private readonly world: World;
  private readonly session: () => SessionFiles | undefined;
  private readonly unsavedWork: Unsaved;
  private readonly isOutput: (path: string) => boolean;
  private readonly losses = new Map<Loss, string[] | undefined>();

  constructor(world: World, project: Sources["project"], session: () => SessionFiles | undefined) {
    this.world = world;
    this.session = session;
    this.repository = new LiveRepository(world.git);
    this.home = world.home;
    this.temp = world.temp;
    this.moved = world.moved;
    this.shell = world.shell;
    this.kubeconfig = world.kubeconfig;
    this.ignoresCase = world.disk.ignoresCase(project.root);
    const output = new OutputFolders(world.disk, project.root);
    this.isOutput = (path) => output.has(path);
    this.unsavedWork = new Unsaved({ ...world, project, session, folders: this, isOutput: this.isOutput });
  }

  kind(path: string): "file" | "folder" | undefined {
    return this.world.disk.kind(path);
  }

  text(path: string, most?: number): string | undefined {
    return this.world.disk.text(path, most);
  }

  start(path: string): string | undefined {
    return this.world.disk.start(path);
  }

  madeInSession(path: string): boolean {
    const stats = this.world.disk.stat(path);
    return stats !== undefined && this.session()?.made(path, stats) === true;
  }

  names(folder: string): string[] {
    return this.world.disk.names(folder);
  }

  archived(format: ArchiveFormat, path: string): ArchiveListing | undefined {
    const { disk, fetched } = this.world;
    return disk.stat(disk.real(path))?.isFile()
      ? fetched.get(`${format}\0${path}`, () => listArchive(format, path))
      : undefined;
  }

  real(path: string): string {
    return this.world.disk.real(path);
  }

  contents(folder: string): FolderEntry[] | undefined {
    // There is no point in listing the whole disk to learn that it holds too much.
    if (folder === "/") return undefined;
    const { entries, complete } = this.firstContents(folder);
    return complete
      ? entries
      : this.world.fetched.get(`contents\0${folder}`, () => listContents(folder, this.isOutput));
  }

  firstContents(folder: string): FolderListing {
    if (!this.world.disk.stat(folder)?.isDirectory()) return { entries: [], complete: true };
    // As a fetched fact, the walk runs outside the time limit, which could interrupt it with a folder left open.
    const list = async () => (folder === "/" ? undefined : listFirstContents(folder, this.isOutput));
    return this.world.fetched.get(`first contents\0${folder}`, list) ?? { entries: [], complete: false };
  }

  findFiles(folder: string, query: FileQuery): FoundFiles {
    const found = this.world.fetched.get(`find\0${folder}\0${query.key}`, () => findFiles(folder, query));
    return found ?? { paths: [], complete: false };
  }

  checkout(path: string): string | undefined {
    return this.world.checkouts.of(path)?.root;
  }

  branches(place: string, target?: "pushed" | "all"): string[] | undefined {
    const { checkouts, git } = this.world;
    const checkout = checkouts.of(place);
    if (!checkout) return undefined;
    return target === "all"
      ? git.allBranches(checkout)
      : target
        ? git.pushedBranches(checkout)
        : git.currentBranch(checkout);
  }

  hasTag(place: string, name: string): boolean {
    const root = this.checkout(place);
    return root !== undefined && this.world.git.hasTag(root, name);
  }

  unsaved(loss: Loss): string[] | undefined {
    return cached(this.losses, loss, () => this.unsavedWork.of(loss));
  }

  personsLines(path: string): string[] | undefined {
    const edits = this.session()?.edits;
    return edits && this.world.fetched.get(`person's lines\0${path}`, () => edits.personsLines(path));
  }

  swept({ dir, states, paths }: Extract<Loss, { kind: "changes" }>): FolderEntry[] {
    const root = dir === undefined ? undefined : this.checkout(this.real(dir));
    const changes = ((root && this.world.git.changes(root)) || []).filter((change) =>
      change.states.some((state) => states.includes(state)),
    );
    const named = ({ path, folder }: GitChange): FolderEntry[] =>
      (paths ?? [path])
        .flatMap((spec) => (isWithin(spec, path) ? path : isWithin(path, spec) ? spec : []))
        .map((each) => ({ path: each, closed: folder }));
    // Git leaves other checkouts alone, even those in an untracked folder.
    return changes.flatMap(named).flatMap((entry) => {
      const inside = (entry.closed && this.contents(entry.path)) || [];
      return inside.some(({ path }) => path.endsWith("/.git"))
        ? inside.filter(({ path }) => this.checkout(path) === root)
        : entry;
    });
  }

  committed(path: string): boolean {
    const real = this.real(path);
    const root = this.checkout(real);
    return root !== undefined && this.kind(real) !== undefined && this.world.git.committed(root, real);
  }

  gitConfig(dir: string, key: string): string | undefined {
    return this.world.git.config(this.checkout(dir) ?? "/")?.get(key);
  }

  gitHooks(path: string): string[] {
    const checkout = this.world.checkouts.of(path);
    return checkout ? installedHooks(checkout, this.gitConfig(path, "core.hookspath"), this.world.disk, this.home) : [];
  }

  gitAlias(dir: string, name: string): string | undefined {
    return this.gitConfig(dir, `alias.${name.toLowerCase()}`);
  }

  packages(dir: string): Map<string, string> {
    const root = this.checkout(dir);
    return (root && this.world.git.packages(root)) || new Map();
  }
}
