import type { Circuit } from "../../core/breaker.ts";
import { inForce, type Problem } from "../../core/constraint.ts";
import type { DayScore } from "../../core/insights.ts";
import { SETUPS } from "../../hosts/setups.ts";
import { allCircuits } from "../circuits.ts";
import { hookStates } from "../host-install.ts";
import { scoredRules } from "../monitor.ts";
import { activeOverrides, type Override } from "../overrides.ts";
import { lastCall } from "../pulse.ts";
import { problemsOf } from "../reports.ts";
import { type Review, reviewsDue } from "../reviews.ts";
import type { Workspace } from "../workspace.ts";
import { historyOf } from "./history.ts";

export interface Overview {
  /** Those that have counted anything. */
  circuits: (Circuit & { constraint_id: string; statement: string })[];
  reviews: (Review & { statement: string; state: string })[];
  overrides: Override[];
  /** Those that have the hook, or have ever called it here. */
  hosts: { host: string; title: string; installed: boolean; last_called: string | null }[];
  problems: Problem[];
  rules: { in_force: number; drafts: number };
}

export async function dayScore(workspace: Workspace): Promise<DayScore> {
  const { project, constraints } = workspace;
  const history = await historyOf(workspace);
  return history.score({ repository: project.repository }, (broken) => scoredRules(constraints, broken));
}

function hostsOf(workspace: Workspace): Overview["hosts"] {
  const states = hookStates(workspace);
  return SETUPS.map(({ host: { name, title } }) => ({
    host: name,
    title,
    installed: states.some(({ host, installed }) => host === name && installed),
    last_called: lastCall(workspace, name)?.toISOString() ?? null,
  })).filter(({ installed, last_called }) => installed || last_called);
}

export async function overview(workspace: Workspace): Promise<Overview> {
  const { constraints } = workspace;
  const rules = new Map(constraints.filter(inForce).map((rule) => [rule.id, rule]));
  const statementOf = (id: string) => rules.get(id)?.statement ?? id;
  return {
    circuits: [...(await allCircuits(workspace))].map(([id, circuit]) => ({
      constraint_id: id,
      statement: statementOf(id),
      ...circuit,
    })),
    reviews: reviewsDue(workspace).map((review) => ({
      ...review,
      statement: statementOf(review.constraint_id),
      state: rules.get(review.constraint_id)?.state ?? "active",
    })),
    overrides: await activeOverrides(workspace),
    hosts: hostsOf(workspace),
    problems: problemsOf(workspace),
    rules: { in_force: rules.size, drafts: constraints.filter(({ state }) => state === "draft").length },
  };
}
