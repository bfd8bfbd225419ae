import type { RunEffect } from "../core/effect.ts";
import type { NamedEvent, NamedQuery } from "../core/events/event-subjects.ts";
import type { EventKind } from "../core/events/events.ts";
import { didKey } from "../core/evidence/expected-runs.ts";
import {
  HistoryUnreadable,
  type RunRecord,
  type SessionHistory,
  type Snapshot,
  type TestRun,
} from "../core/evidence/history.ts";
import type { PullRequest } from "../core/evidence/pull-request.ts";
import { nameKey } from "../core/integrity/name-key.ts";
import { cached } from "../core/memo.ts";
import { isWithin, join, within } from "../core/paths.ts";
import type { Condition } from "../core/rule/constraint.ts";
import { FetchedFacts } from "./fetched-facts.ts";
import { Commits } from "./git/commits.ts";
import type { Fingerprints, WorkingState } from "./git/fingerprint.ts";
import { runGit } from "./git/git.ts";
import { TOO_MANY_FILES } from "./git/status-entry.ts";
import type { World } from "./live-facts.ts";
import type { AgentEdits } from "./session-files.ts";

/** More runs than this ago, evidence is no longer looked for. */
const MOST_RECORDS = 30;
const MOST_TEST_EDITS = 1000;

export interface HistorySources {
  world: World;
  root: string;
  session: string | undefined;
  events<Kind extends EventKind>(query: NamedQuery<Kind>): Promise<NamedEvent<Kind>[]>;
  edits(): Promise<AgentEdits | undefined>;
  /** Paths, from a checkout's root, that belong to us and not to the project's work. */
  isOurs(path: string): boolean;
}

function known<Value>(value: Value | undefined, cause: string): Value {
  if (value === undefined) throw new HistoryUnreadable(cause);
  return value;
}

/** The stored history and the working files, as one session sees them at one moment. */
export class LiveHistory implements SessionHistory {
  readonly root: string;
  private readonly from: HistorySources;
  private readonly comparisons = new Map<Snapshot, FetchedFacts>();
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
    return (await this.fingerprints()).differences(this.topOf(root), snapshot, await this.state(root));
  }

  /** Path → its id, as the last run of a required command left it. */
  async byproducts(root: string): Promise<Map<string, string>> {
    const [latest] = await this.from.events({
      kind: "byproducts",
      checkout: this.topOf(root),
      limit: 1,
      asStored: true,
    });
    return new Map(Object.entries(latest?.data.files ?? {}));
  }

  /** The fingerprinted files and their folders that were written after a time, from the checkout's root. */
  async touchedAfter(time: number, root: string): Promise<string[]> {
    const { world, isOurs } = this.from;
    const top = this.topOf(root);
    const [{ snapshot }, byproducts, tracked] = await Promise.all([
      this.state(root),
      this.byproducts(root),
      world.checkouts.of(root) ? runGit(top, ["ls-files", "-z", "--recurse-submodules"], world.home) : "",
    ]);
    const files = [...tracked.split("\0"), ...Object.keys(snapshot.changed)].filter(
      (path) => path !== "" && !isOurs(path) && !byproducts.has(path),
    );
    return (await import("./touched.ts")).touchedAfter(top, files, time);
  }

  /** Creating or deleting a run's by-product isn't a change, but editing one is. */
  private async workChanged(snapshot: Snapshot, root: string): Promise<string[]> {
    const [paths, byproducts, fingerprints] = await Promise.all([
      this.differences(snapshot, root),
      this.byproducts(root),
      this.fingerprints(),
    ]);
    const work: string[] = [];
    for (const path of paths) {
      const id = byproducts.has(path)
        ? await fingerprints.idOf(join(this.topOf(root), path), snapshot.head)
        : undefined;
      if (id === undefined || (id !== "" && id !== byproducts.get(path))) work.push(path);
    }
    return work;
  }

  fingerprinted(paths: string[], root: string): string[] {
    const top = this.topOf(root);
    const names = paths
      .map((path) => within(top, path) ?? "")
      .filter((name) => !isWithin(".git", name) && !this.from.isOurs(name));
    if (names.length === 0) return [];
    const ask = () =>
      runGit(top, ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin"], this.from.world.home, names.join("\0"));
    const ignored = new Set(this.from.world.fetched.get(`ignored\0${top}\0${names.join("\0")}`, ask)?.split("\0"));
    return names.filter((name) => name === "" || !ignored.has(name)).map((name) => join(top, name));
  }

  lastCommit(root: string): string[] | undefined {
    return this.commits(root).filesIn(["-1", "HEAD"]);
  }

  runs(pattern: string, dir: string): RunRecord[] {
    const events = this.events({ kind: "run", pattern, dir, limit: MOST_RECORDS, asStored: true });
    // No run can be recorded in such a checkout, so it would be no help to ask for one.
    const { checkouts, git } = this.from.world;
    const top = events.length === 0 ? checkouts.of(this.root)?.root : undefined;
    const isAbridged =
      top &&
      known(
        git.fromStatus(top, "abridged", ({ abridged }) => abridged),
        "git can't list the working files",
      );
    if (isAbridged) throw new HistoryUnreadable(TOO_MANY_FILES);
    return events.map(({ data }) => data);
  }

  testRuns(): TestRun[] {
    return this.sessionEvents("tests", MOST_RECORDS).map(({ data }) => data);
  }

  filesGivenTest(name: string): string[] {
    const key = nameKey(name);
    return this.sessionEvents("wrote-tests", MOST_TEST_EDITS).flatMap(({ data }) =>
      data.names.includes(key) ? data.path : [],
    );
  }

  approvals(name: string): Snapshot[] {
    return this.events({ kind: "approval", name, limit: MOST_RECORDS, asStored: true }).map(
      ({ data }) => data.snapshot,
    );
  }

  did(condition: Condition): boolean {
    const { session } = this.from;
    return (
      session !== undefined && this.events({ kind: "did", session, condition: didKey(condition), limit: 1 }).length > 0
    );
  }

  changedSince(snapshot: Snapshot, root: string): string[] {
    known(this.uncommitted(root), "the working files can't be fingerprinted");
    const paths = cached(this.comparisons, snapshot, () => new FetchedFacts()).get(root, () =>
      this.workChanged(snapshot, root),
    );
    // If its commit is gone, the snapshot can't be shown to match anything.
    return (paths ?? ["."]).map((path) => join(this.topOf(root), path));
  }

  uncommitted(root: string): ReturnType<SessionHistory["uncommitted"]> {
    return this.from.world.fetched.get(`uncommitted\0${root}`, async () => {
      const { entries } = await this.state(root);
      return entries
        .filter(({ path }) => !this.from.isOurs(path))
        .map(({ path, states }) => ({ path: `${this.topOf(root)}/${path}`, states }));
    });
  }

  changedInSession(root: string): string[] | undefined {
    const { session } = this.from;
    const [baseline] = session === undefined ? [] : this.events({ kind: "baseline", session, limit: 1 });
    if (!baseline) return this.uncommitted(root)?.map(({ path }) => path);
    const changed = this.changedHere(baseline, root);
    if (changed.length === 0) return changed;
    const others = this.from.world.fetched.get(`others\0${session}\0${root}`, async () =>
      (await import("./other-sessions.ts")).changedByOtherSessions(changed, {
        ...this.from,
        baseline,
        top: this.topOf(root),
        fingerprints: await this.fingerprints(),
      }),
    );
    return changed.filter((path) => !others?.has(path));
  }

  /** The files that differ from the session's start, except those that git brought in. */
  private changedHere(baseline: NamedEvent<"baseline">, root: string): string[] {
    const changed = this.changedSince(baseline.data, root);
    const checkout = this.from.world.checkouts.of(root);
    if (!checkout || changed.length === 0) return changed;
    const commits = this.commits(root);
    const committed = commits.madeAfter(baseline.data.reflog, baseline.time);
    // Without a reflog, the session's commits can't be told from those that it fetched.
    if (!committed || changed.includes(checkout.root)) return changed;
    const isMerging = this.from.world.disk.kind(`${checkout.gitDir}/MERGE_HEAD`) !== undefined;
    const notMerged = isMerging ? new Set(commits.differingFrom("MERGE_HEAD")) : undefined;
    const untracked = this.uncommitted(root)?.filter(({ states }) => states.includes("untracked")) ?? [];
    const now = this.from.world.fetched.get(`state\0${root}`, () => this.state(root));
    const working = Object.keys(now?.snapshot.changed ?? {}).map((path) => join(checkout.root, path));
    const own = new Set([
      ...committed,
      ...untracked.map(({ path }) => path),
      ...Object.keys(baseline.data.changed).map((path) => join(checkout.root, path)),
      ...working.filter((path) => notMerged?.has(path) ?? true),
    ]);
    return changed.filter((path) => own.has(path));
  }

  sinceMergeBase(root: string, request: PullRequest): string[] | undefined {
    const { git, checkouts } = this.from.world;
    const checkout = checkouts.of(root);
    return checkout && this.commits(root).sinceMergeBase(request, git.currentBranch(checkout)?.[0]);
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
    const commits = this.commits(root);
    // A new branch lacks just what no branch of the remote has.
    return tips?.[0]
      ? commits.missingFrom(tips[0], push.sources)
      : commits.filesIn([...push.sources, "--not", "--remotes"]);
  }

  private commits(root: string): Commits {
    return new Commits(this.from.world.git, this.topOf(root));
  }

  /** A broken store is reported by itself, and is no reason to stop an action that a built-in rule looks at. */
  private sessionEvents<Kind extends "tests" | "wrote-tests">(kind: Kind, limit: number): NamedEvent<Kind>[] {
    const { session, world } = this.from;
    const query = { kind, session, limit, asStored: true } as NamedQuery<Kind>;
    return (session !== undefined && world.fetched.get(JSON.stringify(query), () => this.from.events(query))) || [];
  }

  private events<Kind extends EventKind>(query: NamedQuery<Kind>): NamedEvent<Kind>[] {
    return known(
      this.from.world.fetched.get(JSON.stringify(query), () => this.from.events(query)),
      "the history can't be read",
    );
  }

  private async fingerprints(): Promise<Fingerprints> {
    return new (await import("./git/fingerprint.ts")).Fingerprints(this.from.world, this.from.isOurs);
  }
}
