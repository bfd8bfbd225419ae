import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "../../core/paths.ts";
import { attempt, type DiskFacts } from "../../facts/disk.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import { type FolderIdentity, identityOf, isExactCopy, isSameFolder } from "./folder-identity.ts";

/** A place where a repository has been seen. Records are only ever added, so processes need no lock. */
interface KeyRecord extends FolderIdentity {
  key: string;
  /** When the history was found to name this path, with no folder there. */
  missingAt?: number;
}

/**
 * Gives each repository the key that its history, trust, remembered entries and team membership are stored under.
 * A key is the path where the repository was first seen, with a suffix if another had that path before. It stays
 * the same when the repository moves, so nothing that is stored has to be rewritten.
 */
export class RepositoryKeys {
  private readonly folder: string;
  private readonly disk: DiskFacts;

  constructor(stateFolder: string, disk: DiskFacts) {
    this.folder = join(stateFolder, "repositories");
    this.disk = disk;
  }

  /** `path` is git's common directory, or the root of a project outside git. A known one costs one small read. */
  keyOf(path: string): string {
    const identity = identityOf(this.disk, path);
    if (!identity) return path;
    return this.read(this.nameOf(identity))?.key ?? this.add(identity, this.records()).key;
  }

  /** Where each repository is now, as far as is known. */
  pathsByKey(): Map<string, string> {
    return new Map(this.records().flatMap((record) => (this.isInPlace(record) ? [[record.key, record.path]] : [])));
  }

  /**
   * Earlier releases stored everything by path. On first use, each of those paths is tied to the repository that is
   * there, so that its state follows it even if it moves before it is next opened.
   */
  async adoptStored(storeFile: string): Promise<void> {
    if (existsSync(this.folder) || !existsSync(storeFile)) return;
    const { storedRepositories } = await import("../../store/repositories.ts");
    // A history that can't be read is reported when it is used. Its repositories get their keys as they are opened.
    for (const path of attempt(() => storedRepositories(storeFile)) ?? []) {
      const identity = identityOf(this.disk, path);
      this.write({ ...(identity ?? { path, inode: 0, birthTime: 0, missingAt: Date.now() }), key: path });
    }
  }

  private add(identity: FolderIdentity, records: KeyRecord[]): KeyRecord {
    const { path } = identity;
    const isTaken = records.some(({ key }) => key === path);
    const unused = isTaken ? `${path}#${this.nameOf(identity).replace(/-.*/, "")}` : path;
    return this.write({ ...identity, key: this.earlierRecord(identity, records)?.key ?? unused });
  }

  private earlierRecord(now: FolderIdentity, records: KeyRecord[]): KeyRecord | undefined {
    const sharingKey = ({ key }: KeyRecord) => records.filter((each) => each.key === key);
    // A copy is a repository of its own while the original is still there.
    const wasMoved = (record: KeyRecord) =>
      isExactCopy(record, now) && !sharingKey(record).some((each) => this.isInPlace(each));
    // A folder that is older than its absence was on a disk that wasn't mounted.
    const isBack = (record: KeyRecord) =>
      record.path === now.path && now.birthTime < (record.missingAt ?? 0) && sharingKey(record).length === 1;
    // A project keeps its state when it is put under git, but passes it to its first repository only.
    const root = basename(now.path) === ".git" ? identityOf(this.disk, dirname(now.path)) : undefined;
    const wasOutsideGit = (record: KeyRecord) =>
      root !== undefined &&
      isSameFolder(record, root) &&
      !sharingKey(record).some(({ path }) => path.endsWith("/.git"));
    return (
      records.find((record) => isSameFolder(record, now)) ??
      records.find(wasMoved) ??
      records.find(isBack) ??
      records.find(wasOutsideGit)
    );
  }

  private isInPlace(record: KeyRecord): boolean {
    const now = identityOf(this.disk, record.path);
    return now !== undefined && isSameFolder(record, now);
  }

  private nameOf({ path, inode, birthTime, initTime }: FolderIdentity): string {
    return nameFor(`${path}\0${inode}\0${birthTime}\0${initTime}`);
  }

  private records(): KeyRecord[] {
    const names = attempt(() => readdirSync(this.folder)) ?? [];
    return names.flatMap((name) => (name.endsWith(".json") && this.read(name)) || []);
  }

  private read(name: string): KeyRecord | undefined {
    const record = attempt(() => JSON.parse(readFileSync(join(this.folder, name), "utf8")));
    return typeof record?.key === "string" && typeof record.path === "string" ? record : undefined;
  }

  /** If the state folder can't be written, the next call works out the same key again. */
  private write(record: KeyRecord): KeyRecord {
    attempt(() => writeAtomically(join(this.folder, this.nameOf(record)), JSON.stringify(record), 0o600));
    return record;
  }
}
