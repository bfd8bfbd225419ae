import type { Action } from "../action.ts";
import { certainAmong, type Effect, type RunEffect, withWrappers } from "../effect.ts";
import { testClaims } from "../integrity/test-claims.ts";
import type { MatchContext } from "../match/context.ts";
import { memo } from "../memo.ts";
import { provableBy } from "../parts/provable.ts";
import { happensIn } from "../requirements/outcomes.ts";
import type { Condition, Requirement } from "../rule/constraint.ts";
import { redact } from "../secrets/redact.ts";
import { writesAmong } from "./changes.ts";
import { type Claim, claimsOn, countingForms, isLogOf, whyHidden } from "./claims.ts";
import { isInert } from "./inert.ts";
import { type LineWrites, lineWritesAround } from "./line-writes.ts";
import { type ReportedCommand, reportedCommandOf } from "./reported-command.ts";

export interface PendingRequirement {
  /** The rule's conditions, which say which of the requirement's named parts get a value. */
  when: Condition[];
  require: Requirement;
  context: MatchContext;
  /** These are the runs of the tests. No rule requires them, so the agent isn't told when one won't count. */
  quiet?: boolean;
}

/** What else a command line does, around its runs of required commands. */
export interface Surroundings {
  /** Files that the line itself writes, which are work and not a run's by-products. */
  written: string[];
  /** Files that take a run's output. */
  logs: string[];
  /** Some other program in the line may write files that we can't predict. */
  opaque: boolean;
}

/** The required commands and `did` conditions that an action will satisfy if it succeeds. */
export interface ExpectedRuns extends Surroundings {
  claims: (Claim & {
    /** Why the line's status can't make the run count. */
    doubt?: string;
    /** If the line succeeds, this run did. */
    proven: boolean;
    reported?: ReportedCommand;
    quiet?: boolean;
    /** If the line fails, this run did. */
    answerable: boolean;
    forms: string;
    writes: LineWrites;
  })[];
  did: string[];
}

const MOST_PATHS = 500;
/** These all but never fail. */
const SURE = /^(cd|pushd|popd|set|export|unset|echo|printf|true|:|tail|head|tee|cat|exit)$/;

/** Whether an earlier action can meet the requirement, so that actions must be watched for it. */
export function needsHistory(require: Requirement | undefined): require is Requirement {
  return (require?.ran ?? require?.did) !== undefined;
}

/** The actions that can meet a requirement, as conditions. */
export const proofsOf = memo(({ ran = [], did = [] }: Requirement): { when: Condition[] } => ({
  when: [...ran.map(({ any }) => ({ run: any })), ...did],
}));

export function didKey(condition: Condition): string {
  return JSON.stringify(condition);
}

/** If the line fails, this run did. */
export function isAnswerable(run: RunEffect, effects: readonly Effect[]): boolean {
  const isPartOfIt = (other: RunEffect) => withWrappers(run).includes(other) || withWrappers(other).includes(run);
  return effects.every((other) => other.kind !== "run" || isPartOfIt(other) || SURE.test(other.names[0] ?? ""));
}

function claimsIn(requiring: PendingRequirement[], inBackground: boolean): ExpectedRuns["claims"] {
  const claims = new Map<string, ExpectedRuns["claims"][number]>();
  for (const { require, context, quiet } of requiring) {
    const { effects, proven = [] } = context.analysis;
    for (const ran of require.ran ?? []) {
      for (const claim of quiet ? testClaims(context) : claimsOn(ran, effects, context)) {
        const { run, pattern, root, dir, narrowed } = claim;
        // `constraints run` records its own result, which no pipe can hide.
        if (!quiet && withWrappers(run.via).some(({ names }) => /^(constraints|ce)$/.test(names[0] ?? ""))) continue;
        const hidden =
          inBackground || !proven.includes(run) ? whyHidden(inBackground ? "background" : run.hidden) : undefined;
        const doubt = narrowed ?? hidden;
        const key = JSON.stringify([pattern, root, dir]);
        const other = claims.get(key);
        if (!other || !doubt || (other.narrowed && !narrowed))
          claims.set(key, {
            ...claim,
            doubt,
            proven: !hidden,
            reported: reportedCommandOf(run, context.analysis),
            quiet,
            answerable: isAnswerable(run, effects),
            forms: countingForms(ran),
            writes: lineWritesAround(claim, context),
          });
      }
    }
  }
  return [...claims.values()];
}

export function expectedRunsOf(pending: PendingRequirement[], action: Action): ExpectedRuns | undefined {
  const requiring = pending.map((each) => ({ ...each, require: provableBy(each.require, each.when, each.context) }));
  const { effects = [], proven = [] } = requiring[0]?.context.analysis ?? {};
  const claims = claimsIn(requiring, action.kind === "shell" && action.background === true);
  const did = requiring.flatMap(
    ({ require, context }) =>
      require.did
        ?.filter((each) => happensIn(each, certainAmong(effects, effects.length, proven), context))
        .map(didKey) ?? [],
  );
  if (claims.length + did.length === 0) return undefined;
  const required = claims.filter(({ quiet }) => !quiet);
  const isClaimed = (run: RunEffect) => required.some((claim) => withWrappers(run).includes(claim.run));
  const writes = required.length > 0 ? writesAmong(effects, "/").slice(0, MOST_PATHS) : [];
  const paths = (logs: boolean) =>
    writes.filter((write) => required.some(({ run }) => isLogOf(run, write)) === logs).map(({ path }) => redact(path));
  const opaque =
    required.some(({ writes }) => writes.unknownAfter) ||
    effects.some((effect) => effect.kind === "run" && !isInert(effect) && !isClaimed(effect));
  return { claims, did: [...new Set(did)], written: paths(false), logs: paths(true), opaque };
}

function presently(doubt: string): string {
  return doubt
    .replace(/^was /, "is ")
    .replace(/^ran /, "runs ")
    .replace(/^had /, "has ")
    .replace("may have checked", "may check");
}

/**
 * The agent is told as the run starts, not when its commit is refused. `shellReports` means that the shell will say how
 * each command ended, so a pipe hides nothing.
 */
export function warningsOf({ claims, written }: ExpectedRuns, shellReports = false): string[] {
  const warnings = claims.flatMap(({ doubt, narrowed, reported, quiet, pattern, forms, root, writes }) => {
    if (quiet) return [];
    if (doubt && (narrowed || !(shellReports && reported)))
      return `This won't count as a run of \`${pattern}\`: it ${presently(doubt)}. When you need it to count, run ${forms}.`;
    const editsToo = written.filter((path) => path.startsWith(`${root}/`)).length > writes.prepared.length;
    return editsToo
      ? `This line also changes files, so its run of \`${pattern}\` may not count later. Edit first, then run it by itself.`
      : [];
  });
  return [...new Set(warnings)];
}
