import type { DayScore } from "../../core/rule/compliance.ts";
import { inForce, type Problem } from "../../core/rule/constraint.ts";
import type { Circuit } from "../../core/verdict/breaker.ts";
import { allCircuits } from "../../enforce/overrides/circuits.ts";
import { activeOverrides, type Override } from "../../enforce/overrides/overrides.ts";
import { problemsOf } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { type Review, reviewsDue } from "../lifecycle/reviews.ts";
import { historyOf } from "./history.ts";
import { type HostHook, hooksOf } from "./hooks.ts";
import { scoredRules } from "./status/compliance.ts";

export interface Overview {
  /** Those that have counted anything. */
  circuits: (Circuit & { constraint_id: string; statement: string })[];
  reviews: (Review & { statement: string; state: string })[];
  overrides: Override[];
  hosts: HostHook[];
  problems: Problem[];
  rules: { in_force: number; drafts: number };
}

export async function dayScore(project: Project): Promise<DayScore> {
  const { constraints } = project.rules;
  const history = await historyOf(project);
  return history.score({ repository: project.repository }, (broken) => scoredRules(constraints, broken));
}

export async function overview(project: Project): Promise<Overview> {
  const { constraints } = project.rules;
  const rules = new Map(constraints.filter(inForce).map((rule) => [rule.id, rule]));
  const statementOf = (id: string) => rules.get(id)?.statement ?? id;
  return {
    circuits: [...(await allCircuits(project))].map(([id, circuit]) => ({
      constraint_id: id,
      statement: statementOf(id),
      ...circuit,
    })),
    reviews: reviewsDue(project).map((review) => ({
      ...review,
      statement: statementOf(review.constraint_id),
      state: rules.get(review.constraint_id)?.state ?? "active",
    })),
    overrides: await activeOverrides(project),
    hosts: await hooksOf(project),
    problems: problemsOf(project),
    rules: { in_force: rules.size, drafts: constraints.filter(({ state }) => state === "draft").length },
  };
}
