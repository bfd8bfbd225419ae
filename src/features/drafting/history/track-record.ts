import type { Constraint } from "../../../core/rule/constraint.ts";
import type { Project } from "../../../project/project.ts";
import { type BacktestOptions, type BacktestReport, backtest } from "../testing/backtest.ts";
import { type PrescribedReport, replayCommands } from "./command-replay.ts";
import { type HistoryReport, replayCommits } from "./commit-replay.ts";

/** What a rule would have stopped. The fields of `BacktestReport` are about past sessions. */
export interface TrackRecord extends BacktestReport {
  /** Absent, like `prescribed`, when only named transcripts were replayed. */
  history?: HistoryReport;
  prescribed?: PrescribedReport;
  /** The accepted work that it fires on, as a sentence. Such a rule should be narrowed, or only warn. */
  objection?: string;
}

/** Even a good rule was broken now and then, which is why someone wrote it down. */
const TOLERATED = { shareOfCommits: 0.01, actions: 10, shareOfActions: 0.001, shareOfRelevant: 0.5 };

type Replays = Pick<TrackRecord, "history" | "prescribed"> & Partial<BacktestReport>;

function objectionTo({ response, require }: Constraint, record: Replays): string | undefined {
  const { history, prescribed, fired = 0, fired_on_success = 0, relevant = 0, actions = 0 } = record;
  // What a rule asks about may well have been approved at the time, and instructions also describe steps that need approval.
  const denies = response !== "ask";
  const command = prescribed?.hits.find(({ source }) => denies || !/:\d+$/.test(source));
  const inSessions = require
    ? fired > Math.max(TOLERATED.actions, TOLERATED.shareOfRelevant * relevant) &&
      `${fired} of the ${relevant} actions that it is about in past sessions`
    : fired_on_success > Math.max(TOLERATED.actions, TOLERATED.shareOfActions * actions) &&
      `${fired_on_success} actions that succeeded in past sessions`;
  const found = [
    denies &&
      history &&
      history.certain > TOLERATED.shareOfCommits * history.commits &&
      `${history.certain} of the last ${history.commits} merged commits`,
    command && `\`${command.command}\`, which is in ${command.source}`,
    denies && inSessions,
  ].filter(Boolean);
  return found.length > 0 ? `It fires on accepted work: ${found.join("; ")}.` : undefined;
}

/** Replays rules over merged commits, prescribed commands and past sessions. They needn't be saved. */
export async function trackRecords(
  project: Project,
  rules: Constraint[],
  options: BacktestOptions = {},
): Promise<TrackRecord[]> {
  if (rules.length === 0) return [];
  if (options.paths?.length) return backtest(project, rules, options);
  options.onProgress?.({ done: 0, total: 0, running: ["trying the rules on the repository's history"] });
  const [history, prescribed, sessions] = await Promise.all([
    replayCommits(project, rules),
    replayCommands(project, rules),
    backtest(project, rules, options),
  ]);
  return sessions.map((report, at) => {
    const record = { ...report, history: history[at], prescribed: prescribed[at] };
    return { ...record, objection: objectionTo(rules[at] as Constraint, record) };
  });
}

export type RepositoryRecord = Pick<TrackRecord, "history" | "prescribed" | "objection">;

/** Like `trackRecords`, without past sessions, which take far longer to read. */
export async function repositoryRecord(project: Project, rule: Constraint): Promise<RepositoryRecord> {
  const [[history], [prescribed]] = await Promise.all([
    replayCommits(project, [rule]),
    replayCommands(project, [rule]),
  ]);
  return { history, prescribed, objection: objectionTo(rule, { history, prescribed }) };
}

/** For a rule that was learned from the mistakes in past sessions, where it is expected to fire. */
export async function objectionInRepository(project: Project, rule: Constraint): Promise<string | undefined> {
  return (await repositoryRecord(project, rule)).objection;
}

/** A few of the things that it fired on, one to a line. */
export function hitsOf({ history, prescribed, hits }: TrackRecord, most: number): string[] {
  return [
    ...(history?.hits ?? []).slice(0, most).map(({ commit, observed }) => `commit ${commit}: ${observed}`),
    ...(prescribed?.hits ?? []).slice(0, most).map(({ command, source }) => `${source}: ${command}`),
    ...hits.slice(0, most).map(({ action, lack }) => `a past session: ${action}${lack ? `, but ${lack}` : ""}`),
  ];
}
