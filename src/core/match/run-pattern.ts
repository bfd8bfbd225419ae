import { memoText } from "../memo.ts";
import { withWildcards } from "../parts/names.ts";
import { basename } from "../paths.ts";
import { hasWildcard, wildcard } from "./wildcard.ts";

/** One alternative of a word: `a|b` has two. */
export interface Choice {
  text: string;
  test: (text: string) => boolean;
  /** The text as a list of one, for matching it as a path. */
  globs: string[];
  /** Set for `NAME=value` and `--name=value`. */
  assignment?: { name: (text: string) => boolean; value: (text: string) => boolean };
  isProgram: (name: string) => boolean;
}

export type PatternWord = Choice[];

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;

/** The name by which programs are compared. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd)$/, "");
}

function choice(text: string): Choice {
  const [, name, value] = /^(-{0,2}[\w*-]+)=(.*)$/s.exec(text) ?? [];
  // `scripts/*` names programs by their place: its base name alone would match every program.
  const byPlace = text.includes("/") && hasWildcard(basename(text));
  return {
    text,
    test: wildcard(text.length > 1 ? text.replace(/^\.\/(?=.)|\/$/g, "") : text),
    globs: [text],
    assignment: name === undefined ? undefined : { name: wildcard(name), value: wildcard(value ?? "") },
    isProgram: byPlace ? () => false : wildcard(programName(text)),
  };
}

export function splitPattern(pattern: string): string[] {
  return pattern.match(WORD) ?? [];
}

function parseWord(word: string): PatternWord {
  const parts = word.match(/(?:"[^"]*"|'[^']*'|[^|])+/g) ?? [word];
  // In `NAME=a|b` and `--name=a|b` the alternatives are values.
  const name = /^-{0,2}[\w-]+=/.exec(word)?.[0];
  return parts.map((part) => {
    const text = part.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
    return choice(name && !/^-|=/.test(text) ? name + text : text);
  });
}

/** Many rules share their words, such as `git` and `push`. */
const sharedWord = memoText(parseWord);

export function parsePattern(pattern: string): PatternWord[] {
  return splitPattern(withWildcards(pattern)).map(sharedWord);
}

const programsIn = memoText((word) => word.split("|").map(programName));

/** The programs that a pattern names outright. */
export function programsOf(pattern: string): string[] {
  const word = splitPattern(pattern).find((word) => !ASSIGNMENT.test(word));
  return word === undefined ? [] : programsIn(word);
}

/** The programs that a command must run to match, or undefined if the pattern starts in a way that leaves that open. */
export function leadingPrograms(pattern: string): string[] | undefined {
  const word = /^[\w.+|-]+(?!\S)/.exec(pattern)?.[0];
  return word === undefined ? undefined : programsIn(word);
}
