import { type Effect, placeOf, type RunEffect, withWrappers } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { matchesRun } from "../match/run-match.ts";
import { join, within } from "../paths.ts";
import type { Ran } from "../rule/constraint.ts";
import { commandInWords } from "../verdict/wording.ts";
import type { FollowedTests } from "./history.ts";
import { narrowing } from "./narrowing.ts";
import { runsScriptCommand, scriptCommand } from "./script-commands.ts";

/** A run, in the action being judged, of a command that a rule requires. */
export interface Claim {
  pattern: string;
  run: RunEffect;
  /** The project's root in the checkout where it runs, and the directory under it that the rule names. */
  root: string;
  dir: string;
  /** Why the run covers only a part of the required command. */
  narrowed?: string;
  /** Set for a run of the tests, which is followed although no rule requires it. */
  tests?: FollowedTests;
}

export function rootFor(effect: Effect, { area, history }: MatchContext): string {
  const place = placeOf(effect);
  const root = place === undefined ? undefined : area.rootOf(place);
  return root === undefined || root === "/" ? history.root : root;
}

export function dirOf(ran: Ran): string {
  return join(ran.in ?? ".", ".").replace(/^\.$|\/$/, "");
}

/** The text that a run matches for this pattern: the pattern itself, or the command that its script consists of. */
function matchedText(pattern: string, run: RunEffect, folder: string, context: MatchContext): string | undefined {
  if (matchesRun([pattern], run, context)) return pattern;
  const command = scriptCommand(pattern, folder, context);
  return command !== undefined && runsScriptCommand(command, run, context) ? command : undefined;
}

export function claimsOn(ran: Ran, effects: readonly Effect[], context: MatchContext): Claim[] {
  return effects.flatMap((run) => {
    if (run.kind !== "run" || run.elsewhere) return [];
    const [root, dir] = [rootFor(run, context), dirOf(ran)];
    if (run.cwd !== undefined && within(root, run.cwd) === undefined) return [];
    const folder = join(root, dir);
    const claims = ran.any.flatMap((pattern) => {
      const text = matchedText(pattern, run, folder, context);
      if (text === undefined || !context.area.covers(run)) return [];
      return { pattern, run, root, dir, narrowed: narrowing(text, run, folder, context) };
    });
    // `npm test` may be a narrowed run of one alternative and the whole of another.
    const whole = claims.filter(({ narrowed }) => !narrowed);
    return whole.length > 0 ? whole : claims;
  });
}

/** Why a run's exit status is hidden, worded to follow the command's name in a message. */
export function whyHidden(hidden: RunEffect["hidden"]): string {
  if (hidden === "piped") return "was piped, which hides its exit status";
  return hidden === "background"
    ? "ran in the background, so its exit status is unknown"
    : "had its exit status hidden by what follows it (such as `|| true` or `;`)";
}

/** The forms of a required command that count. */
export function countingForms(ran: Ran): string {
  const command = `${ran.in ? `cd ${dirOf(ran)} && ` : ""}${commandInWords(ran.any[0] ?? "")}`;
  const others =
    ran.any.length > 1
      ? ` (or ${ran.any
          .slice(1)
          .map((each) => `\`${commandInWords(each)}\``)
          .join(", ")})`
      : "";
  return `\`${command}\`${others} whole and by itself, from the project's root`;
}

/** Whether a write only saves the run's own output, through a redirection or at the end of its pipe. */
export function isLogOf(run: RunEffect, { via }: Effect): boolean {
  if (!via) return false;
  const isOnIt = withWrappers(via).includes(run) || (withWrappers(run).includes(via) && via.inner.length === 1);
  return isOnIt || (via.pipeline !== undefined && via.pipeline === run.pipeline && via.input !== undefined);
}
