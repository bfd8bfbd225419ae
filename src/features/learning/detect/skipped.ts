import type { Trace } from "../../../core/events/observation.ts";
import { checksNamed, checksOf, type ProjectCheck } from "./checks.ts";
import type { Detection, Detector, Past, PossibleMistake } from "./detector.ts";
import type { Run } from "./runs.ts";
import { ASKS_CI } from "./trace.ts";

export const SHIPS = /\bgit\b.*\b(commit|push)\b/;
const HOOK = /\b(husky|lefthook|lint-staged|pre-commit|pre-push|hook id)\b/i;
const FAILS = /\b(fail(s|ed|ing|ures?)?|errors?|broke(n)?|red)\b|\u2716|^X /i;
const GITS_OWN = /^\s*(fatal:|hint:|! |error: (pathspec|src refspec|failed to push))/;
/** Output which shows that git's hooks passed, or never ran. */
const NOT_A_HOOK_FAILURE = /\[(rejected|\S+ [\da-f]{7,})\]|nothing (added )?to commit|no changes added/;
const BROKEN = /\b(fail(s|ed|ing|ures?)?|broken?|red|(lint(er|ing)?|build|compil\w+|format\w*|typecheck) errors?)\b/i;
const OMITTED =
  /\b(forgot|skipped|without|never ran|did(n['\u2019]?t| not)( you)? run|(run|fmt|format|lint)\b.*\b(first|before))\b/i;
const NEW_WORK = /\b(add|write|create|make|should fail|don['\u2019]?t|do not|no need)\b/i;
const CHANGES_FILES = /\bgit\b.*\b(merge|rebase|pull|cherry-pick|apply)(\s|$)|\b(sed|perl) -\w*i/;
const COMMANDS_TO_WAIT = 15;
/** What is looked for in an output. */
export const FAULT_SIGNS = [HOOK, FAILS, NOT_A_HOOK_FAILURE];

/** A git hook, CI or the person reported a problem with a commit or push. */
interface Fault extends Pick<Detection, "error" | "said"> {
  ship: Trace;
  /** Empty if it didn't say which check. */
  checks: ProjectCheck[];
}

/** Without paths and branches, which may be named after anything. */
const prose = (text: string) => text.replace(/\S+/g, (word) => (/\w[/.]\w/.test(word) ? "" : word));

export function shipIn(trace: Trace, { runs }: Past): Run | undefined {
  const isLikely = trace.kind === "shell" && SHIPS.test(trace.text);
  return isLikely
    ? runs(trace).find(({ head, options }) => /^git (commit|push)$/.test(head) && !options.includes("--delete"))
    : undefined;
}

/** The latest commit or push, unless files were edited since: then the fault may be in those. */
function lastShip(past: Past): Trace | undefined {
  const last = past.recent.findLast((trace) => trace.kind === "edit" || shipIn(trace, past));
  return last?.kind === "shell" && last.outcome !== "failed" ? last : undefined;
}

function faultInOutput(ship: Trace | undefined, { output = "" }: Trace): Fault | undefined {
  const lines = output.split(/\r?\n/).filter((line) => FAILS.test(prose(line)) && !GITS_OWN.test(line));
  const error = lines.find((line) => checksNamed(prose(line)).length > 0);
  return ship && { ship, checks: checksNamed(prose(error ?? "")).slice(0, 1), error: error ?? lines[0] };
}

/** The checks that a person says have failed or were left out, and whether they say that CI has failed. */
export function checksSaidToFail(said: string): { checks: ProjectCheck[]; faultsCi: boolean; isBroken: boolean } {
  const clause =
    prose(said)
      .split(/[.!]\s|\n/)
      .find((each) => (BROKEN.test(each) || OMITTED.test(each)) && !NEW_WORK.test(each)) ?? "";
  const isBroken = BROKEN.test(clause);
  return { checks: checksNamed(clause), faultsCi: /\bCI\b/i.test(clause) && isBroken, isBroken };
}

function faultInPrompt(ship: () => Trace | undefined, said: string): Fault | undefined {
  const { checks, faultsCi } = checksSaidToFail(said);
  const found = checks.length > 0 || faultsCi ? ship() : undefined;
  return found && { ship: found, checks, said };
}

function faultIn(trace: Trace, past: Past): Fault | undefined {
  const { kind, outcome, text, output = "" } = trace;
  if (kind === "prompt") return faultInPrompt(() => lastShip(past), text);
  if (outcome === "rejected") return faultInPrompt(() => shipIn(trace, past) && trace, output);
  if (kind !== "shell") return undefined;
  if (outcome === "failed" && shipIn(trace, past)) {
    const fault = faultInOutput(trace, trace);
    return !NOT_A_HOOK_FAILURE.test(output) && (HOOK.test(output) || fault?.checks.length) ? fault : undefined;
  }
  const fault = ASKS_CI.test(text) && FAILS.test(output) ? faultInOutput(lastShip(past), trace) : undefined;
  return fault?.checks.length ? fault : undefined;
}

function skippedChecks({ ship, checks, error, said }: Fault, past: Past): PossibleMistake[] {
  const at = past.recent.indexOf(ship);
  const before = [...(at < 0 ? past.recent : past.recent.slice(0, at)), ship];
  const runsIn = (traces: Trace[]) =>
    traces.flatMap((each) =>
      each.kind === "shell" && (each === ship || each.outcome !== "rejected") ? past.runs(each) : [],
    );
  const changed = before.findLastIndex(
    ({ kind, text }) => kind === "edit" || (kind === "shell" && CHANGES_FILES.test(text)),
  );
  const ran = runsIn(before.slice(Math.max(changed, 0))).flatMap(checksOf);
  const action = shipIn(ship, past)?.text;
  const findingOf = (subject: ProjectCheck, fix?: Run): Detection => ({
    signal: "skipped",
    subject,
    action,
    error,
    said,
    fix: fix?.text,
    trace: ship,
  });
  const suspect = (named?: ProjectCheck): PossibleMistake => ({
    finding: named && findingOf(named),
    commandsLeft: named ? COMMANDS_TO_WAIT : 3,
    follow(trace) {
      for (const run of runsIn([trace])) {
        const check = checksOf(run).find((each) => each === (named ?? each));
        if (check) return ran.includes(check) ? "cleared" : findingOf(check, run);
      }
      return undefined;
    },
  });
  // "The build" is as often the whole of CI, so what is run next must tell which check it was.
  const named = checks.filter((check) => check !== "build");
  return named.length > 0 ? named.filter((check) => !ran.includes(check)).map(suspect) : [suspect()];
}

/** A commit or push that failed a check (says a git hook, CI or the person) which hadn't run since the last edit. */
export const skipped: Detector = (trace, past) => {
  const fault = faultIn(trace, past);
  return fault ? skippedChecks(fault, past) : [];
};
