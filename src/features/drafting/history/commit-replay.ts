import type { Effect, FileEffect } from "../../../core/effect.ts";
import { Unreadable } from "../../../core/evidence/history.ts";
import { filtersOf, lineFiltersOf } from "../../../core/filters/table.ts";
import { mayConcern } from "../../../core/match/candidates.ts";
import type { MatchContext } from "../../../core/match/context.ts";
import { nativeSearch } from "../../../core/match/regex.ts";
import { memo } from "../../../core/memo.ts";
import { OutOfTime } from "../../../core/out-of-time.ts";
import { isWithin } from "../../../core/paths.ts";
import { requirementsOf } from "../../../core/requirements/table.ts";
import { type Condition, type Constraint, triggerOf } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";
import { type Finding, judge } from "../../../core/verdict/judge.ts";
import { effectsOf } from "../../../enforce/effects.ts";
import { inGroups, runStep } from "../../../enforce/time-limit.ts";
import { ExampleChecks } from "../../../facts/example/checks.ts";
import type { Project } from "../../../project/project.ts";
import { belongsToRules } from "../../../rules/load/folder.ts";
import { quoted } from "../../../shell/quote.ts";
import type { FileDiff, Hunk } from "../../audit/diff-format.ts";
import { ReplayedSession } from "../testing/replayed-session.ts";
import { blobTexts, type MergedCommit, mergedCommits } from "./merged-commits.ts";

interface CommitHit {
  commit: string;
  time: string;
  subject: string;
  /** What the rule objects to in it. */
  observed: string;
}

/** What a rule would have done to the last merged commits. */
export interface HistoryReport {
  /** How many it was tried on. None if a commit can't show what the rule is about. */
  commits: number;
  /** Why they prove little: the history is shallow, empty or unreadable. */
  caveat?: string;
  fired: number;
  /** The commits that couldn't be judged. */
  unknown: number;
  /** False for a ban on writing a path, since a commit doesn't say whether a generator wrote the file. */
  conclusive: boolean;
  /** The newest that it fired on. */
  hits: CommitHit[];
}

/** One file's change. A diff has only the changed lines of each side. */
interface Change {
  file: FileDiff;
  path: string;
  before: string;
  after: string;
}

const MOST_HITS = 20;
/** A larger change is generated or vendored. */
const MOST_DIFF_LENGTH = 500_000;
const STEP_MS = 1_500;
/** A regex that is too slow for this many commits isn't tried on the rest. */
const MOST_TIMEOUTS = 2;
const COMMITS_AT_ONCE = 50;
const WRITES = /^(write|create|edit|delete)$/;
/** The filters that need more of a file than its changed lines. */
const WHOLE_FILE = ["code", "contains"];

const textOf = (hunks: Hunk[]) => hunks.map(({ text }) => text).join("\n");
const isWrite = (condition: Condition) => WRITES.test(triggerOf(condition) ?? "");
const needsWholeFile = (condition: Condition) => WHOLE_FILE.some((key) => key in condition);

/** The conditions that a commit can show. A plain ban on committing or pushing binds agents, and people made these. */
function shownByCommits({ when, unless, require }: Constraint): Condition[] {
  if (requirementsOf(require).some(({ needsSession, runsCode }) => needsSession || runsCode)) return [];
  const isDecidable = (condition: Condition) =>
    filtersOf(condition).every(({ key, needsSession }) => key !== "branch" && !(needsSession && condition[key]));
  if (!unless.every(isDecidable)) return [];
  return when.filter(isDecidable).filter((condition) => {
    const both = [condition, ...unless];
    if (isWrite(condition)) return true;
    if (require?.changed || both.some(({ changed }) => changed))
      return Boolean(condition.finish ?? condition.run?.some((run) => /\b(commit|push|pr)\b/.test(run)));
    return both.some(({ text }) => text) && Boolean(condition.run?.some((run) => /\bcommit\b/.test(run)));
  });
}

/** The rule without what needs a whole file, to find the changes whose files are worth reading. */
function forChangedLines(rule: Constraint): Constraint {
  const withoutContains = (condition: Condition) =>
    Object.fromEntries(Object.entries(condition).filter(([key]) => key !== "contains"));
  return { ...rule, when: rule.when.map(withoutContains), unless: rule.unless.filter((each) => !needsWholeFile(each)) };
}

/** A commit as the actions that would have made it, judged through the same matching as the hook. */
class ReplayedCommit {
  readonly commit: MergedCommit;
  readonly changes: Change[];
  private readonly project: Project;
  private readonly checks = new ExampleChecks({});
  private readonly contextOf = memo((changes: Change[]) => this.context(changes));
  private steps?: MatchContext[];

  constructor(project: Project, commit: MergedCommit) {
    this.project = project;
    this.commit = commit;
    this.changes = commit.files.flatMap((file) => {
      const path = `${project.checkout?.root}/${file.path}`;
      // A rule's own file quotes what the rule forbids.
      if (belongsToRules(project.rules.own.directory, path)) return [];
      const [before, after] = file.size > MOST_DIFF_LENGTH ? ["", ""] : [textOf(file.removed), textOf(file.added)];
      return { file, path, before, after };
    });
  }

  judgeWrites(rule: Constraint, changes = this.changes): Finding | undefined {
    return judge(rule, this.contextOf(changes));
  }

  /** The commit itself, and the push, pull request and finish that it stands for. These three have no known text. */
  judgeSteps(rule: Constraint): Finding | undefined {
    if (!this.steps) {
      const context = this.context([]);
      const { root } = this.project;
      const commands = [`git commit -m ${quoted(this.commit.message)}`, "git push", "gh pr create"];
      const actions = [
        ...commands.map((command) => ({ kind: "shell" as const, command })),
        { kind: "finish" as const },
      ];
      this.steps = actions.map((action) => ({ ...context, analysis: effectsOf(action, { cwd: root }, context.facts) }));
    }
    const readsText = [...rule.when, ...rule.unless].some(({ text }) => text);
    return this.steps
      .slice(0, readsText ? 1 : undefined)
      .map((context) => (mayConcern(context.analysis.effects)(rule) ? judge(rule, context) : undefined))
      .find((finding) => finding?.violation || finding?.unchecked);
  }

  private context(changes: Change[]): MatchContext {
    const { root, environment } = this.project;
    const paths = this.changes.map(({ path }) => path);
    const before = new Map(
      changes.filter(({ file }) => file.kind !== "create").map((each) => [each.path, each.before]),
    );
    const world = Object.assign(new ReplayedSession(root, environment.home), {
      text: (path: string) => before.get(path),
      uncommitted: () => paths.map((path) => ({ path, states: ["staged" as const] })),
      changedInSession: () => paths,
      sinceMergeBase: () => paths,
      unpushed: () => paths,
    });
    const effects: Effect[] = changes.map(
      ({ file: { kind }, path, after }): FileEffect => ({
        kind,
        path,
        change: kind === "delete" ? undefined : { kind: "replace", text: after },
      }),
    );
    return {
      analysis: { effects, unresolved: [] },
      facts: world,
      history: world,
      checks: this.checks,
      required: [],
      area: { rootOf: (path) => (isWithin(root, path) ? root : undefined), covers: () => true },
      search: nativeSearch,
    };
  }
}

/** Tries one rule on commits. */
class RuleReplay {
  private readonly project: Project;
  private readonly writes: Constraint;
  private readonly steps: Constraint;
  private timeouts = 0;

  constructor(project: Project, rule: Constraint) {
    const when = shownByCommits(rule);
    this.project = project;
    this.writes = { ...rule, when: when.filter(isWrite) };
    this.steps = { ...rule, when: when.filter((condition) => !isWrite(condition)) };
  }

  get applies(): boolean {
    return this.writes.when.length + this.steps.when.length > 0;
  }

  async report(commits: ReplayedCommit[]): Promise<HistoryReport> {
    const tried = this.applies ? commits : [];
    const findings = await inGroups(tried, (commit) => this.judge(commit), COMMITS_AT_ONCE);
    const hits = tried.flatMap(({ commit: { id, time, message } }, at) => {
      const { violation, unchecked } = findings[at] ?? {};
      const subject = excerpt(message.split("\n", 1)[0] ?? "", 100);
      return violation && !unchecked ? { commit: id, time, subject, observed: violation.evidence.observed } : [];
    });
    const isPathBan = (each: Condition) =>
      (each.write ?? each.edit) !== undefined && lineFiltersOf(each).length === 0 && !this.writes.require;
    return {
      commits: tried.length,
      fired: hits.length,
      unknown: findings.filter((finding) => finding?.unchecked).length,
      conclusive: !this.writes.when.some(isPathBan),
      hits: hits.slice(0, MOST_HITS),
    };
  }

  private async judge(commit: ReplayedCommit): Promise<Finding | undefined> {
    const { writes, steps } = this;
    try {
      const isWhole = [...writes.when, ...writes.unless].some(needsWholeFile);
      const written = isWhole
        ? await this.judgeWholeFiles(commit)
        : writes.when.length > 0
          ? await this.step(() => commit.judgeWrites(writes))
          : undefined;
      return written?.violation || steps.when.length === 0 ? written : await this.step(() => commit.judgeSteps(steps));
    } catch (error) {
      if (!(error instanceof OutOfTime || error instanceof Unreadable)) throw error;
      return { constraint: writes, unchecked: "it took too long" };
    }
  }

  /** Reading and parsing every version of every file would take minutes, so the changed lines are tried first. */
  private async judgeWholeFiles(commit: ReplayedCommit): Promise<Finding | undefined> {
    const rough = forChangedLines(this.writes);
    const suspected = await Promise.all(
      commit.changes.map((change) => [change]).map((one) => this.step(() => commit.judgeWrites(rough, one))),
    );
    const suspects = commit.changes.filter((_, at) => suspected[at]?.violation);
    const ids = suspects.flatMap(({ file: { blobs } }) => [blobs.before ?? [], blobs.after ?? []].flat());
    const texts = await blobTexts(this.project, ids);
    for (const change of suspects) {
      const { before = "", after = "" } = change.file.blobs;
      const whole = [
        { ...change, before: texts.get(before) ?? change.before, after: texts.get(after) ?? change.after },
      ];
      const finding = await this.step(() => commit.judgeWrites(this.writes, whole));
      if (finding?.violation) return finding;
    }
    return undefined;
  }

  private step(work: () => Finding | undefined): Promise<Finding | undefined> {
    const guarded = () => {
      if (this.timeouts >= MOST_TIMEOUTS) throw new OutOfTime();
      // The time limit stops the work without running `finally`, so only a step that timed out stays counted.
      this.timeouts++;
      try {
        return work();
      } finally {
        this.timeouts--;
      }
    };
    return runStep(guarded, STEP_MS);
  }
}

const replayed = memo((project: Project) => memo((commit: MergedCommit) => new ReplayedCommit(project, commit)));

/** What each rule would have done to the project's last merged commits, from one reading of them. */
export async function replayCommits(project: Project, rules: Constraint[]): Promise<HistoryReport[]> {
  const replays = rules.map((rule) => new RuleReplay(project, rule));
  const { commits, caveat } = await mergedCommits(
    project,
    replays.some(({ applies }) => applies),
  );
  const all = commits.map(replayed(project));
  const reports: HistoryReport[] = [];
  for (const replay of replays) reports.push({ ...(await replay.report(all)), caveat });
  return reports;
}
