import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import type { FileState } from "../../core/effect.ts";
import type { Snapshot } from "../../core/evidence/history.ts";
import { attempt } from "../disk.ts";
import { listContents } from "../folder-contents.ts";
import type { World } from "../live-facts.ts";
import { commitChanges } from "./commit-changes.ts";
import { changeTimeOf, digestOfNames, SETTLED_MS, summariseOlder } from "./older-files.ts";
import { type CheckoutStatus, type StatusEntry, statesOf, TOO_MANY_FILES } from "./status-entry.ts";

/** A larger file is told from its next version by its size and time, since reading it would hold up the hook. */
const MOST_HASHED = 20_000_000;
const BYTES_PER_TURN = 2_000_000;

/** Untracked files are hashed for every fingerprint, so a daemon remembers those that have stopped changing. */
const HASHES = new Map<string, { stamp: string; id: string; version?: number }>();
const MOST_REMEMBERED = 100_000;
/** With more files than this, those that had no file event aren't looked at again. */
const MOST_LOOKED_AT = 500;

/** A file that may differ from the commit. */
interface Candidate {
  path: string;
  states: FileState[];
  /** Its id in the commit; "" if it isn't there. */
  committed: string;
  version?: number;
}

export interface WorkingState {
  snapshot: Snapshot;
  /** What `git status` says, with paths from the checkout's root. */
  entries: Pick<Candidate, "path" | "states">[];
  /** The change time of each file that `snapshot.older` stands for. */
  olderTimes?: Map<string, number>;
}

function candidatesIn({ entries, hidden }: CheckoutStatus): Candidate[] {
  const candidates: Candidate[] = entries
    .filter(({ code, folder }) => code !== "!!" && !folder)
    .map(({ path, code, committed, version }) => ({ path, states: statesOf(code), committed, version }));
  const listed = new Set(hidden.length > 0 ? candidates.map(({ path }) => path) : []);
  const unlisted = hidden.filter(({ path }) => !listed.has(path));
  return candidates.concat(unlisted.map(({ path, id }) => ({ path, states: [], committed: id })));
}

/** Takes fingerprints of working files. It writes nothing, into the repository or anywhere else. */
export class Fingerprints {
  private readonly world: World;
  private readonly isOurs: (path: string) => boolean;
  private hashed = 0;

  /** `isOurs` picks the paths, from a checkout's root, that no fingerprint covers. */
  constructor(world: World, isOurs: (path: string) => boolean) {
    this.world = world;
    this.isOurs = isOurs;
  }

  async take(root: string): Promise<WorkingState> {
    const checkout = this.world.checkouts.of(root);
    const status = checkout?.root === root ? await this.world.status(root) : undefined;
    if (status?.abridged) throw new Error(TOO_MANY_FILES);
    const head = status?.head;
    const candidates = status ? candidatesIn(status) : await this.everything(root);
    const isNewFile = ({ path, code, committed, folder, submodule }: StatusEntry) =>
      committed === "" && code !== "!!" && !folder && !submodule && !this.isOurs(path);
    const older = summariseOlder(root, status?.entries.filter(isNewFile) ?? []);
    const changed = new Map<string, string>();
    for (const { path, committed, version } of candidates) {
      if (older?.times.has(path) || this.isOurs(path)) continue;
      const id = await this.idOf(`${root}/${path}`, head, candidates.length > MOST_LOOKED_AT ? version : undefined);
      if (id !== committed) changed.set(path, id);
    }
    return {
      snapshot: { head, changed: Object.fromEntries(changed), ...(older && { older: older.summary }) },
      entries: candidates.filter(({ states }) => states.length > 0),
      olderTimes: older?.times,
    };
  }

  /** The paths whose content differs between a snapshot and the present, whatever was staged or committed between. */
  async differences(root: string, then: Snapshot, { snapshot: now, olderTimes }: WorkingState): Promise<string[]> {
    const changes = await commitChanges(root, this.world.home, then.head, now.head);
    const commits = new Map(changes.map(({ path, before, after }) => [path, [before.id, after.id]]));
    const [before, after] = [new Map(Object.entries(then.changed)), new Map(Object.entries(now.changed))];
    const different: string[] = [];
    const stillOlder: string[] = [];
    const until = then.older?.until;
    const paths = new Set([...before.keys(), ...after.keys(), ...commits.keys()]);
    for (const [path, time] of olderTimes ?? [])
      if (!paths.has(path)) (until !== undefined && time <= until ? stillOlder : different).push(path);
    for (const path of paths) {
      if (this.isOurs(path)) continue;
      const file = `${root}/${path}`;
      const [old, next] = commits.get(path) ?? [];
      if (until !== undefined && !before.has(path) && !old && changeTimeOf(file) <= until) {
        stillOlder.push(path);
        continue;
      }
      // A committed id may have been through git's filters, so a file that was hashed is compared with its own hash.
      const needsHash = before.has(path) || olderTimes?.has(path);
      const current = after.get(path) ?? (needsHash ? await this.idOf(file, then.head) : next);
      if (current !== (before.get(path) ?? old)) different.push(path);
    }
    const areOlder = (names: string[]) => digestOfNames(names) === then.older?.names;
    // Edits may account for the files that are no longer old. Otherwise some are gone, and their names aren't known.
    const isAccountedFor =
      !then.older || areOlder(stillOlder) || areOlder(stillOlder.concat(different.filter((path) => !before.has(path))));
    return isAccountedFor ? different.sort() : [...different.sort(), "."];
  }

  private async everything(root: string): Promise<Candidate[]> {
    const entries = await listContents(root);
    if (!entries) throw new Error("there are too many files to fingerprint outside git");
    return entries
      .filter(({ closed }) => !closed)
      .map(({ path }) => ({ path: path.slice(root.length + 1), states: ["untracked"], committed: "" }));
  }

  /** The id that git would give the content, so the file's mode plays no part. */
  async idOf(file: string, head: string | undefined, version?: number): Promise<string> {
    const known = HASHES.get(file);
    if (version !== undefined && known?.version === version) return known.id;
    const stats = attempt(() => lstatSync(file));
    if (stats?.isDirectory()) return this.idOfSubmodule(file);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return "";
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs} ${head?.length}`;
    const id = known?.stamp === stamp ? known.id : await this.hash(file, stats, head);
    if (!known && HASHES.size === MOST_REMEMBERED) HASHES.clear();
    HASHES.set(file, { stamp: Date.now() - stats.ctimeMs > SETTLED_MS ? stamp : "", id, version });
    return id;
  }

  private async hash(file: string, stats: Stats, head: string | undefined): Promise<string> {
    const read = () => (stats.isFile() ? readFileSync(file) : readlinkSync(file, "buffer"));
    const content = stats.size > MOST_HASHED ? undefined : attempt(read);
    if (!content) return `${stats.size}@${stats.mtimeMs}`;
    // The daemon's other callers get a turn.
    this.hashed += content.length + 10_000;
    if (this.hashed > BYTES_PER_TURN) this.hashed = await new Promise((resolve) => setImmediate(resolve, 0));
    return createHash(head?.length === 64 ? "sha256" : "sha1")
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest("hex");
  }

  private async idOfSubmodule(folder: string): Promise<string> {
    if (!lstatSync(`${folder}/.git`, { throwIfNoEntry: false })) return "";
    const { snapshot } = await new Fingerprints(this.world, () => false).take(folder);
    const isClean = Object.keys(snapshot.changed).length === 0;
    return isClean ? (snapshot.head ?? "") : createHash("sha1").update(JSON.stringify(snapshot)).digest("hex");
  }
}
