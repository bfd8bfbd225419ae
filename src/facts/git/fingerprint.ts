import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import type { FileState } from "../../core/effect.ts";
import type { Snapshot } from "../../core/evidence/history.ts";
import { attempt, DiskFacts } from "../disk.ts";
import { listContents } from "../folder-contents.ts";
import { Checkouts } from "./checkouts.ts";
import { runGit } from "./git.ts";
import { mayHideFiles } from "./index-file.ts";

/** A larger file is told from its next version by its size and time, since reading it would hold up the hook. */
const MOST_HASHED = 20_000_000;
const BYTES_PER_TURN = 2_000_000;

/** Untracked files are hashed for every fingerprint, so a daemon remembers those that have stopped changing. */
const HASHES = new Map<string, { stamp: string; id: string }>();
const MOST_REMEMBERED = 20_000;
const SETTLED_MS = 2_000;

/** A file that may differ from the commit. */
interface Candidate {
  path: string;
  states: FileState[];
  /** Its id in the commit; "" if it isn't there. */
  committed: string;
}

export interface WorkingState {
  snapshot: Snapshot;
  /** What `git status` says, with paths from the checkout's root. */
  entries: Pick<Candidate, "path" | "states">[];
}

const idOrNone = (id = "") => (/^0+$/.test(id) ? "" : id);

/** One record of `git status --porcelain=v2`. */
function candidateOf(record: string): Candidate[] {
  if (record[0] === "?")
    return record.endsWith("/") ? [] : [{ path: record.slice(2), states: ["untracked"], committed: "" }];
  if (record[0] !== "1" && record[0] !== "u") return [];
  const fields = record.split(" ");
  const states: FileState[] = [
    ...(record[2] === "." ? [] : ["staged" as const]),
    ...(record[3] === "." ? [] : ["modified" as const]),
  ];
  return [
    {
      path: fields.slice(record[0] === "1" ? 8 : 10).join(" "),
      states,
      committed: idOrNone(fields[record[0] === "1" ? 6 : 8]),
    },
  ];
}

/** Files that `git status` is told not to look at. Those that a sparse checkout leaves out aren't there to change. */
async function hiddenFiles(root: string, gitDir: string, home: string): Promise<Candidate[]> {
  if (!(await mayHideFiles(gitDir))) return [];
  const listing = await runGit(root, ["ls-files", "-z", "-v", "--stage"], home);
  return [...listing.matchAll(/(?<=^|\0)([a-zS]) \d+ (\w+) \d\t([^\0]+)/g)]
    .filter(([, tag, , path]) => !/s/i.test(tag ?? "") || lstatSync(`${root}/${path}`, { throwIfNoEntry: false }))
    .map(([, , committed = "", path = ""]) => ({ path, states: [], committed }));
}

/** Takes fingerprints of working files. It writes nothing, into the repository or anywhere else. */
export class Fingerprints {
  private readonly home: string;
  private readonly isOurs: (path: string) => boolean;
  private hashed = 0;

  /** `isOurs` picks the paths, from a checkout's root, that no fingerprint covers. */
  constructor(home: string, isOurs: (path: string) => boolean) {
    this.home = home;
    this.isOurs = isOurs;
  }

  async take(root: string): Promise<WorkingState> {
    const checkout = new Checkouts(new DiskFacts()).of(root);
    const { head, candidates } =
      checkout?.root === root ? await this.status(root, checkout.gitDir) : await this.everything(root);
    const changed = new Map<string, string>();
    for (const { path, committed } of candidates) {
      const id = this.isOurs(path) ? committed : await this.idOf(`${root}/${path}`, head);
      if (id !== committed) changed.set(path, id);
    }
    return {
      snapshot: { head, changed: Object.fromEntries(changed) },
      entries: candidates.filter(({ states }) => states.length > 0),
    };
  }

  /** The paths whose content differs between two snapshots of a repository, whatever was staged or committed between. */
  async differences(root: string, then: Snapshot, now: Snapshot): Promise<string[]> {
    const commits = await this.between(root, then.head, now.head);
    const [before, after] = [new Map(Object.entries(then.changed)), new Map(Object.entries(now.changed))];
    const different: string[] = [];
    for (const path of new Set([...before.keys(), ...after.keys(), ...commits.keys()])) {
      if (this.isOurs(path)) continue;
      const [old, next] = commits.get(path) ?? [];
      // A committed id may have been through git's filters, so a file that was hashed is compared with its own hash.
      const current = after.get(path) ?? (before.has(path) ? await this.idOf(`${root}/${path}`, then.head) : next);
      if (current !== (before.get(path) ?? old)) different.push(path);
    }
    return different.sort();
  }

  private async status(root: string, gitDir: string): Promise<{ head?: string; candidates: Candidate[] }> {
    const args = [
      "status",
      "--porcelain=v2",
      "-z",
      "--branch",
      "--no-ahead-behind",
      "--no-renames",
      "--untracked-files=all",
      "--ignore-submodules=none",
    ];
    const [status, hidden] = await Promise.all([runGit(root, args, this.home), hiddenFiles(root, gitDir, this.home)]);
    const candidates = status.split("\0").flatMap(candidateOf);
    const listed = new Set(hidden.length > 0 ? candidates.map(({ path }) => path) : []);
    return {
      head: /^# branch\.oid (\w+)/.exec(status)?.[1],
      candidates: candidates.concat(hidden.filter(({ path }) => !listed.has(path))),
    };
  }

  private async everything(root: string): Promise<{ head?: string; candidates: Candidate[] }> {
    const entries = await listContents(root);
    if (!entries) throw new Error("there are too many files to fingerprint outside git");
    const files = entries.filter(({ closed }) => !closed);
    return {
      candidates: files.map(({ path }) => ({
        path: path.slice(root.length + 1),
        states: ["untracked"],
        committed: "",
      })),
    };
  }

  /** Path → its ids in the two commits, where they differ. */
  private async between(
    root: string,
    from: string | undefined,
    to: string | undefined,
  ): Promise<Map<string, [string, string]>> {
    if (from === to) return new Map();
    const empty = createHash((from ?? to)?.length === 64 ? "sha256" : "sha1")
      .update("tree 0\0")
      .digest("hex");
    const output = await runGit(root, ["diff-tree", "-r", "-z", "--no-renames", from ?? empty, to ?? empty], this.home);
    const records = output.matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0/g);
    return new Map([...records].map(([, old, next, path = ""]) => [path, [idOrNone(old), idOrNone(next)]]));
  }

  /** The id that git would give the content, so the file's mode plays no part. */
  async idOf(file: string, head: string | undefined): Promise<string> {
    const stats = attempt(() => lstatSync(file));
    if (stats?.isDirectory()) return this.idOfSubmodule(file);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return "";
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs} ${head?.length}`;
    const known = HASHES.get(file);
    if (known?.stamp === stamp) return known.id;
    const id = await this.hash(file, stats, head);
    if (HASHES.size === MOST_REMEMBERED) HASHES.clear();
    if (Date.now() - stats.ctimeMs > SETTLED_MS) HASHES.set(file, { stamp, id });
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
    const { snapshot } = await new Fingerprints(this.home, () => false).take(folder);
    const isClean = Object.keys(snapshot.changed).length === 0;
    return isClean ? (snapshot.head ?? "") : createHash("sha1").update(JSON.stringify(snapshot)).digest("hex");
  }
}
