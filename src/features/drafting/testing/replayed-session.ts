import { type Analysis, isFileEffect } from "../../../core/effect.ts";
import { isGit, writesAmong } from "../../../core/evidence/changes.ts";
import { didKey, type ExpectedRuns } from "../../../core/evidence/expected-runs.ts";
import { type RunRecord, type SessionHistory, type Snapshot, Unreadable } from "../../../core/evidence/history.ts";
import type { Facts } from "../../../core/facts.ts";
import { cached } from "../../../core/memo.ts";
import { isWithin } from "../../../core/paths.ts";
import type { Condition } from "../../../core/rule/constraint.ts";
import type { CallStep } from "../../../core/transcript.ts";
import { outcomeInOutput } from "./test-output.ts";

type CallEnding = Pick<CallStep, "outcome" | "output">;

/** No fingerprint covers these. */
const UNTRACKED = /\/(\.git|node_modules)\//;

function unknown(what: string): never {
  throw new Unreadable(what);
}

/** The facts and history of a past session, as far as its steps show them. Asking for anything else throws Unreadable. */
export class ReplayedSession implements Facts, SessionHistory {
  readonly root: string;
  readonly home: string;
  readonly temp = "/tmp";
  branch?: string;
  /** Every path that was written, in order. A snapshot is a position in this list. */
  readonly writes: string[] = [];
  /** Set when a requirement was compared with a run whose result the transcript doesn't show. */
  usedUnknownRun = false;
  private readonly unknownRuns = new WeakSet<Snapshot>();
  private readonly files = new Set<string>();
  private readonly records = new Map<string, RunRecord[]>();
  private readonly done = new Set<string>();
  private readonly marks = { commit: 0, push: 0, turn: 0 };

  constructor(root: string, home: string) {
    this.root = root;
    this.home = home;
  }

  /** Records what a call did. */
  note({ effects }: Analysis, expectedRuns: ExpectedRuns | undefined, { outcome, output = "" }: CallEnding): void {
    if (outcome === "rejected" || outcome === "blocked") return;
    for (const { path } of writesAmong(effects, this.root))
      if (!UNTRACKED.test(path.slice(this.root.length))) this.writes.push(path);
    for (const claim of expectedRuns?.claims ?? []) {
      const record = this.recordOf(claim, outcome, output);
      this.records.set(claim.pattern, [record, ...cached(this.records, claim.pattern, () => []).slice(0, 4)]);
    }
    if (outcome === "failed") return;
    for (const key of expectedRuns?.did ?? []) this.done.add(key);
    for (const effect of effects) {
      if (isFileEffect(effect) && !effect.via) this.files[effect.kind === "delete" ? "delete" : "add"](effect.path);
      for (const command of ["commit", "push"] as const)
        if (isGit(effect, command)) this.marks[command] = this.writes.length;
    }
  }

  /** Whether the turn that ends here changed anything. */
  endTurn(): boolean {
    const changed = this.writes.length > this.marks.turn;
    this.marks.turn = this.writes.length;
    return changed;
  }

  kind = (path: string) => (this.files.has(path) ? ("file" as const) : undefined);
  text = () => undefined;
  names = () => [];
  contents = () => [];
  findFiles = () => ({ paths: [], complete: true });
  real = (path: string) => path;
  checkout = (path: string) => (isWithin(this.root, path) ? this.root : undefined);
  branches = () => [this.branch ?? unknown("which branch was checked out")];
  unsaved = () => unknown("which work was unsaved");
  swept = () => [];
  committed = () => true;
  gitAlias = () => undefined;
  packages = () => new Map<string, string>();

  runs = (pattern: string, dir?: string) =>
    (this.records.get(pattern) ?? []).filter((record) => dir === undefined || record.dir === dir);
  testRuns = () => unknown("how the tests last ended");
  filesGivenTest = () => unknown("which tests the agent wrote");
  approvals = () => unknown("what a person had approved");
  did = (condition: Condition) => this.done.has(didKey(condition));
  changedSince = (snapshot: Snapshot) => {
    this.usedUnknownRun ||= this.unknownRuns.has(snapshot);
    return this.writesFrom(Number(snapshot.head));
  };
  uncommitted = () => this.changesFrom(this.marks.commit).map((path) => ({ path, states: ["staged" as const] }));
  fingerprinted = (paths: string[]) => paths;
  lastCommit = () => [];
  changedInSession = () => this.writesFrom(0);
  sinceMergeBase = () => this.changesFrom(0);
  unpushed = () => this.changesFrom(this.marks.push);

  /** Where the agent's shell would have reported a run's status, its output stands in for the report. */
  private recordOf(claim: ExpectedRuns["claims"][number], outcome: CallStep["outcome"], output: string): RunRecord {
    const { run, dir, doubt, narrowed, proven, answerable, reported } = claim;
    const snapshot = { head: String(this.writes.length), changed: {} };
    const base = { command: run.source, dir };
    if (!doubt && outcome === "ok") return { ...base, outcome: "passed", snapshot };
    if (!doubt && outcome === "failed" && answerable) return { ...base, outcome: "failed", snapshot };
    if (narrowed || !reported)
      return { ...base, outcome: "unknown", why: doubt ?? "ended with no exit status that proves success" };
    const read = outcomeInOutput(output);
    // In a line that failed, a passing summary may be another command's.
    const isKnown = read === "failed" || (read === "passed" && !(proven && outcome === "failed"));
    if (!isKnown) this.unknownRuns.add(snapshot);
    return { ...base, outcome: read === "failed" ? "failed" : "passed", snapshot };
  }

  private writesFrom(position: number): string[] {
    return [...new Set(this.writes.slice(position))];
  }

  /** If the session made no edit before a commit, the commit holds someone else's changes, which are unknown. */
  private changesFrom(position: number): string[] {
    return position < this.writes.length
      ? this.writesFrom(position)
      : unknown("which files had changed outside the session");
  }
}
