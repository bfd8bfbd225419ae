import type { Unresolved } from "../effect.ts";
import { programName, programsOf } from "../match/run-pattern.ts";
import { anyWildcard } from "../match/wildcard.ts";
import { memo } from "../memo.ts";
import type { Constraint } from "../rule/constraint.ts";
import { excerpt } from "../secrets/redact.ts";
import { type Violation, violationOf } from "./violation.ts";

function doubt(id: string, statement: string, message: string, observed: string, source?: string): Violation {
  const evidence = { observed, expected: "an action that can be checked" };
  const offence = source === undefined ? undefined : { kind: "run" as const, command: excerpt(source) };
  return { constraint_id: id, statement, severity: "important", response: "ask", message, evidence, offence };
}

/** These violations come from no rule, so they can't be overridden. Only `ce allow` lets the action through. */
export const DOUBT_IDS = ["past-limits", "engine-failure", "unknown-delete", "unparseable"];

export function pastLimit(cause: string): Violation {
  const message = "Split it into smaller, simpler steps, and write large content with the file tools.";
  return doubt("past-limits", "Keep each action small enough to check", message, cause);
}

export function engineFailure(cause: string): Violation {
  const message =
    "Tell the person: Constraint Engine failed, so no rule was checked. `constraints status` may say why.";
  return doubt("engine-failure", "Every action must be checked", message, excerpt(cause));
}

/** A check that can't be evaluated asks if its rule is critical or `mustAsk` is set, and warns otherwise. */
export function unevaluated(constraint: Constraint, cause: string, mustAsk = false): Violation {
  const violation = violationOf(constraint, {
    observed: `this rule couldn't be checked: ${cause}`,
    expected: constraint.statement,
  });
  if (violation.response === "log" || violation.response === "warn") return violation;
  return { ...violation, response: mustAsk || constraint.severity === "critical" ? "ask" : "warn" };
}

const guardedPrograms = memo((constraints: readonly Constraint[]) => {
  const critical = constraints.filter(({ severity }) => severity === "critical");
  const programs = critical.flatMap(({ when }) => when.flatMap(({ run }) => run?.flatMap(programsOf) ?? []));
  return anyWildcard([...new Set(programs)].filter((program) => /^\w/.test(program)));
});

function guardedProgram(source: string, constraints: readonly Constraint[]): string | undefined {
  return [...new Set(source.toLowerCase().match(/[\w.+-]+/g))].map(programName).find(guardedPrograms(constraints));
}

/** An unresolved part of a command passes, except in the cases below. */
export function doubtAbout(
  { kind, source, cause }: Unresolved,
  constraints: readonly Constraint[],
): Violation | undefined {
  if (kind === "limit") return pastLimit(cause ?? "");
  if (kind === "recursive-delete") {
    const message = "Name the folder outright, or list it first and then delete what the listing shows.";
    const observed = `\`${excerpt(source)}\` deletes a folder whose path isn't known until it runs`;
    return doubt("unknown-delete", "Name what a recursive delete removes", message, observed, source);
  }
  const program = kind === "syntax" ? guardedProgram(source, constraints) : undefined;
  if (!program) return undefined;
  const observed = `\`${excerpt(source)}\` isn't valid shell (${excerpt(cause ?? "")}), and names ${program}`;
  return doubt("unparseable", "Write commands that can be parsed", "Fix the syntax, then retry.", observed, source);
}
