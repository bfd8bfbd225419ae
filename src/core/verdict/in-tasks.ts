import { type Analysis, type Effect, type RunEffect, type Unresolved, withWrappers } from "../effect.ts";
import { lostWork } from "../filters/predicates.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { resolvePath, within } from "../paths.ts";
import type { Constraint } from "../rule/constraint.ts";

const TEST_NAME = /(?<![a-z])(tests?|e2e)(?![a-z])/i;
/** Names under which people keep what git ignores but no build makes again. */
const DATA_NAME =
  /(^|\/)(\.env(\.[^/]*)?|[^/]*\.(db|sqlite3?|sql|dump|pem|key|tfstate|local(\.\w+)?)|\.?(\w+[-_]|pg)?data|db|database|uploads|media|storage|backups?|volumes|secrets|notes)(\/|$)/i;

export function effectsInTasks({ withTasks }: Analysis): Effect[] {
  return withTasks?.effects.filter(({ task }) => task) ?? [];
}

/** A recursive delete of an unknown folder asks in a new or changed task, as it does on the command line. */
export function unknownDeletesInTasks({ withTasks }: Analysis): Unresolved[] {
  return (
    withTasks?.unresolved.filter(({ kind, task }) => kind === "recursive-delete" && task?.isCommitted() === false) ?? []
  );
}

/** The command names a test database or a test stack, in its arguments, its environment or its SQL. */
function isAboutTests(run: RunEffect, { facts }: MatchContext): boolean {
  const text = [...run.args, run.input?.() ?? ""].join("\n");
  const dropped = [...text.matchAll(/\bdrop\s+database\s+(?:if\s+exists\s+)?(\S+)/gi)];
  if (dropped.length > 0) return dropped.every(([, name = ""]) => TEST_NAME.test(name));
  const commands = withWrappers(run).filter(({ task }) => task === run.task);
  const settings = Object.entries(run.env).filter(([name]) => /ENV$|DATABASE|^DB|^COMPOSE_/.test(name));
  const words = [...commands.flatMap(({ args }) => args), ...settings.map(([, value]) => value)];
  // Without its file of test settings, a command falls back on the real ones.
  const isMissing = (word: string) => /(^|\/)\.env/.test(word) && !facts.kind(resolvePath(run.cwd ?? "/", word));
  return words.some((word) => !/\s/.test(word) && TEST_NAME.test(word) && !isMissing(word));
}

/** All that would be lost is ignored by git, chosen by the task and not by its caller, and doesn't look like data. */
function losesOnlyOutput(effect: Effect, context: MatchContext): boolean {
  const { facts } = context;
  const root = effect.kind === "delete" ? facts.checkout(effect.path) : undefined;
  const lost = root && lostWork(effect, context);
  if (!root || !lost || effect.kind !== "delete" || effect.path === root) return false;
  const typed = withWrappers(effect.via).find(({ task }) => !task);
  if (typed?.args.slice(1).some((arg) => arg !== "clean" && resolvePath(typed.cwd ?? root, arg) === effect.path))
    return false;
  const ignored = facts.repository?.ignored(root, lost);
  const isData = (name: string) => DATA_NAME.test(name) && !TEST_NAME.test(name);
  return lost.every((path) => ignored?.has(path) && !isData(within(root, path) ?? ""));
}

/** A task may clean its own build, and its own test database. */
function isOwnCleaning({ id, pack }: Constraint, { condition, effect }: Match, context: MatchContext): boolean {
  if (effect.kind !== "run") return condition.unsaved === true && losesOnlyOutput(effect, context);
  return (pack === "databases" || id === "cloud-container-data") && isAboutTests(effect, context);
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
