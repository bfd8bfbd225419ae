import type { Circuit } from "./breaker.ts";
import type { Condition, Constraint, Response, Severity } from "./constraint.ts";
import type { Context } from "./context.ts";
import { stops } from "./decide.ts";
import { type Effect, isFileEffect } from "./effect.ts";
import { filtersOf, lineFiltersOf } from "./filters/table.ts";
import type { Match } from "./match.ts";
import { displayPath, isAbsolute } from "./paths.ts";
import { excerpt } from "./redact.ts";

export interface Violation {
  constraint_id: string;
  statement: string;
  severity: Severity;
  response: Response;
  /** What to do instead. */
  message: string;
  evidence: { observed: string; expected: string };
  /** For a Constraint Monitor rule: its severity in that tool's words, and its advice. `message` is then its message. */
  level?: string;
  suggestion?: string;
  /** For a `pattern`: the regex, how often it matched, and in which file. */
  pattern?: string;
  matches?: number;
  file_path?: string;
  /** The action isn't forbidden: `evidence.expected` says what would let it through. */
  unmet?: boolean;
  /** It is a model's opinion. */
  judged?: boolean;
  /** The rule's circuit breaker, if it has counted anything. */
  circuit?: Circuit;
}

const VERBS = { create: "creates", edit: "edits", delete: "deletes", read: "reads" };

export function describeCondition(condition: Condition): string {
  const { limits, ...keys } = condition;
  return Object.entries({ ...keys, ...limits })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${Array.isArray(value) ? value.join(", ") : value}`)
    .join("; ");
}

export function showPath(path: string, { territory, facts }: Context): string {
  return excerpt(displayPath(path, territory.rootOf(path), facts.home));
}

/** The first few items, as "a, b, c and 2 more". */
export function listed(items: readonly string[], most = 3): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

function describeEffect(effect: Effect, context: Context): string {
  if (effect.kind === "run") return `runs \`${excerpt(effect.source)}\``;
  if (effect.kind === "call") return `calls ${excerpt(effect.tool)}`;
  if (effect.kind === "finish") return "the turn is ending";
  if (effect.kind === "audit") return `the ${effect.scope} audit runs`;
  if (effect.kind === "line") return `runs \`${excerpt(effect.text)}\``;
  if (effect.kind === "prompt") return "the prompt matches this rule";
  const verb = effect.moved && effect.kind === "delete" ? "moves" : VERBS[effect.kind];
  const subject = effect.via ? `\`${excerpt(effect.via.source)}\` ` : "";
  return `${subject}${verb} ${showPath(effect.path, context)}`;
}

export function describeMatch({ condition, effect, line }: Match, context: Context): string {
  const notes = [describeEffect(effect, context)];
  if (line !== undefined && (isFileEffect(effect) || effect.kind === "call")) {
    const verb = effect.kind === "call" || condition.pattern ? "with" : lineFiltersOf(condition).at(-1)?.change;
    notes.push(`${verb} \`${excerpt(line, 160)}\``);
  }
  const list = (files: string[]) =>
    listed(files.map((each) => (isAbsolute(each) ? showPath(each, context) : excerpt(each))));
  notes.push(...filtersOf(condition).flatMap(({ key, note }) => note?.(condition[key], effect, context, list) ?? []));
  return notes.join(", ");
}

export function violationOf(constraint: Constraint, evidence: Violation["evidence"]): Violation {
  const { id, statement, severity, advice, state, violationFields } = constraint;
  const response = state === "retiring" && stops(constraint.response) ? "warn" : constraint.response;
  return {
    constraint_id: id,
    statement,
    severity,
    response,
    message: advice || statement,
    evidence,
    ...violationFields,
  };
}
