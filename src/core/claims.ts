import type { Ran } from "./constraint.ts";
import type { Context } from "./context.ts";
import type { Effect, Form, Operand, Option, RunEffect } from "./effect.ts";
import { placeOf } from "./effect.ts";
import { join, within } from "./paths.ts";
import { excerpt } from "./redact.ts";
import { matchesRun } from "./run-match.ts";

/** A run, in the action being judged, of a command that a rule requires. */
export interface Claim {
  pattern: string;
  run: RunEffect;
  /** The project's root in the checkout where it runs, and the directory under it that the rule names. */
  root: string;
  dir: string;
  /** Why it doesn't stand for the whole required command. */
  narrowed?: string;
}

/** Options that change how a run reports or how fast it goes, but not what it checks. */
const HARMLESS_FLAG =
  /^(-{1,2}(v+|q|x|s|verbose|quiet|silent|(no-)?colou?r|ci|run|bail|fail-fast|no-fail-fast|exitfirst|cov(erage|er)?|race|runInBand|no-cache|no-watch|frozen|locked|offline)|--)$/;
const HARMLESS_WITH_VALUE = /^-{1,2}(reporters?|tb|loglevel|color|timeout|count|j|jobs|maxWorkers|maxfail|durations)$/;
const MOVES = /^(-C|--(prefix|dir|cwd|directory))$/;
const STEERING_VARIABLE = /OPTS|FLAGS|FILTER|SKIP|ONLY|GREP|DRY|^npm_config_|^PATH$/i;

export function rootFor(effect: Effect, { territory, history }: Context): string {
  const place = placeOf(effect);
  const root = place === undefined ? undefined : territory.rootOf(place);
  return root === undefined || root === "/" ? history.root : root;
}

export function dirOf(ran: Ran): string {
  return join(ran.in ?? ".", ".").replace(/^\.$|\/$/, "");
}

function without(run: RunEffect, part: Operand | Option): RunEffect {
  const trim = (form: Form): Form => ({
    ...form,
    operands: form.operands.filter((each) => each !== part),
    options: form.options.filter((each) => each !== part),
  });
  return { ...run, forms: run.forms.map(trim) };
}

/** An argument that the pattern doesn't need is one that the agent added. `wrap` rebuilds the command around `run`. */
function extraArgument(
  patterns: string[],
  run: RunEffect,
  inPlace: boolean,
  context: Context,
  wrap = (inner: RunEffect) => inner,
): string | undefined {
  const matches = (changed: RunEffect) => matchesRun(patterns, wrap(changed), context);
  const [inner] = run.inner;
  if (inner && !matches({ ...run, inner: [] }))
    return extraArgument(patterns, inner, inPlace, context, (each) => wrap({ ...run, inner: [each] }));
  const { options = [], operands = [] } = run.forms[0] ?? {};
  const named = (option: Option, name: RegExp) => option.names.some((each) => name.test(each));
  const values = options.filter((option) => named(option, HARMLESS_WITH_VALUE)).map(({ value }) => value);
  const harmless = (option: Option) =>
    named(option, HARMLESS_FLAG) || named(option, HARMLESS_WITH_VALUE) || (inPlace && named(option, MOVES));
  const option = options.find((each) => !harmless(each) && matches(without(run, each)));
  // After `--`, an option is an operand too.
  const isOption = ({ text }: Operand) => options.some(({ names }) => names.includes(text.split("=")[0] ?? ""));
  const operand = operands.find(
    (each) =>
      !isOption(each) &&
      !values.includes(each.text) &&
      !(each.glob && patterns[0]?.includes(each.glob)) &&
      matches(without(run, each)),
  );
  return operand?.text ?? option?.names[0];
}

function narrowing(patterns: string[], run: RunEffect, folder: string, context: Context): string | undefined {
  const inPlace = run.cwd === folder;
  if (!inPlace && run.startedIn !== folder) return "ran in another directory";
  const extra =
    extraArgument(patterns, run, inPlace, context) ??
    Object.keys(run.env).find((name) => STEERING_VARIABLE.test(name) && !patterns[0]?.includes(`${name}=`));
  return extra === undefined
    ? undefined
    : `was narrowed by \`${excerpt(extra, 60)}\`, so it may have checked only a part`;
}

export function claimsOn(ran: Ran, effects: readonly Effect[], context: Context): Claim[] {
  return effects.flatMap((run) => {
    if (run.kind !== "run" || run.elsewhere || !matchesRun(ran.any, run, context) || !context.territory.covers(run))
      return [];
    const [root, dir] = [rootFor(run, context), dirOf(ran)];
    if (run.cwd !== undefined && within(root, run.cwd) === undefined) return [];
    const patterns = ran.any.filter((pattern) => matchesRun([pattern], run, context));
    const claims = patterns.map((pattern) => ({
      pattern,
      run,
      root,
      dir,
      narrowed: narrowing([pattern], run, join(root, dir), context),
    }));
    // `npm test` may be a narrowed run of one alternative and the whole of another.
    const whole = claims.filter(({ narrowed }) => !narrowed);
    return whole.length > 0 ? whole : claims;
  });
}

/** Why a run's success can't be seen from outside, as the end of a sentence about it. */
export function whyHidden({ hidden }: RunEffect): string {
  if (hidden === "piped") return "was piped without pipefail, which hides its exit status";
  return hidden === "background"
    ? "ran in the background, so its exit status is unknown"
    : "had its exit status hidden by what follows it (such as `|| true` or `;`)";
}

/** The forms of a required command that count. */
export function countingForms(ran: Ran): string {
  const command = `${ran.in ? `cd ${dirOf(ran)} && ` : ""}${ran.any[0]}`;
  const others =
    ran.any.length > 1
      ? ` (or ${ran.any
          .slice(1)
          .map((each) => `\`${each}\``)
          .join(", ")})`
      : "";
  return `\`${command}\`${others} whole and in the foreground; to shorten its output, \`set -o pipefail; ${command} | tail\``;
}
