import { filtersOf, lineFiltersOf } from "../../../core/filters/table.ts";
import { memo } from "../../../core/memo.ts";
import { requirementsOf } from "../../../core/requirements/table.ts";
import { type Condition, type Constraint, triggerOf } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";
import type { Finding } from "../../../core/verdict/judge.ts";
import type { Project } from "../../../project/project.ts";
import { judgeAll } from "./judge-all.ts";
import { blobTexts, type MergedCommit, mergedCommits } from "./merged-commits.ts";
import { mayFireOn, ReplayedCommit } from "./replayed-commit.ts";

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
  /** Why the result is weak evidence: the history is shallow, empty or unreadable. */
  caveat?: string;
  fired: number;
  /** The commits that couldn't be judged. */
  unknown: number;
  /** How many it fired on, not counting bans on writing a path: a commit doesn't say whether a generator wrote a file. */
  certain: number;
  /** False if such a ban accounts for some of the hits. */
  conclusive: boolean;
  /** The newest that it fired on. */
  hits: CommitHit[];
}

type Findings = (Finding | undefined)[];

const MOST_HITS = 20;
const WRITES = /^(write|create|edit|delete)$/;

const isWrite = (condition: Condition) => WRITES.test(triggerOf(condition) ?? "");
const needsWholeFile = ({ code, contains }: Condition) => Boolean(code ?? contains);

/** A ban on the code that a commit adds is a ban on writing that code. */
function asWrite(condition: Condition): Condition {
  const { run, changed = ["**"], ...filters } = condition;
  return filters.code && !filters.text && run?.includes("git commit") ? { ...filters, write: changed } : condition;
}

/** The conditions that a commit can show. A plain ban on committing or pushing is left out: it is for agents, not people. */
function shownByCommits({ when, unless, require }: Constraint): Condition[] {
  if (requirementsOf(require).some(({ needsSession, runsCode }) => needsSession || runsCode)) return [];
  const isDecidable = (condition: Condition) =>
    filtersOf(condition).every(({ key, needsSession }) => key !== "branch" && !(needsSession && condition[key]));
  if (!unless.every(isDecidable)) return [];
  return when
    .filter(isDecidable)
    .map(asWrite)
    .filter((condition) => {
      const both = [condition, ...unless];
      if (isWrite(condition)) return true;
      if (both.some(needsWholeFile)) return false;
      if (require?.changed || both.some(({ changed }) => changed))
        return Boolean(condition.finish ?? condition.run?.some((run) => /\b(commit|push|pr)\b/.test(run)));
      return both.some(({ text }) => text) && Boolean(condition.run?.some((run) => /\bcommit\b/.test(run)));
    });
}

/** The rule without what needs a whole file, to find the changes whose files are worth reading. */
function forChangedLines(rule: Constraint): Constraint {
  const when = rule.when.map(({ contains: _, ...condition }) => condition);
  return { ...rule, when, unless: rule.unless.filter((each) => !needsWholeFile(each)) };
}

/** Tries one rule on commits. */
class RuleReplay {
  private readonly project: Project;
  private readonly writes: Constraint;
  private readonly steps: Constraint;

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
    const findings = await this.judge(tried);
    const hits = tried.flatMap(({ commit: { id, time, message } }, at) => {
      const { violation, unchecked } = findings[at] ?? {};
      if (!violation || unchecked) return [];
      const subject = excerpt(message.split("\n", 1)[0] ?? "", 100);
      return { commit: id, time, subject, observed: violation.evidence.observed };
    });
    const isPathBan = (each: Condition) =>
      (each.write ?? each.edit) !== undefined && lineFiltersOf(each).length === 0 && !this.writes.require;
    const others = [...this.writes.when.filter((each) => !isPathBan(each)), ...this.steps.when];
    const certain =
      hits.length > 0 && this.writes.when.some(isPathBan)
        ? (await new RuleReplay(this.project, { ...this.writes, when: others }).report(commits)).fired
        : hits.length;
    return {
      commits: tried.length,
      fired: hits.length,
      unknown: findings.filter((finding) => finding?.unchecked).length,
      certain,
      conclusive: certain === hits.length,
      hits: hits.slice(0, MOST_HITS),
    };
  }

  private async judge(commits: ReplayedCommit[]): Promise<Findings> {
    const { writes, steps } = this;
    const written = [...writes.when, ...writes.unless].some(needsWholeFile)
      ? await this.judgeWholeFiles(commits)
      : await this.all(writes, commits, (commit) =>
          commit.judgeWrites(
            writes,
            commit.changes.filter((change) => mayFireOn(writes, change)),
          ),
        );
    const done = await this.all(steps, commits, (commit) => commit.judgeSteps(steps));
    return commits.map((_, at) => (written[at]?.violation ? written[at] : (done[at] ?? written[at])));
  }

  /** Reading and parsing every version of every file would take minutes, so the changed lines are tried first. */
  private async judgeWholeFiles(commits: ReplayedCommit[]): Promise<Findings> {
    const { writes } = this;
    const rough = forChangedLines(writes);
    const changes = commits.flatMap((commit) => commit.changes.map((change) => ({ commit, change })));
    const suspected = await this.all(rough, changes, ({ commit, change }) =>
      mayFireOn(rough, change) ? commit.judgeWrites(rough, [change]) : undefined,
    );
    const findings = new Map<ReplayedCommit, Finding | undefined>();
    for (const [at, { commit }] of changes.entries()) if (suspected[at]?.unchecked) findings.set(commit, suspected[at]);
    let suspects = changes.filter((_, at) => suspected[at]?.violation && !suspected[at].unchecked);
    const ids = suspects.flatMap(({ change }) => Object.values(change.file.blobs).filter((id) => id !== undefined));
    const texts = await blobTexts(this.project, ids);
    // One file is enough to show that a rule fires on a commit, so each round reads one more file of each commit.
    while (suspects.length > 0) {
      const round = [...new Map(suspects.map((each) => [each.commit, each])).values()];
      const found = await this.all(writes, round, ({ commit, change }) => {
        const { before = "", after = "" } = change.file.blobs;
        const whole = { before: texts.get(before) ?? change.before, after: texts.get(after) ?? change.after };
        return commit.judgeWrites(writes, [{ file: change.file, path: change.path, ...whole }]);
      });
      for (const [at, { commit }] of round.entries()) if (found[at]?.violation) findings.set(commit, found[at]);
      suspects = suspects.filter((each) => !round.includes(each) && !findings.has(each.commit));
    }
    return commits.map((commit) => findings.get(commit));
  }

  private async all<Item>(rule: Constraint, items: Item[], work: (item: Item) => Findings[number]): Promise<Findings> {
    return rule.when.length > 0 ? judgeAll(items, work, { constraint: rule, unchecked: "it took too long" }) : [];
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
  return Promise.all(replays.map(async (replay) => ({ ...(await replay.report(all)), caveat })));
}
