import type { InvariantCode } from "../../../project/listener.ts";
import type { InvariantProblem } from "../reports.ts";
import { Failure } from "./realm.ts";

const KINDS = {
  "constraint.compile.failed": ["error", "The file can't be loaded"],
  "constraint.execution.failed": ["error", "The check failed to run"],
  "constraint.object.unknown": ["warning", "The check reads an object that the history never has"],
  "constraint.property.unknown": ["warning", "The check reads a property that its object never has"],
  "constraint.result.boolean": ["warning", "The check returns true or false, and both pass"],
  "constraint.reads.nothing": ["warning", "The check reads nothing"],
  "runtime.execution.unresolved_time": ["error", "The selected time is past the history's end"],
  "mutation.execution.failed": ["error", "The mutation failed to run"],
} as const;

export interface ProblemSource {
  source: Pick<InvariantCode, "name">;
  id?: string;
}

export function problem(
  type: keyof typeof KINDS,
  { source, id }: ProblemSource,
  cause: string | Failure,
  suggestions: string[] = [],
): InvariantProblem {
  const [severity, title] = KINDS[type];
  const { message, line } = typeof cause === "string" ? new Failure(cause) : cause;
  const instance = line ? `${source.name}:${line}` : source.name;
  const detail = id === undefined ? message : `${id}: ${message}`;
  return { type, title, severity, detail, instance, metric_id: type, context: { constraint_id: id }, suggestions };
}

/** Anything else that is thrown is a fault of ours. */
export function asFailure(thrown: unknown): Failure {
  if (thrown instanceof Failure) return thrown;
  throw thrown;
}
