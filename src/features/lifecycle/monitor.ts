import { join } from "node:path";
import { checkScore, type Risk, riskOf } from "../../core/rule/compliance.ts";
import { inForce } from "../../core/rule/constraint.ts";
import { MONITOR_FILES } from "../../core/rule/monitor.ts";
import type { Decision } from "../../core/verdict/decide.ts";
import { readIfThere, writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";

/** The keys that Constraint Monitor's `check --json` has. */
export interface CheckScore {
  suggestions: string[];
  compliance: number;
  risk: Risk;
  total_constraints: number;
  violated_constraints: number;
}

/** The score is about the rules that people wrote, so a built-in rule counts only when it is broken. */
export function scoreCheck(project: Project, { violations }: Decision): CheckScore {
  const written = new Set(
    [...project.rules.own.constraints, ...project.rules.personal.constraints].filter(inForce).map(({ id }) => id),
  );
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

/** Adds or changes rules in the project's Monitor file, which is made if there is none. `source` names the text in errors. */
export async function updateMonitor(
  project: Project,
  text: string,
  source: string,
): Promise<{ file: string; ids: string[] }> {
  const { mergeRules, parseUpdate } = await import("../../rules/monitor/edit.ts");
  const rules = parseUpdate(text, source);
  const file = project.rules.own.monitorFile ?? join(project.rulesRoot, MONITOR_FILES[0]);
  const ids = rules.map(({ id }) => String(id));
  return project.history.audited(undefined, undefined, () => {
    writeAtomically(file, mergeRules(readIfThere(file), rules, file));
    return [`update ${ids.join(", ")}`, { file, ids }];
  });
}
