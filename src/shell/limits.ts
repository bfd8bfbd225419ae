export const LIMITS = {
  /** Characters in a command line, or in any text that it expands to. */
  length: 1_000_000,
  /** Bytes in a script that is run by its path, or in a task file. */
  script: 4_000_000,
  /** Bytes in a file that a program is given as its input, such as SQL. */
  input: 32_000_000,
  /** Bytes in a program that is read whole before it is known to be a script that matters. */
  smallScript: 256_000,
  /** Commands and file effects in one line, with loops unrolled. */
  steps: 20_000,
  /** Steps after which a script or a task is skimmed, and a generated Makefile's prerequisites are left out. */
  skimSteps: 1_000,
  /** Steps after which further rounds of a loop are left out, and in a script the further calls of small functions. */
  fullSteps: 5_000,
  /** Levels of substitutions, functions, wrappers and shells inside one another. */
  depth: 64,
  /** Words that one glob or brace expression is expanded to. */
  words: 2_000,
  /** Files that are looked at to tell what a search finds. */
  searched: 5_000,
  /** New files out of one archive that later commands of the line can see. */
  extracted: 300,
  /** Rounds of a loop that are followed one by one. */
  rounds: 200,
  /** Calls of a running function that are followed inside one another, for all functions together. */
  recursion: 4,
  /** Numbers from `seq` that are followed one by one. */
  counted: 10,
} as const;

export class PastLimit extends Error {}

/** Whether a call of `next`, inside the running `calls`, would only run the same commands yet again. */
export const isTooRecursive = <Callable>(calls: readonly Callable[], next: Callable): boolean =>
  calls.includes(next) && calls.length - new Set(calls).size >= LIMITS.recursion;

export const tooLarge = (file: string): string => `${file} is larger than ${LIMITS.script / 1_000_000} MB`;

export function checkLength(text: string): string {
  if (text.length <= LIMITS.length) return text;
  throw new PastLimit(`the command is longer than ${LIMITS.length.toLocaleString("en")} characters`);
}
