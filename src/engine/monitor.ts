import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkScore, periodScore, type Risk, riskOf } from "../core/compliance.ts";
import { type Constraint, inForce } from "../core/constraint.ts";
import type { Decision } from "../core/decide.ts";
import { MONITOR_FILES } from "../core/monitor.ts";
import { DAY } from "../core/time.ts";
import { writeAtomically } from "../formats/files.ts";
import { totalOf } from "./journal.ts";
import type { Workspace } from "./workspace.ts";

/** The keys that Constraint Monitor's `check --json` has. */
export interface CheckScore {
  suggestions: string[];
  compliance: number;
  risk: Risk;
  total_constraints: number;
  violated_constraints: number;
}

export interface Compliance {
  /** From 4 to 10, over the last 24 hours. */
  compliance_score: number;
  active_violations: number;
  risk_level: Risk;
}

/** The score is about the rules that people wrote, so a built-in rule counts only when it is broken. */
export function scoreCheck({ own, personal }: Workspace, { violations }: Decision): CheckScore {
  const written = new Set([...own.constraints, ...personal.constraints].filter(inForce).map(({ id }) => id));
  const violated = new Set(violations.map(({ constraint_id }) => constraint_id));
  const total = new Set([...written, ...violated]).size;
  return {
    suggestions: [
      ...new Set(violations.flatMap(({ suggestion, level, message }) => suggestion ?? (level ? [] : message))),
    ],
    compliance: checkScore(total, violated.size),
    risk: riskOf(violations),
    total_constraints: total,
    violated_constraints: violated.size,
  };
}

/** How many rules the score is about. */
export function scoredRules(constraints: Constraint[], broken: { has(id: string): boolean }): number {
  return constraints.filter((each) => inForce(each) && (each.origin !== "pack" || broken.has(each.id))).length;
}

export async function complianceOf(
  { journal, constraints, runtime }: Workspace,
  session?: string,
): Promise<Compliance> {
  const query = { kind: "violation" as const, session, since: runtime.now() - DAY };
  const tally = await journal.tally(query);
  const count = totalOf(tally);
  const recent = await journal.events({ ...query, limit: 1000 });
  return {
    compliance_score: periodScore(scoredRules(constraints, tally), tally.size, count),
    active_violations: count,
    risk_level: riskOf(recent.map(({ data }) => data)),
  };
}

/** Adds or changes rules in the project's Monitor file, which is made if there is none. `source` names the text in errors. */
export async function updateMonitor(
  workspace: Workspace,
  text: string,
  source: string,
): Promise<{ file: string; ids: string[] }> {
  const { mergeRules, parseUpdate } = await import("../formats/monitor-edit.ts");
  const rules = parseUpdate(text, source);
  const file = workspace.own.monitorFile ?? join(workspace.project.rulesRoot, MONITOR_FILES[0]);
  const ids = rules.map(({ id }) => String(id));
  return workspace.audited(undefined, undefined, () => {
    writeAtomically(file, mergeRules(existsSync(file) ? readFileSync(file, "utf8") : "", rules, file));
    return [`update ${ids.join(", ")}`, { file, ids }];
  });
}
