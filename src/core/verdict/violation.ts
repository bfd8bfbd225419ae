import { filtersOf, lineFiltersOf } from "../filters/table.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { displayPath, isAbsolute } from "../paths.ts";
import type { Condition, Constraint, Response, Severity } from "../rule/constraint.ts";
import { excerpt } from "../secrets/redact.ts";
import { type RunningTask, taskChain } from "../task.ts";
import type { Circuit } from "./breaker.ts";
import { stops } from "./verdict.ts";

/** The part of an action that a rule matched. Its texts are redacted, and end with "…" where they were cut. */
export interface Offence {
  kind: "run" | "create" | "edit" | "delete" | "move" | "read" | "call" | "prompt" | "finish" | "audit";
  /** The command that runs, or that touches the file. */
  command?: string;
  /** The file's path, the tool's name or the audit's scope. */
  target?: string;
  /** The line of content that matched. */
  line?: string;
  change?: "adding" | "removing";
}

export interface Violation {
  constraint_id: string;
  statement: string;
  severity: Severity;
  response: Response;
  /** What to do instead. */
  message: string;
  evidence: { observed: string; expected: string };
  /** What `evidence.observed` describes, as data for the history. A decision leaves it out. */
  offence?: Offence;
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

const describeValue = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : value);

export function describeCondition(condition: Condition): string {
  const { limits, ...keys } = condition;
  return Object.entries({ ...keys, ...limits })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${[value].flat().map(describeValue).join(", ")}`)
    .join("; ");
}

export function showPath(path: string, { area, facts }: MatchContext): string {
  return excerpt(displayPath(path, area.rootOf(path), facts.home));
}

/** The first few items, as "a, b, c and 2 more". */
export function listed(items: readonly string[], most = 3): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function offenceOf({ condition, effect, line }: Match, context: MatchContext): Offence {
  if (effect.kind === "run") {
    const code = condition.code && line !== undefined && { line: excerpt(line, 160), change: "adding" as const };
    return { kind: "run", command: excerpt(effect.source), ...code };
  }
  if (effect.kind === "line") return { kind: "run", command: excerpt(effect.text) };
  if (effect.kind === "audit") return { kind: "audit", target: effect.scope };
  if (effect.kind === "finish" || effect.kind === "prompt") return { kind: effect.kind };
  const change = effect.kind === "call" || condition.pattern ? undefined : lineFiltersOf(condition).at(-1)?.change;
  const quoted = line !== undefined && { line: excerpt(line, 160), change };
  if (effect.kind === "call") return { kind: "call", target: excerpt(effect.tool), ...quoted };
  return {
    kind: effect.moved && effect.kind === "delete" ? "move" : effect.kind,
    command: effect.via && excerpt(effect.via.source),
    target: showPath(effect.path, context),
    ...quoted,
  };
}

function describeEffect({ kind, command, target }: Offence): string {
  if (kind === "run") return `runs \`${command}\``;
  if (kind === "finish") return "the turn is ending";
  if (kind === "audit") return `the ${target} audit runs`;
  if (kind === "prompt") return "the prompt matches this rule";
  return `${command === undefined ? "" : `\`${command}\` `}${kind}s ${target}`;
}

/** How the command line reaches a task, as in "`make fresh` > fresh > down (Makefile)". */
function describeChain(task: RunningTask, context: MatchContext): string {
  const chain = taskChain(task);
  const links = chain.map(({ names, file }) =>
    names.length > 0 ? `${excerpt(names.join(" > "))} (${showPath(file, context)})` : showPath(file, context),
  );
  return [`\`${excerpt(chain[0]?.command ?? "")}\``, ...links].join(" > ");
}

export function describeMatch({ condition, effect }: Match, offence: Offence, context: MatchContext): string {
  const notes = [describeEffect(offence)];
  if (offence.line !== undefined) notes.push(`${offence.change ?? "with"} \`${offence.line}\``);
  const list = (files: string[]) =>
    listed(files.map((each) => (isAbsolute(each) ? showPath(each, context) : excerpt(each))));
  notes.push(
    ...filtersOf(condition).flatMap(({ key, note }) => note?.(condition[key], effect, context, list, condition) ?? []),
  );
  if (effect.task) notes.push(`reached through ${describeChain(effect.task, context)}`);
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
