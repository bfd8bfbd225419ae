import { FILTERS } from "../../core/filters/table.ts";
import { type Condition, FILE_TRIGGERS, type Requirement, type Values } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Fault } from "./constraint-checks.ts";

// What is valid, but is almost never what was meant. The rule is enforced as written, and the person is told.

type Doubts = [sign: RegExp, advice: string][];

const LIST = "To give several, use a list: [a, b].";
const SLASHES = "is read with its slashes. Leave them out; a leading (?i) ignores case.";
const BULLET: Doubts[number] = [/^-[a-z.*]/i, "starts with a dash. In a list, put a space after it."];

const COMMANDS: Doubts = [
  BULLET,
  [/^\^|\\[sbw](?![a-z]+[\\.])/, "looks like a regex, but is read as a command's words. For a regex, add `text`."],
  [/^[^"']* (or|and) \w/, `is read as one command. ${LIST}`],
  [/ \[[a-z]{4,}\]( |$)/, "is read with its brackets. Leave optional words out: more are always allowed."],
];
const GLOBS: Doubts = [
  BULLET,
  [/^\^|\$$|\.\*\\\./, "looks like a regex, but is read as a glob, such as src/**/*.ts."],
  [
    /\{(?!\d+\.\.\d+\}|[a-zA-Z]\.\.[a-zA-Z]\})[^{}]*\.\.[^{}]*\}/,
    "has a range that isn't read. Give just its two ends, as in {1..12} or {a..f}.",
  ],
  [/\/ \S| \*|,\*[^{}]*$/, `is read as one glob. ${LIST}`],
];
const BRANCHES: Doubts = [
  ...GLOBS,
  [/\s/, `has a space, which no branch does. ${LIST}`],
  [/^origin\//, "names a remote. Give just the branch's name."],
];
const REGEXES: Doubts = [
  [/^\/[^/]+\/(i|g|m|gi|gm|ig)$|^\/(\^|\\b)[^/]*\/$|^\/[^/]*(\$|\\b)\/$|^\/\w+\\[.(][^/]*\/$/, SLASHES],
  // As a folder's name, this would be a rare one.
  [/^\/([A-Z_]{4,}|[^/(]*[| ][^/]*)\/$/, SLASHES],
  [/^r(['"]).*\1$/, "is read with its quotes. Put just the regex, in single quotes."],
  [
    /(?<!\\)(\\\\)*\\[AZzhQ]|\[:[a-z]{4,6}:\]/,
    "uses syntax that JavaScript's regexes lack. Use ^, $, \\s, \\w or a range such as [a-z].",
  ],
  [/^\\\\b|(?<!\\)\\\\[sdw][+*]/, "has doubled backslashes, which match a real one. In single quotes, type one."],
];

const BY_KIND: { [Kind in keyof Values]?: Doubts } = {
  globs: GLOBS,
  branches: BRANCHES,
  regexes: REGEXES,
  codePatterns: [[/[(,] ?\.\.\. ?[,)]/, "has three dots. In an ast-grep pattern, $$$ stands for any arguments."]],
};

const BY_KEY: Record<string, Doubts> = {
  run: COMMANDS,
  ...Object.fromEntries(FILE_TRIGGERS.map((key) => [key, GLOBS])),
  prompt: REGEXES,
  pattern: REGEXES,
  ...Object.fromEntries(
    Object.entries(FILTERS).flatMap(([key, { value }]) => (BY_KIND[value] ? [[key, BY_KIND[value]]] : [])),
  ),
};

/** Says how YAML itself changed the value at a path, if it did. */
type Alteration = (path: Fault[0]) => string | undefined;

const UNPARSED = /\.(go|rs|rb|java|kt|swift|php|c|h|cpp|cs|vue|svelte|sh|sql)$/;

function languageDoubts(when: Condition[]): Fault[] {
  return when.flatMap(({ code, write, create, edit }, index): Fault[] => {
    const glob = code && (write ?? create ?? edit)?.find((each) => UNPARSED.test(each));
    return glob ? [[["when", index, "code"], `code: can't read the language of ${glob}. Use "text" for it.`]] : [];
  });
}

function doubtsIn(at: Fault[0], conditions: Condition[], altered: Alteration): Fault[] {
  return conditions.flatMap((condition, index) =>
    Object.entries(BY_KEY).flatMap(([key, doubts]) =>
      ((condition[key as keyof Condition] ?? []) as string[]).flatMap((value, item): Fault[] => {
        const path = [...at, index, key, item];
        const advice = altered(path) ?? doubts.find(([sign]) => sign.test(value))?.[1];
        return advice ? [[path, `${key}: "${excerpt(value, 60)}" ${advice}`]] : [];
      }),
    ),
  );
}

export function conditionDoubts(
  when: Condition[],
  unless: Condition[],
  require: Requirement | undefined,
  altered: Alteration,
): Fault[] {
  return [
    ...doubtsIn(["when"], when, altered),
    ...languageDoubts(when),
    ...doubtsIn(["unless"], unless, altered),
    ...doubtsIn(["require", "did"], require?.did ?? [], altered),
  ];
}
