import { type Analysis, type Effect, type Unresolved, withWrappers } from "../effect.ts";
import type { Match, MatchContext } from "../match/context.ts";
import type { Constraint } from "../rule/constraint.ts";
import { isOwnCleaning } from "./own-cleaning.ts";

export function effectsInTasks({ withTasks }: Analysis): Effect[] {
  return withTasks?.effects.filter(({ task }) => task) ?? [];
}

/**
 * The unresolved parts of tasks that ask, as they do on the command line: what is past a limit and, in a new or changed
 * task, a recursive delete of an unknown folder.
 */
export function doubtsInTasks({ withTasks, unresolved }: Analysis): Unresolved[] {
  const parts = withTasks?.unresolved ?? [];
  const limit = [...unresolved, ...parts].find(({ kind }) => kind === "limit");
  return parts.filter(
    (part) => part === limit || (part.kind === "recursive-delete" && part.task?.isCommitted() === false),
  );
}

/** Inside a committed task, only the packs and critical `run` rules apply. Inside a new or changed one, every rule does. */
export function appliesInTask(constraint: Constraint, match: Match, context: MatchContext): boolean {
  const isCommitted = () => match.effect.task?.isCommitted() === true;
  if (constraint.origin === "pack") return !(isOwnCleaning(constraint, match, context) && isCommitted());
  return (constraint.severity === "critical" && match.condition.run !== undefined) || !isCommitted();
}

/**
 * The context without the task's other commands. The agent can't split a committed task, so a requirement that holds
 * when the task starts is met.
 */
export function atTaskStart(effect: Effect, context: MatchContext): MatchContext {
  const own = new Set<Effect>([effect, ...withWrappers(effect.via)]);
  const { effects, unresolved } = context.analysis;
  const analysis = {
    effects: effects.filter((each) => !each.task || own.has(each)),
    unresolved: unresolved.filter(({ task }) => !task),
  };
  return { ...context, analysis };
}
