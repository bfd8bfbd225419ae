import { existsSync } from "node:fs";
import { messageOf } from "../../../core/errors.ts";
import { inForce, type Problem } from "../../../core/rule/constraint.ts";
import { DAY } from "../../../core/time.ts";
import { CIRCUIT_STATES, type Circuit, type CircuitState } from "../../../core/verdict/breaker.ts";
import { allCircuits } from "../../../enforce/overrides/circuits.ts";
import { activeOverrides, type Override } from "../../../enforce/overrides/overrides.ts";
import { problemsOf, shortPath } from "../../../project/problems.ts";
import type { Project } from "../../../project/project.ts";
import { hookStates } from "../../../setup/host-install.ts";
import { gapsIn } from "../../changes/health.ts";
import type { LearnedRule } from "../../learning/index.ts";
import { observationsFolder } from "../../learning/places.ts";
import { type Review, reviewsDue } from "../../lifecycle/reviews.ts";
import { type ConstraintSummary, summaries } from "../../lifecycle/rule-details.ts";
import { type Compliance, complianceOf } from "./compliance.ts";
import { saveScores } from "./metadata.ts";
import { scoresOf } from "./scores.ts";

export interface Status extends Compliance {
  /** `degraded` while there are problems. */
  status: "operational" | "degraded";
  last_updated: string;
  session_id: string;
  root: string;
  /** Where the project's rules are. */
  directory: string;
  /** The revision that they come from, when the checkout has no rules folder. */
  revision?: string;
  /** The worst state, and each circuit that has counted anything. */
  circuit: { state: CircuitState; constraints: (Circuit & { constraint_id: string })[] };
  /** The project's and the person's. */
  active: (ConstraintSummary & { value_score?: number })[];
  drafts: ConstraintSummary[];
  violations_30d: number;
  overrides: Override[];
  reviews: Review[];
  /** Rules that might be retired. */
  suggestions: { constraint_id: string; recommendation: string }[];
  /** The rules in force that came from observations. */
  learned: LearnedRule[];
  /** Pack → how many of its rules are on. */
  packs: Record<string, number>;
  hosts: { host: string; title: string; installed: boolean }[];
  /** Why copies of unsaved work aren't being kept, wholly or in part. Empty while they are. */
  undo_gaps: string[];
  problems: Problem[];
}

async function recorded(project: Project, session?: string) {
  const { history, runtime } = project;
  return {
    circuits: [...(await allCircuits(project))].map(([constraint_id, circuit]) => ({ constraint_id, ...circuit })),
    violations: await history.count({ kind: "violation", since: runtime.now() - 30 * DAY }),
    compliance: await complianceOf(project, session),
    scores: await scoresOf(project),
    overrides: await activeOverrides(project),
  };
}

/** It also brings the value scores in `metadata.json` up to date. What can't be read becomes a problem in the report. */
export async function status(project: Project, session?: string): Promise<Status> {
  const { runtime } = project;
  const { constraints, own } = project.rules;
  const problems = problemsOf(project);
  const orProblem = async <Value>(file: string, read: () => Value | Promise<Value>): Promise<Value | undefined> => {
    try {
      return await read();
    } catch (error) {
      problems.push({ file: shortPath(project, file), message: messageOf(error) });
      return undefined;
    }
  };
  const history = await orProblem(runtime.storeFile, () => recorded(project, session));
  const { circuits = [], violations = 0, overrides = [], scores = [] } = history ?? {};
  if (history && !own.revision) await orProblem(`${own.directory}/metadata.json`, () => saveScores(project, scores));
  const values = new Map(scores.map((score) => [score.constraint_id, score.value_score]));
  const written = constraints.filter(({ origin }) => origin !== "pack");
  const packs: Status["packs"] = {};
  for (const { pack } of constraints) if (pack) packs[pack] = (packs[pack] ?? 0) + 1;
  const folder = observationsFolder(project);
  const effects = existsSync(folder)
    ? await orProblem(folder, async () => (await import("../../learning/effects.ts")).effectsOfRules(project))
    : undefined;
  problems.push(...(effects?.problems ?? []));
  const stalled = project.rules.team.joined ? (await import("../../team/news.ts")).stalledSyncs(project) : [];
  problems.push(...stalled.map((text) => ({ file: "team", message: `${text} To try again: constraints team sync` })));
  const hosts = await hookStates(project);
  return {
    root: project.root,
    directory: shortPath(project, own.directory),
    revision: own.revision,
    circuit: {
      state: CIRCUIT_STATES.findLast((state) => circuits.some((each) => each.state === state)) ?? "CLOSED",
      constraints: circuits,
    },
    active: summaries(project, written.filter(inForce)).map((summary) => ({
      ...summary,
      value_score: values.get(summary.id),
    })),
    drafts: summaries(
      project,
      written.filter(({ state }) => state === "draft"),
    ),
    violations_30d: violations,
    ...(history?.compliance ?? { compliance_score: 10, active_violations: 0, risk_level: "low" }),
    status: problems.length > 0 ? "degraded" : "operational",
    last_updated: new Date(runtime.now()).toISOString(),
    session_id: session ?? "default",
    overrides,
    reviews: reviewsDue(project),
    suggestions: scores
      .filter(({ recommendation }) => recommendation !== "keep")
      .map(({ constraint_id, recommendation }) => ({ constraint_id, recommendation })),
    learned: effects?.learned ?? [],
    packs,
    hosts,
    undo_gaps: gapsIn(project).map(({ message, fix }) => `${message} ${fix}`),
    problems,
  };
}
