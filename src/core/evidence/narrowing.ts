import type { Form, Operand, Option, RunEffect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { matchesRun } from "../match/run-match.ts";
import { splitPattern } from "../match/run-pattern.ts";
import { hasWildcard, wildcard } from "../match/wildcard.ts";
import { withOtherValues } from "../parts/commands.ts";
import { excerpt } from "../secrets/redact.ts";
import { findsTaskAbove } from "./script-commands.ts";
import { keepsRealPrograms } from "./search-path.ts";

const names = (text: string) => new RegExp(`^--?(${text.trim().split(/\s+/).join("|")})$`);

/** Options that change how a run reports or how fast it goes, but not what it checks. */
const HARMLESS_FLAG = names(`- v+ q x s verbose quiet silent (no-)?colou?r ci run bail fail-fast no-fail-fast exitfirst
  cov(erage|er)? race runInBand no-cache no-watch frozen locked offline no-header passWithNoTests
  forceExit detectOpenHandles no-cov(erage)? nocapture disable-warnings showlocals no-progress`);
const HARMLESS_WITH_VALUE = names(`reporters? tb loglevel color timeout count j jobs maxWorkers maxfail durations
  testTimeout test-threads capture cov-report coverprofile covermode shuffle`);
const HARMLESS_FOR: Record<string, RegExp> = { pytest: names("r n numprocesses"), go: names("p parallel") };
/** To these programs, those letters mean "only print the version" or "run nothing". */
const HARMFUL_FOR: Record<string, RegExp> = {
  npm: names("v"),
  pnpm: names("v"),
  yarn: names("v"),
  bun: names("v"),
  make: names("v q"),
};
const MOVES = names("C prefix dir cwd directory");
const STEERING_VARIABLE = /OPTS|FLAGS|FILTER|SKIP|ONLY|GREP|DRY|^npm_config_|^PATH$/i;

const isNamed = (option: Option, name: RegExp | undefined) => option.names.some((each) => name?.test(each));

function takesHarmlessValue(option: Option, program: string): boolean {
  return (isNamed(option, HARMLESS_WITH_VALUE) && option.value !== "0") || isNamed(option, HARMLESS_FOR[program]);
}

function isHarmless(option: Option, { names, args, forms }: RunEffect, inPlace: boolean): boolean {
  const program = names.at(-1) ?? "";
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (isNamed(option, HARMFUL_FOR[program]) && option.names.some((name) => own.includes(name))) return false;
  if (option.value === "false" || takesHarmlessValue(option, program) || (inPlace && isNamed(option, MOVES)))
    return true;
  // A value that is also an operand is checked as an operand. Any other value, as in Go's `-run=TestA`, makes this a
  // different option.
  const hasValue = option.value !== undefined && !forms[0]?.operands.some(({ text }) => text === option.value);
  return isNamed(option, HARMLESS_FLAG) && !hasValue;
}

function without(run: RunEffect, part: Operand | Option): RunEffect {
  // For an unknown program, the word after an option is read both as its value and as an operand.
  const isValueOf = ({ value, bound }: Option) => !bound && "text" in part && value === part.text;
  // After `--`, an option is also an operand, and either would match without the other.
  const spellings = "names" in part ? part.names.flatMap((name) => [name, `${name}=${part.value}`]) : [];
  const trim = (form: Form): Form => ({
    ...form,
    operands: form.operands.filter((each) => each !== part && !spellings.includes(each.text)),
    options: form.options
      .filter((each) => each !== part)
      .map((each) => (isValueOf(each) ? { names: each.names } : each)),
  });
  return { ...run, forms: run.forms.map(trim) };
}

/** Whether a wildcard in the pattern describes an argument, which may then be repeated. An option is `name=value`. */
function isDescribed(pattern: string, argument: string): boolean {
  return splitPattern(pattern).some((word, index, words) => {
    const previous = words[index - 1] ?? "";
    const glob = /^--?\w[^=]*$/.test(previous) && word[0] !== "-" ? `${previous}=${word}` : word;
    return index > 0 && hasWildcard(word) && (glob[0] === "-") === (argument[0] === "-") && wildcard(glob)(argument);
  });
}

/** An argument that the pattern doesn't need is one that the agent added. `matches` tries the whole command with `run` changed. */
function extraArgument(
  pattern: string,
  run: RunEffect,
  inPlace: boolean,
  matches: (changed: RunEffect) => boolean,
): string | undefined {
  const [inner] = run.inner;
  if (inner && !matches({ ...run, inner: [] }))
    return extraArgument(pattern, inner, inPlace, (changed) => matches({ ...run, inner: [changed] }));
  const { options = [], operands = [] } = run.forms[0] ?? {};
  const described = options.filter(({ names, value }) =>
    names.some((name) => isDescribed(pattern, `${name}=${value}`)),
  );
  const values = options
    .filter((option) => described.includes(option) || takesHarmlessValue(option, run.names.at(-1) ?? ""))
    .map(({ value }) => value);
  // After `--`, an option is an operand too.
  const isOption = (text: string) =>
    /^-.*=false$/.test(text) || options.some((option) => option.names.includes(text.split("=")[0] ?? ""));
  const isWhole = ({ text, glob }: Operand) =>
    (text === "." && inPlace) || isDescribed(pattern, text) || (glob !== undefined && pattern.includes(glob));
  // In `sh check.sh`, the script is both an operand and a wrapped command, and either would match without the other.
  const alone = { ...run, inner: [] };
  const operand = operands.find(
    (each) => !isOption(each.text) && !values.includes(each.text) && !isWhole(each) && matches(without(alone, each)),
  );
  return (
    operand?.text ??
    options.find((each) => !described.includes(each) && !isHarmless(each, run, inPlace) && matches(without(run, each)))
      ?.names[0]
  );
}

/**
 * Why a matching run covers only a part of the required command in this folder, worded to follow the command's name.
 */
export function narrowing(pattern: string, run: RunEffect, folder: string, context: MatchContext): string | undefined {
  const inPlace = run.cwd === folder;
  if (!inPlace && run.startedIn !== folder && !findsTaskAbove(pattern, run, folder, context))
    return "ran in another directory";
  const patterns = withOtherValues(pattern, run, context).map((each) => [each]);
  const variable = Object.keys(run.env).find(
    (name) =>
      STEERING_VARIABLE.test(name) &&
      !pattern.includes(`${name}=`) &&
      !(name === "PATH" && keepsRealPrograms(run, context)),
  );
  const extra =
    extraArgument(pattern, run, inPlace, (changed) => patterns.every((each) => matchesRun(each, changed, context))) ??
    variable;
  return extra === undefined
    ? undefined
    : `was narrowed by \`${excerpt(extra, 60)}\`, so it may have checked only a part`;
}
