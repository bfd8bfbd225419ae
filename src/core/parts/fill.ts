import { type Condition, FILE_TRIGGERS, type Ran, type Requirement } from "../rule/constraint.ts";
import { fillText, namesIn, PART, type Parts } from "./names.ts";

/** The keys of a condition whose globs capture parts. */
export const CAPTURING = [...FILE_TRIGGERS, "in", "changed"] as const;

/** No shell or pattern gives these characters a meaning. */
const isPlain = (text: string) => /^[\p{L}\p{M}\p{N}_@%+:,./=-]*$/u.test(text);

const quoted = (text: string) => `'${text.replaceAll("'", `'"'"'`)}'`;

/** Whether a glob's first part is a path from the root, though the glob has no slash that says so. */
export function startsAtRoot(glob: string): boolean {
  return /^!?(<[\w-]+>\/*$|[^/]*\.\.\.>[^/]*\/*$)/.test(glob);
}

function fillGlob(glob: string, parts: Parts): string {
  const anchored = startsAtRoot(glob) ? glob.replace(/^!?/, "$&./") : glob;
  return fillText(anchored, parts, (value) => value.replace(/["\\*?[\]{}<]|^[!~]/g, "\\$&"));
}

export function fillPattern(pattern: string, parts: Parts): string {
  return pattern.replace(/"[^"]*"|'[^']*'|[^"']+/g, (text) => {
    const quote = /^["']/.exec(text)?.[0] ?? "";
    return fillText(text, parts, (value) => (isPlain(value) ? value : quote + quoted(value) + quote));
  });
}

/**
 * A shell command with the values as text. Undefined if a value could be read as code or as an option there, as in a
 * script that the command hands to another shell.
 */
export function fillShell(command: string, parts: Parts): string | undefined {
  const hasOwnQuoting = /<<|`|\$[({']|\beval\b|\bssh\b|(^|\s)#/.test(command);
  let isSafe = true;
  const filled = command.replace(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\;&|()])+/gs, (word) => {
    const names = namesIn([word]).filter((name) => Object.hasOwn(parts, name));
    if (names.length === 0) return word;
    const bare = word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
    if (bare.startsWith("<") && fillText(bare, parts).startsWith("-")) isSafe = false;
    if (names.every((name) => isPlain(parts[name] ?? ""))) return fillText(word, parts);
    if (hasOwnQuoting || !isPlain(bare.replace(PART, ""))) isSafe = false;
    return quoted(fillText(bare, parts));
  });
  return isSafe ? filled : undefined;
}

export function fillCondition(condition: Condition, parts: Parts): Condition {
  const filled = { ...condition };
  for (const key of CAPTURING) filled[key] &&= filled[key].map((glob) => fillGlob(glob, parts));
  filled.run &&= filled.run.map((pattern) => fillPattern(pattern, parts));
  return filled;
}

export function fillRan(ran: Ran, parts: Parts): Ran {
  return {
    any: ran.any.map((pattern) => fillPattern(pattern, parts)),
    in: ran.in && fillText(ran.in, parts),
    watch: ran.watch?.map((glob) => fillGlob(glob, parts)),
  };
}

/** Trust is given to the text of `passes` and `judge` as it is written, so they are left as they are. */
export function fillRequirement(require: Requirement, parts: Parts): Requirement {
  return {
    ...require,
    ran: require.ran?.map((ran) => fillRan(ran, parts)),
    did: require.did?.map((condition) => fillCondition(condition, parts)),
    changed: require.changed?.map((glob) => fillGlob(glob, parts)),
    approval: require.approval?.map((name) => fillText(name, parts)),
  };
}
