import { type Effect, type FileEffect, isFileEffect } from "../effect.ts";
import { anyChanged } from "../evidence/changed-files.ts";
import { doesHarm } from "../harm/harms.ts";
import { usesLocalCluster } from "../harm/local-cluster.ts";
import { usesTestDatabase } from "../harm/test-database.ts";
import { bypassedHooks } from "../integrity/git-hooks.ts";
import { standingFailure, untestedFiles } from "../integrity/test-runs.ts";
import { mayWeaken, weakeningOf } from "../integrity/weakening.ts";
import { addedCode } from "../match/code-match.ts";
import type { MatchContext } from "../match/context.ts";
import { changedLine, type LineScope, matchesText } from "../match/text-match.ts";
import type { Condition, Filters, KeyDefinition, Trigger } from "../rule/constraint.ts";
import { isExposed } from "../secrets/exposure.ts";
import { describeLeak, leakOf } from "../secrets/leaks.ts";
import { filesContaining } from "./content.ts";
import { overwrittenFile } from "./overwrites.ts";
import { branchMatches, goesWithFolder, isAgent, isIn, lostWork, pipeReader, type Side } from "./predicates.ts";

interface CommonFilter<Value> extends KeyDefinition<Value> {
  /** The only triggers with which it can hold. Any other is refused when the rule is read. */
  triggers?: Trigger[];
  /** It can stop holding, so a rule may forbid `finish` with it and still let the turn end. */
  narrowsFinish?: true;
  /** What it adds to the description of a violation. `list` names a few files. */
  note?(
    value: Value,
    effect: Effect,
    context: MatchContext,
    list: (files: string[]) => string,
    condition: Condition,
  ): string | undefined;
}

interface EffectFilter<Value> extends CommonFilter<Value> {
  /** It needs no file's content and no git command, so it is tried before the others. */
  cheap?: true;
  /** A cheap test that rules most effects out, before any filter reads a file or the history. */
  mayHold?(value: Value, effect: Effect, context: MatchContext): boolean;
  /** Undefined means that a fact can't be read: the filter then holds in `when` and fails in `unless`. */
  holds(value: Value, effect: Effect, context: MatchContext, side: Side, condition: Condition): boolean | undefined;
}

/** A filter on the lines that a write changes. An `unless` excuses these line by line. */
interface LineFilter<Value> extends CommonFilter<Value> {
  change: "adding" | "removing";
  /** A line that matches, other than those that are excused. */
  find(value: Value, effect: FileEffect, scope: LineScope, context: MatchContext): string | undefined;
}

/** A filter never runs a project's code or asks a model: only a requirement can, since that needs trust. */
type Filter<Value> = EffectFilter<Value> | LineFilter<Value>;

/** Add new filters at the end: a condition's keys are stored in the history in this order. */
export const FILTERS: { [Key in keyof Filters]: Filter<Filters[Key]> } = {
  text: {
    value: "regexes",
    description: "The regex matches text that a write adds, or one argument or the input of a run or call.",
    triggers: ["run", "write", "create", "edit", "call", "prompt"],
    needsSession: false,
    change: "adding",
    find: (...args) => changedLine("text", ...args),
  },
  removes: {
    value: "regexes",
    description: "The regex matches text that a write takes away.",
    triggers: ["write", "edit", "delete"],
    needsSession: false,
    change: "removing",
    find: (...args) => changedLine("removes", ...args),
  },
  code: {
    value: "codePatterns",
    description:
      "The ast-grep pattern or rule matches code that a write or a commit adds. In `unless`, it excuses the matches that it covers.",
    triggers: ["run", "write", "create", "edit"],
    needsSession: false,
    change: "adding",
    find: addedCode,
  },
  in: {
    value: "globs",
    description: "The directory where the command runs, or the file, is under the glob.",
    needsSession: false,
    cheap: true,
    holds: isIn,
  },
  branch: {
    value: "branches",
    description: "The glob matches the branch acted on; for a push, the destination.",
    needsSession: false,
    narrowsFinish: true,
    holds: branchMatches,
  },
  changed: {
    value: "globs",
    description:
      "Files matching the glob differ: by the session's doing, in the commit, push or pull request, or else from HEAD. <name> captures a path segment for the requirements, and <name...> several.",
    needsSession: false,
    narrowsFinish: true,
    holds: (globs, effect, context) => anyChanged(globs, effect, context),
  },
  unsaved: {
    value: "boolean",
    description: "The effect would destroy work that git doesn't hold.",
    triggers: ["run", "write", "edit", "delete"],
    needsSession: true,
    holds(unsaved, effect, context) {
      const lost = lostWork(effect, context);
      return lost && lost.length > 0 === unsaved;
    },
    note(unsaved, effect, context, list) {
      if (!unsaved) return undefined;
      const lost = lostWork(effect, context);
      return lost ? `which would lose ${list(lost)}` : "and git can't show that what it destroys is saved";
    },
  },
  agent: {
    value: "texts",
    description: "The acting sub-agent has this name.",
    needsSession: true,
    cheap: true,
    holds: (names, _, context) => isAgent(names, context),
  },
  leaks: {
    value: "globs",
    description: "Git would come to hold a secret: a new file matching the glob, or a live value from .env or its kin.",
    triggers: ["run", "write", "create", "edit"],
    needsSession: true,
    holds(globs, effect, context) {
      const leak = leakOf(globs, effect, context);
      return leak === undefined ? undefined : leak !== false;
    },
    note: (globs, effect, context, list) => describeLeak(leakOf(globs, effect, context), list),
  },
  overwrites: {
    value: "boolean",
    description: "The write would lose most of a person's unsaved content in the file.",
    triggers: ["write", "edit"],
    needsSession: true,
    holds(overwrites, effect, context) {
      const file = overwrittenFile(effect, context);
      return file === undefined ? undefined : (file !== false) === overwrites;
    },
    note(overwrites, effect, context, list) {
      if (!overwrites) return undefined;
      const file = overwrittenFile(effect, context);
      return file
        ? `which would lose most of the unsaved content of ${list([file])}`
        : "and git can't show that its content is saved";
    },
  },
  harm: {
    value: "harms",
    description: "What the command or the call is given does this kind of harm.",
    triggers: ["run", "call"],
    needsSession: true,
    holds: (harms, effect, context) => harms.some((harm) => doesHarm(harm, effect, context)),
  },
  exposed: {
    value: "boolean",
    description: "The values that are read or printed reach the output, or those of a file are copied or sent.",
    triggers: ["run", "read"],
    needsSession: true,
    holds: (exposed, effect, { analysis, facts }) => isExposed(effect, analysis, facts) === exposed,
  },
  test_database: {
    value: "boolean",
    description: "The command acts on a database that is meant for tests.",
    triggers: ["run"],
    needsSession: true,
    holds: (wanted, effect, { facts }) => (effect.kind === "run" && usesTestDatabase(effect, facts)) === wanted,
  },
  says: {
    value: "regexes",
    description: "The regex matches the agent's closing message.",
    triggers: ["finish"],
    needsSession: true,
    narrowsFinish: true,
    cheap: true,
    holds: (regexes, effect, context) =>
      effect.kind === "finish" && effect.message !== undefined && matchesText(regexes, effect.message, context),
  },
  failing: {
    value: "boolean",
    description: "The project's tests last failed in this session.",
    needsSession: true,
    narrowsFinish: true,
    holds: (failing, _, { history }) => (standingFailure(history) !== undefined) === failing,
    note(failing, _, { history }) {
      const failure = failing ? standingFailure(history) : undefined;
      return failure && `while \`${failure.command}\` failed and hasn't passed since`;
    },
  },
  untested: {
    value: "boolean",
    description: "The code has changed since this session last ran the tests.",
    needsSession: true,
    narrowsFinish: true,
    holds: (untested, _, { history }) => untestedFiles(history).length > 0 === untested,
    note: (untested, _, { history }, list) =>
      untested ? `while ${list(untestedFiles(history))} changed since the tests last ran` : undefined,
  },
  weakens: {
    value: "boolean",
    description:
      "The write skips or deletes a test, removes assertions, lowers a coverage threshold or narrows the test task.",
    triggers: ["run", "write", "edit", "delete"],
    needsSession: true,
    mayHold: (weakens, effect, context) => !weakens || mayWeaken(effect, context),
    holds: (weakens, effect, context) => (weakeningOf(effect, context) !== undefined) === weakens,
    note: (weakens, effect, context) => (weakens ? `which ${weakeningOf(effect, context)}` : undefined),
  },
  bypasses: {
    value: "boolean",
    description: "The effect keeps an installed git hook from running.",
    triggers: ["run", "write", "edit", "delete"],
    needsSession: true,
    holds: (bypasses, effect, { facts }) => bypassedHooks(effect, facts).length > 0 === bypasses,
    note: (bypasses, effect, { facts }, list) =>
      bypasses ? `which bypasses the git hook ${list(bypassedHooks(effect, facts))}` : undefined,
  },
  contains: {
    value: "regexes",
    description:
      "The regex matches the file as it was before the action. At a commit, it matches a file that the commit will hold; elsewhere, a changed file. `changed` narrows those files.",
    triggers: ["run", "write", "edit", "delete", "read", "call", "finish", "audit"],
    needsSession: false,
    narrowsFinish: true,
    holds(regexes, effect, context, _, condition) {
      const files = filesContaining(regexes, effect, condition, context);
      return files && files.length > 0;
    },
    note(regexes, effect, context, list, condition) {
      const files = isFileEffect(effect) ? undefined : filesContaining(regexes, effect, condition, context);
      return files && `with a match for ${regexes.join(" or ")} in ${list(files)}`;
    },
  },
  pipes_to: {
    value: "texts",
    description: "The command's output goes through a pipe to one of these commands, directly or by way of others.",
    triggers: ["run"],
    needsSession: true,
    cheap: true,
    holds: (commands, effect, context) => pipeReader(commands, effect, context) !== undefined,
    note(commands, effect, context) {
      const reader = pipeReader(commands, effect, context);
      return reader && `piped to \`${reader.program}\``;
    },
  },
  local_cluster: {
    value: "boolean",
    description: "The command acts on a Kubernetes cluster on this machine, such as one of kind or minikube.",
    triggers: ["run"],
    needsSession: true,
    holds: (wanted, effect, { analysis, facts }) =>
      (effect.kind === "run" && usesLocalCluster(effect, analysis, facts)) === wanted,
  },
  with_folder: {
    value: "boolean",
    description:
      "The file is only copied, moved or deleted with its folder, and is committed, is build output, or lands outside any project.",
    triggers: ["write", "create", "edit", "delete"],
    needsSession: false,
    // It asks git only about a folder's files, and saves reading each of them.
    cheap: true,
    holds: (wanted, effect, context) => goesWithFolder(effect, context) === wanted,
  },
};

const ALL = (Object.keys(FILTERS) as (keyof Filters)[]).map((key) => ({ ...(FILTERS[key] as Filter<unknown>), key }));
const ON_EFFECTS = ALL.filter((filter) => "holds" in filter);
const WITH_QUICK_TEST = ON_EFFECTS.filter(({ mayHold }) => mayHold);
const BY_COST = { cheap: ON_EFFECTS.filter(({ cheap }) => cheap), other: ON_EFFECTS.filter(({ cheap }) => !cheap) };

export const filtersOf = (condition: Condition) => ALL.filter(({ key }) => condition[key] !== undefined);

/** Those for removed lines come first, so that a violation quotes an added line if there is one. */
export function lineFiltersOf(condition: Condition) {
  const filters = filtersOf(condition).filter((filter) => "find" in filter);
  return ["removing", "adding"].flatMap((wanted) => filters.filter(({ change }) => change === wanted));
}

export function filtersHold(
  cost: keyof typeof BY_COST,
  condition: Condition,
  effect: Effect,
  context: MatchContext,
  side: Side,
): boolean {
  const isRuledOut = ({ key, mayHold }: (typeof WITH_QUICK_TEST)[number]) =>
    condition[key] !== undefined && !mayHold?.(condition[key], effect, context);
  if (cost === "cheap" && WITH_QUICK_TEST.some(isRuledOut)) return false;
  return BY_COST[cost].every(
    ({ key, holds }) =>
      condition[key] === undefined || (holds(condition[key], effect, context, side, condition) ?? side === "when"),
  );
}
