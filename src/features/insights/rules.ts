import { readFileSync } from "node:fs";
import type { EventKind } from "../../core/events/events.ts";
import type { Constraint, Problem, State } from "../../core/rule/constraint.ts";
import { FIRST_VERSION, MOVES } from "../../core/rule/lifecycle.ts";
import type { Circuit } from "../../core/verdict/breaker.ts";
import { allCircuits } from "../../enforce/overrides/circuits.ts";
import { activeOverrides, type Override } from "../../enforce/overrides/overrides.ts";
import type { Project } from "../../project/project.ts";
import { constraintText } from "../../rules/format/constraint-text.ts";
import { findEvenIfBroken, problemsIn, unloadedRules } from "../lifecycle/broken-rules.ts";
import { type ConstraintSummary, summaries } from "../lifecycle/rule-details.ts";
import { RuleFile } from "../lifecycle/rule-edits.ts";
import { historyOf } from "./history.ts";
import { type Score, scoresOf } from "./status/scores.ts";

export interface RuleRow extends ConstraintSummary {
  /** Over all time. */
  violations: number;
  last_violated?: string;
  value?: Pick<Score, "value_score" | "quality" | "components" | "contributions" | "recommendation">;
  circuit?: Circuit;
  override?: Override;
  /** What keeps its file from loading. If it is `enabled`, its last good text is enforced. */
  problems: Problem[];
}

export interface RulePage extends RuleRow {
  advice: string;
  /** Its file or, for a rule that has none of its own, the same rule in our format. */
  text: string;
  source?: string;
  reviewed?: string;
  version?: string;
  /** The saved ones, oldest first. */
  versions: { version: string; text: string }[];
  /** The states that it can go to. */
  moves: State[];
  /** It can be switched on and off. */
  switchable: boolean;
  /** What people have done to it, newest first. */
  changes: { timestamp: string; what: string; by: string; reason?: string }[];
}

const MOST_CHANGES = 20;

export async function ruleRows(
  project: Project,
  constraints = [...project.rules.known, ...unloadedRules(project)],
): Promise<RuleRow[]> {
  const history = await historyOf(project);
  const tallyOf = (kind: EventKind) => history.tally({ repository: project.repository }, kind);
  const broken = await tallyOf("violation");
  const scores = new Map((await scoresOf(project, tallyOf)).map((score) => [score.constraint_id, score]));
  const circuits = await allCircuits(project);
  const overrides = await activeOverrides(project);
  return summaries(project, constraints).map((summary, at) => {
    const tally = broken.get(summary.id);
    return {
      ...summary,
      problems: problemsIn(project, constraints[at] as Constraint).map((problem) => ({
        ...problem,
        file: summary.file,
      })),
      violations: tally?.count ?? 0,
      last_violated: tally && new Date(tally.last).toISOString(),
      value: scores.get(summary.id),
      circuit: circuits.get(summary.id),
      override: overrides.find(({ constraint_id }) => constraint_id === summary.id),
    };
  });
}

async function changesOf({ history }: Project, rule: string): Promise<RulePage["changes"]> {
  const query = { rule, limit: MOST_CHANGES };
  const changes = await history.events({ kind: "change", ...query });
  const overrides = (await history.events({ kind: "override", ...query })).map((event) => ({
    ...event,
    data: { what: "override", by: event.data.by, reason: event.data.reason },
  }));
  return [...changes, ...overrides]
    .sort((a, b) => b.seq - a.seq)
    .slice(0, MOST_CHANGES)
    .map(({ time, data }) => ({ timestamp: new Date(time).toISOString(), ...data }));
}

/** What narrows a Constraint Monitor rule has no key in our format, so it is given in a comment. */
function inOurFormat(rule: Constraint): string {
  const when = rule.when.map(({ limits, ...condition }) => condition);
  const require = rule.require && { ...rule.require, findingStands: undefined };
  const narrowed = rule.when.map(({ limits = {} }) => JSON.stringify(limits)).filter((limits) => limits !== "{}");
  const comments = [...new Set(narrowed)].map((limits) => `# Its own file narrows it: ${limits}\n`).join("");
  return constraintText({ ...rule, when, require }).replace("\n", () => `\n${comments}`);
}

export const isSwitchable = ({ origin, pack }: Constraint) =>
  origin === "project" || (origin === "pack" && pack !== "guard");

export async function rulePage(project: Project, id: string): Promise<RulePage> {
  const rule = findEvenIfBroken(project, id);
  const [row] = (await ruleRows(project, [rule])) as [RuleRow];
  const { advice, source, reviewed, version = FIRST_VERSION, state, origin, format } = rule;
  const file = (origin === "project" || origin === "personal") && !format ? new RuleFile(project, rule) : undefined;
  return {
    ...row,
    advice,
    text: file ? readFileSync(rule.file, "utf8") : inOurFormat(rule),
    source,
    reviewed,
    version: file && version,
    versions: (await file?.restorable()) ?? [],
    moves: file && row.problems.length === 0 ? MOVES[state] : [],
    switchable: isSwitchable(rule) && project.rules.known.includes(rule),
    changes: await changesOf(project, rule.id),
  };
}
