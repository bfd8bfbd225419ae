import type { Form, Operand, Option, RunEffect } from "../effect.ts";
import { withWrappers } from "../effect.ts";
import { expandHome, isAbsolute, resolvePath, within } from "../paths.ts";
import { basesOf, type MatchContext } from "./context.ts";
import { matchesGlobs } from "./glob.ts";
import { patternsFor } from "./pattern-index.ts";
import { ASSIGNMENT, type Choice, type PatternWord } from "./run-pattern.ts";
import { wildcard } from "./wildcard.ts";

/** How far a pattern has got through one reading of a command. */
interface Progress {
  run: RunEffect;
  form: Form;
  /** Sub-commands matched so far. */
  level: number;
  /** The words that matched operands, and the operand that each one took. */
  taken: { choice: Choice; operand: Operand }[];
  /** Option values that the pattern named. For an unknown program they are operands too. */
  values: string[];
  /** The pattern had `--`, so later words are never options. */
  literal: boolean;
}

function matchesOperand(choice: Choice, operand: Operand, { run, form }: Progress, context: MatchContext): boolean {
  const { text, glob } = operand;
  if (choice.text === text) return true;
  // `build/../src` is not under `build/*`.
  if (!(form.files && text.includes("../")) && choice.test(text)) return true;
  if (text === "" || (run.cwd === undefined && !isAbsolute(text))) return false;
  const cwd = run.cwd ?? "/";
  if (isAbsolute(choice.text) || choice.text[0] === "~") {
    const test = wildcard(resolvePath("/", expandHome(choice.text, context.facts.home)));
    return test(resolvePath(cwd, text)) || (glob !== undefined && test(resolvePath(cwd, glob)));
  }
  if (glob !== undefined && choice.test(glob)) return true;
  const path = resolvePath(cwd, text);
  const bases = basesOf(path, context);
  const relative = bases.root === undefined ? undefined : within(bases.root, path);
  if (relative === undefined) return false;
  // In the folder `deploy`, the target of `make build` is still not `deploy*`.
  const isComparable = form.files || choice.text.includes("/") || !relative.includes("/");
  if (isComparable && choice.test(relative || ".")) return true;
  return form.files === true && !/^\.\/?$/.test(choice.text) && matchesGlobs(choice.globs, path, bases, true);
}

function matchesEnvironment({ assignment, text }: Choice, run: RunEffect): boolean {
  if (!assignment || text[0] === "-") return false;
  return Object.entries(run.env).some(([name, value]) => assignment.name(name) && assignment.value(value));
}

/** A short option with its value attached, as in `-DskipTests` and `-j8`, and the same without a final `=…`. */
function attachedSpellings({ names, value, bound }: Option): string[] {
  const short = bound ? names.find((name) => name.length === 2) : undefined;
  return short && value ? [short + value, short + value.replace(/=.*/s, "")] : [];
}

/** The last option of a bundle such as `-rf`, if the command has them all. */
function bundled(text: string, options: Option[]): Option[] {
  if (!/^-[A-Za-z]{2,}$/.test(text)) return [];
  const found = [...text.slice(1)].map((letter) => options.find(({ names }) => names.includes(`-${letter}`)));
  const last = found.at(-1);
  return last && !found.includes(undefined) ? [last] : [];
}

function matchingOptions({ text, test, assignment }: Choice, { options }: Form): Option[] {
  const isAssigned = ({ names, value }: Option) =>
    assignment !== undefined && value !== undefined && names.some(assignment.name) && assignment.value(value);
  const whole = options.filter((option) => option.names.some(test) || isAssigned(option));
  if (whole.length > 0 || text[1] === "-") return whole;
  const bundle = bundled(text, options);
  if (bundle.length > 0 || text.length < 3) return bundle;
  // The pattern's word includes the option's value, so the next word can't match that value.
  return options.filter((option) => attachedSpellings(option).some(test)).map(({ names }) => ({ names }));
}

function isOption(choice: Choice): boolean {
  return choice.text.length > 1 && choice.text[0] === "-";
}

function* matchOption(choice: Choice, rest: PatternWord[], at: Progress, context: MatchContext): Generator<Progress> {
  const [next, ...later] = rest;
  const naming = (value?: string): Progress => ({
    ...at,
    values: value === undefined ? at.values : [...at.values, value],
    literal: choice.text === "--",
  });
  for (const { value, bound } of matchingOptions(choice, at.form)) {
    const mayBeValue = value !== undefined && next !== undefined && !choice.assignment && !next.some(isOption);
    if (mayBeValue && next.some((word) => matchesOperand(word, { text: value }, at, context))) {
      yield* matchWords(later, naming(value), context);
    }
    if (!(mayBeValue && bound)) yield* matchWords(rest, naming(choice.assignment && value), context);
  }
}

function* matchPositional(
  choice: Choice,
  words: PatternWord[],
  at: Progress,
  context: MatchContext,
): Generator<Progress> {
  const rest = words.slice(1);
  if (matchesEnvironment(choice, at.run)) yield* matchWords(rest, at, context);
  const command = at.form.commands[at.level];
  if (command) {
    if (command.some(choice.test)) yield* matchWords(rest, { ...at, level: at.level + 1 }, context);
    return;
  }
  for (const inner of at.run.inner) yield* matchRun([[choice], ...rest], inner, context);
  // Later words can use up no more operands than there are words, so trying more candidates would change nothing.
  let candidates = words.length;
  for (const operand of at.form.operands) {
    if (at.taken.some((use) => use.operand === operand)) continue;
    if (!matchesOperand(choice, operand, at, context) && !operand.anyOf?.().some(choice.test)) continue;
    yield* matchWords(rest, { ...at, taken: [...at.taken, { choice, operand }] }, context);
    if (--candidates === 0) return;
  }
}

function* matchWords(words: PatternWord[], at: Progress, context: MatchContext): Generator<Progress> {
  const [word] = words;
  if (!word) return yield at;
  for (const choice of word) {
    if (isOption(choice) && !at.literal) yield* matchOption(choice, words.slice(1), at, context);
    else yield* matchPositional(choice, words, at, context);
  }
}

/** Whether the word may start a match. Nearly every pattern fails here, so this stays clear of generators. */
function leads(word: PatternWord | undefined, run: RunEffect, context: MatchContext): boolean {
  for (const choice of word ?? []) {
    if (choice.assignment ? matchesEnvironment(choice, run) : run.names.some(choice.isProgram)) return true;
    if (run.path && choice.text.includes("/") && matchesGlobs(choice.globs, run.path, basesOf(run.path, context))) {
      return true;
    }
  }
  return false;
}

function* matchRun(words: PatternWord[], run: RunEffect, context: MatchContext): Generator<Progress> {
  if (!leads(words[0], run, context)) return;
  const rest = words.slice(1);
  if (ASSIGNMENT.test(words[0]?.[0]?.text ?? "") && rest.length > 0) return yield* matchRun(rest, run, context);
  for (const form of run.forms) {
    yield* matchWords(rest, { run, form, level: 0, taken: [], values: [], literal: false }, context);
  }
}

export function matchesRun(patterns: readonly string[], run: RunEffect, context: MatchContext): boolean {
  return patternsFor(patterns, run).some(
    (words) => leads(words[0], run, context) && !matchRun(words, run, context).next().done,
  );
}

/**
 * Patterns excuse a command, or one that they wrap. If they name operands, together they must account for all of
 * them: `rm node_modules` doesn't excuse `rm node_modules src`.
 */
export function excusesRun(patterns: readonly string[], run: RunEffect, context: MatchContext): boolean {
  const wrappers = withWrappers(run);
  const excuses = wrappers
    .flatMap((wrapper) => patternsFor(patterns, wrapper).flatMap((words) => excusesBy(words, wrapper, context)))
    .filter(({ match }) => wrappers.includes(match.run) || isInside(match.run, run));
  return excuses.some(({ match: { form, taken } }) => {
    if (taken.length === 0) return true;
    const ofForm = excuses.filter(({ match }) => match.form === form);
    return form.operands.every((operand) => ofForm.some((excuse) => accountsFor(excuse, operand, context)));
  });
}

interface Excuse {
  match: Progress;
  /** Every alternative of the pattern's words that matched operands. */
  operandChoices: Choice[];
}

function excusesBy(words: PatternWord[], run: RunEffect, context: MatchContext): Excuse[] {
  return [...matchRun(words, run, context)].map((match) => ({
    match,
    operandChoices: words.filter((word) => match.taken.some(({ choice }) => word.includes(choice))).flat(),
  }));
}

function accountsFor({ match, operandChoices }: Excuse, operand: Operand, context: MatchContext): boolean {
  if (match.values.includes(operand.text)) return true;
  return operandChoices.some((choice) => matchesOperand(choice, operand, match, context));
}

/** Whether `inner` is the only thing that `outer` runs. A shell that runs two commands isn't excused by one of them. */
function isInside(inner: RunEffect, outer: RunEffect): boolean {
  return inner.via?.inner.length === 1 && (inner.via === outer || isInside(inner.via, outer));
}
