import type { Condition } from "../core/constraint.ts";
import type { RunEffect } from "../core/effect.ts";
import type { EventKind, EventQuery, StoredEvent } from "../core/events.ts";
import { type History, type RunRecord, type Snapshot, Unreadable } from "../core/history.ts";
import { cached } from "../core/memo.ts";
import { join } from "../core/paths.ts";
import type { Fingerprints, WorkingState } from "./fingerprint.ts";
import type { World } from "./live-facts.ts";

/** More runs than this ago, evidence is no longer looked for. */
const MOST_RECORDS = 30;

export interface HistorySources {
  world: World;
  root: string;
  session: string | undefined;
  events<Kind extends EventKind>(query: Omit<EventQuery<Kind>, "repository">): Promise<StoredEvent<Kind>[]>;
  /** Paths, from a checkout's root, that belong to us and not to the project's work. */
  isOurs(path: string): boolean;
}

export function didKey(condition: Condition): string {
  return JSON.stringify(condition);
}

function known<Value>(value: Value | undefined, cause: string): Value {
  if (value === undefined) throw new Unreadable(cause);
  return value;
}

/** The stored history and the working files, as one session sees them at one moment. */
export class LiveHistory implements History {
  readonly root: string;
  private readonly from: HistorySources;
  private readonly states = new Map<string, Promise<WorkingState>>();

  constructor(sources: HistorySources) {
    this.root = sources.root;
    this.from = sources;
  }

  /** The checkout that holds a project's root; outside git, the root itself. */
  topOf(root: string): string {
    return this.from.world.checkouts.of(root)?.root ?? root;
  }

  state(root: string): Promise<WorkingState> {
    return cached(this.states, this.topOf(root), async (top) => (await this.fingerprints()).take(top));
  }

  /** Paths from the checkout's root. */
  async differences(snapshot: Snapshot, root: string): Promise<string[]> {
    return (await this.fingerprints()).differences(this.topOf(root), snapshot, (await this.state(root)).snapshot);
  }

  runs(pattern: string): RunRecord[] {
    return this.events({ kind: "run", rule: pattern, limit: MOST_RECORDS }).map(({ data }) => data);
  }

  approvals(name: string): Snapshot[] {
    return this.events({ kind: "approval", rule: name, limit: MOST_RECORDS }).map(({ data }) => data.snapshot);
  }

  did(condition: Condition): boolean {
    const { session } = this.from;
    return session !== undefined && this.events({ kind: "did", session, rule: didKey(condition), limit: 1 }).length > 0;
  }

  changedSince(snapshot: Snapshot, root: string): string[] {
    known(this.uncommitted(root), "the working files can't be fingerprinted");
    const paths = this.from.world.suspense.get(`since\0${root}\0${JSON.stringify(snapshot)}`, () =>
      this.differences(snapshot, root),
    );
    // If its commit is gone, the snapshot can't be shown to match anything.
    return (paths ?? ["."]).map((path) => join(this.topOf(root), path));
  }

  uncommitted(root: string): ReturnType<History["uncommitted"]> {
    return this.from.world.suspense.get(`uncommitted\0${root}`, async () => {
      const { entries } = await this.state(root);
      return entries
        .filter(({ path }) => !this.from.isOurs(path))
        .map(({ path, states }) => ({ path: `${this.topOf(root)}/${path}`, states }));
    });
  }

  changedInSession(root: string): string[] | undefined {
    const { session } = this.from;
    const [baseline] = session === undefined ? [] : this.events({ kind: "baseline", session, limit: 1 });
    return baseline ? this.changedSince(baseline.data, root) : this.uncommitted(root)?.map(({ path }) => path);
  }

  unpushed(root: string, { push, branches = [] }: RunEffect): string[] | undefined {
    const { git, checkouts } = this.from.world;
    const checkout = checkouts.of(root);
    if (!checkout || !push) return undefined;
    const names = branches.flatMap((target) =>
      typeof target === "object" ? target.name : target === "pushed" ? (git.pushedBranches(checkout) ?? []) : [],
    );
    const tips =
      names.length === 1
        ? git.ask(
            root,
            ["for-each-ref", "--format=%(refname)", `refs/remotes/${push.remote ?? "*"}/${names[0]}`],
            (output) => output.split("\n").filter(Boolean),
          )
        : [];
    // A new branch lacks just what no branch of the remote has.
    const args = [
      "log",
      "-z",
      "--name-only",
      "--no-renames",
      "--format=",
      ...push.sources,
      "--not",
      ...(tips?.length ? tips.slice(0, 1) : ["--remotes"]),
      "--",
    ];
    return git.ask(root, args, (output) =>
      [...new Set(output.split("\0"))].filter(Boolean).map((path) => `${checkout.root}/${path}`),
    );
  }

  private events<Kind extends EventKind>(query: Omit<EventQuery<Kind>, "repository">): StoredEvent<Kind>[] {
    return known(
      this.from.world.suspense.get(JSON.stringify(query), () => this.from.events(query)),
      "the history can't be read",
    );
  }

  private async fingerprints(): Promise<Fingerprints> {
    return new (await import("./fingerprint.ts")).Fingerprints(this.from.world.home, this.from.isOurs);
  }
}
