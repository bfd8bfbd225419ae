import { wildcard } from "../../core/match/wildcard.ts";

type Test = (text: string) => boolean;

const CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \t",
  digit: "0-9",
  lower: "a-z",
  punct: "-!-/:-@^-`{-~",
  space: " \t-\r",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

/** Spells out classes such as `[:digit:]`, in a glob or a regex. */
export function withoutClasses(pattern: string): string {
  return pattern.replace(
    /\[:(\w+):\]/g,
    (typed, name: string) => (Object.hasOwn(CLASSES, name) && CLASSES[name]) || typed,
  );
}

/** Splits `a@(b|c)d` into `a`, `@`, the choices and `d`, at its first group. */
function firstGroup(pattern: string): [string, string, string[], string] | undefined {
  const choices: string[] = [];
  let [depth, start, from] = [0, 0, 0];
  for (const { 0: token, index } of pattern.matchAll(/\\.|[?*+@!]\(|[|)]/gs)) {
    if (token[0] === "\\") continue;
    if (token.length === 2) {
      if (depth++ === 0) [start, from] = [index, index + 2];
      continue;
    }
    if (depth === 1) choices.push(pattern.slice(from, index));
    if (depth === 1) from = index + 1;
    if (token === ")" && depth > 0 && --depth === 0)
      return [pattern.slice(0, start), pattern.charAt(start), choices, pattern.slice(from)];
  }
  return undefined;
}

/** Where a match of `test` can end, if it starts at one of `starts`. With `repeats`, it may match again from there. */
function ends(text: string, starts: number[], test: Test, repeats = false): number[] {
  const found: number[] = [];
  for (let end = starts[0] ?? Number.POSITIVE_INFINITY; end <= text.length; end++) {
    const fits = (start: number) => start <= end && test(text.slice(start, end));
    if (starts.some(fits) || (repeats && found.some(fits))) found.push(end);
  }
  return found;
}

/** A pattern as the shell reads it, extended globs included. */
export function patternTest(pattern: string): Test {
  const steps: [test: Test, repeats?: boolean][] = [];
  const plain = (glob: string) => wildcard(withoutClasses(glob).replaceAll("[^", "[!"));
  let rest = pattern;
  for (let group = firstGroup(rest); group; group = firstGroup(rest)) {
    const [head, operator, choices, tail] = group;
    const tests = ("?*".includes(operator) ? [...choices, ""] : choices).map(patternTest);
    steps.push(
      [plain(head)],
      [(text) => tests.some((test) => test(text)) !== (operator === "!"), "+*".includes(operator)],
    );
    rest = tail;
  }
  const last = plain(rest);
  if (steps.length === 0) return last;
  return (text) =>
    steps
      .reduce((starts, [test, repeats]) => ends(text, starts, test, repeats), [0])
      .some((start) => last(text.slice(start)));
}
