import { FILTERS } from "../../core/filters/table.ts";
import { type Condition, FILE_TRIGGERS, type Requirement, type Values } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Fault } from "./constraint-checks.ts";

// Finds what is valid but almost never intended. The rule is enforced as written, and the person is warned.

type Doubts = [sign: Pick<RegExp, "test">, advice: string][];

const LIST = "To give several, use a list: [a, b].";
const SLASHES = "is read with its slashes. Leave them out; a leading (?i) ignores case.";
const BULLET: Doubts[number] = [/^-[a-z.*]/i, "starts with a dash. In a list, put a space after it."];

const PART = "To carry a name from `when` to `require`, use a named part, as in src/<name>.ts.";

const COMMANDS: Doubts = [
  BULLET,
  [/^[^"']*(\$\d|\{\{ ?\w+ ?\}\})/, `has a placeholder that nothing fills in. ${PART}`],
  [/^\^|\\[sbw](?![a-z]+[\\.])/, "looks like a regex, but is read as a command's words. For a regex, add `text`."],
  [/^[^"']* (or|and) \w/, `is read as one command. ${LIST}`],
  [/ \[[a-z]{4,}\]( |$)/, "is read with its brackets. Leave optional words out: more are always allowed."],
];
const GLOBS: Doubts = [
  BULLET,
  [/\$\d|\\[1-9]|\$\{\w+\}|\{\{ ?\w+ ?\}\}|%s/, `has a placeholder that nothing fills in. ${PART}`],
  [/^\$[A-Z_]+(\/|$)|^%\w+%/, "has a variable, which isn't expanded. A glob starts from the checkout's root, ~ or /."],
  [/[^./]\/\.\.(\/|$)/, "has .. in it, which no resolved path does."],
  [/^(["']).*\1$/, "is read with its inner quotes. Leave them out."],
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
  [
    { test: (source) => /\$(\w|\\[.(])|\w\^/.test(source.replace(/\\[^.(]|\[(\\.|[^\]])*\]/g, " ")) },
    "has a $ or ^ in the middle of a line, where it can never match. For the character itself, type \\$ or \\^.",
  ],
];

const BY_KIND: { [Kind in keyof Values]?: Doubts } = {
  globs: GLOBS,
  branches: BRANCHES,
  regexes: REGEXES,
};

const BY_KEY: Record<string, Doubts> = {
  run: COMMANDS,
  ...Object.fromEntries(FILE_TRIGGERS.map((key) => [key, GLOBS])),
  call: [[/[\s(]/, "can't be a tool's name. For what the tool is given, add `text`; for a command, use `run`."]],
  prompt: REGEXES,
  pattern: REGEXES,
  ...Object.fromEntries(
    Object.entries(FILTERS).flatMap(([key, { value }]) => (BY_KIND[value] ? [[key, BY_KIND[value]]] : [])),
  ),
};

/** Says how YAML itself changed the value at a path, if it did. */
type Alteration = (path: Fault[0]) => string | undefined;

/** A list of globs that only leaves paths out picks none. */
function negationDoubts(at: Fault[0], conditions: Condition[]): Fault[] {
  return conditions.flatMap((condition, index) =>
    [...FILE_TRIGGERS, "in" as const, "changed" as const]
      .filter((key) => condition[key]?.every((glob) => /^![^(]/.test(glob)))
      .map((key): Fault => [[...at, index, key], `${key}: only leaves paths out, so it matches none. Put "**" first.`]),
  );
}

/** An `unless` that repeats a `when` excuses all that it picks. */
function repeatDoubts(when: Condition[], unless: Condition[]): Fault[] {
  const picked = new Set(when.map((condition) => JSON.stringify(condition)));
  return unless.flatMap((excuse, index): Fault[] =>
    picked.has(JSON.stringify(excuse)) ? [[["unless", index], 'this "unless" excuses all that its "when" picks.']] : [],
  );
}

function requirementDoubts({ changed = [], ran = [] }: Requirement): Fault[] {
  const check = (path: Fault[0], values: string[], doubts: Doubts) =>
    values.flatMap((value, item): Fault[] => {
      const advice = doubts.find(([sign]) => sign.test(value))?.[1];
      return advice ? [[["require", ...path, item], `${path[0]}: "${excerpt(value, 60)}" ${advice}`]] : [];
    });
  return [
    ...check(["changed"], changed, GLOBS),
    ...ran.flatMap(({ any, watch = [] }, index) => [
      ...check(["ran", index, "any"], any, COMMANDS),
      ...check(["ran", index, "watch"], watch, GLOBS),
    ]),
  ];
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
    ...doubtsIn(["unless"], unless, altered),
    ...negationDoubts(["when"], when),
    ...negationDoubts(["unless"], unless),
    ...repeatDoubts(when, unless),
    ...requirementDoubts(require ?? {}),
    ...doubtsIn(["require", "did"], require?.did ?? [], altered),
  ];
}
