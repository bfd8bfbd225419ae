import { ignorePatterns, matchesGlobs } from "../../core/match/glob.ts";
import { wildcard } from "../../core/match/wildcard.ts";
import { dirname, within } from "../../core/paths.ts";
import type { Call } from "../call.ts";
import { isKnown } from "../expansion/holes.ts";
import { regexOf } from "./text/sed-script.ts";

/** Tells the files of a folder that a copy leaves out. */
type Skips = (file: string) => boolean;

/** Wildcards that match a name anywhere in a path, and all that lies under it. */
export const atAnyDepth = (glob: string): string[] => [glob, `${glob}/*`, `*/${glob}`, `*/${glob}/*`];

const linesIn = (call: Call, files: string[]) =>
  files.flatMap((file) => ignorePatterns(call.files.reader(file)() ?? ""));

/** A file's name as the program sees it: the operand as typed, and then its place in that folder. */
function nameOf(call: Call, word: string, file: string): string {
  const below = within(call.files.path(word) ?? "/", file);
  return below ? `${word.replace(/\/+$/, "")}/${below}` : word;
}

/** Whether the `.gitignore` files from the folder down to the file cover it. */
function isInGitignore({ line: { facts } }: Call, top: string, file: string): boolean {
  for (let root = dirname(file); within(top, root) !== undefined; root = dirname(root)) {
    if (matchesGlobs(ignorePatterns(facts.text(`${root}/.gitignore`) ?? ""), file, { root, home: "/" })) return true;
    if (root === top) break;
  }
  return false;
}

/** Tar tries each pattern on every run of a name's parts, and `*` matches a slash. It must come before the operand. */
export function tarSkips(call: Call, word: string): Skips {
  const isLater = (arg: string) => call.args.includes(arg, call.args.lastIndexOf(word) + 1);
  const before = (option: string) =>
    call.values(option).filter((value) => !isLater(value) && !isLater(`${option}=${value}`));
  const patterns = [...before("--exclude"), ...linesIn(call, before("--exclude-from"))];
  const tests = patterns.flatMap(atAnyDepth).map(wildcard);
  return (file) =>
    tests.some((test) => test(nameOf(call, word, file))) ||
    (call.has("--exclude-vcs-ignores") && isInGitignore(call, call.files.path(word) ?? "/", file));
}

/** Zip tries each pattern on the whole name, so `-x .env` leaves out only the one at the top. */
export function zipSkips(call: Call, word: string, excluded: string[], included: string[]): Skips {
  const plain = (name: string) => name.replace(/^(\.\/)+/, "");
  const anyOf = (globs: string[]) => {
    const tests = globs
      .flatMap((glob) => (glob[0] === "@" ? linesIn(call, [glob.slice(1)]) : glob))
      .map((glob) => wildcard(plain(glob)));
    return (file: string) => tests.some((test) => test(plain(nameOf(call, word, file))));
  };
  const [isExcluded, isIncluded] = [anyOf(excluded), anyOf(included)];
  return (file) => isExcluded(file) || (included.length > 0 && !isIncluded(file));
}

/** Rsync's filters as globs, in the order in which they are tried. Those that include a file start with `!`. */
function rsyncFilters(call: Call): string[] {
  return call.options.flatMap(({ names, value = "" }) => {
    const [, rule, operand = ""] = names.includes("--filter") ? (/^(\S+?)[ _](.+)/.exec(value) ?? []) : [];
    if (names.includes("--exclude")) return value;
    if (names.includes("--include")) return `!${value}`;
    if (names.includes("--exclude-from"))
      return linesIn(call, [value]).map((each) => each.replace(/^\+ /, "!").replace(/^- /, ""));
    return rule === "-" || rule === "exclude" ? operand : rule === "+" || rule === "include" ? `!${operand}` : [];
  });
}

/** The first filter that matches a file decides. Rclone's work in the same way. */
export function rsyncSkips(call: Call, word: string): Skips {
  const top = call.files.path(word) ?? "/";
  const root = /(^|\/)\.?$/.test(word) || call.name === "rclone" ? top : dirname(top);
  const globs = rsyncFilters(call)
    // An included folder is entered, which says nothing about its files.
    .filter((glob) => isKnown(glob) && !/^!.*\/$/.test(glob))
    .map((glob) => glob.replace(/^(!?)(?=[^/!].*\/.)/, "$1**/"))
    .reverse();
  const readsGitignore = call.values("--filter").some((filter) => /^(:|dir-merge),?-.*\.gitignore$/.test(filter));
  const names = call.has("--files-from") ? call.files.reader(call.value("--files-from") ?? "")() : undefined;
  const listed = names !== undefined && isKnown(names) ? ignorePatterns(names).map((name) => `./${name}`) : undefined;
  return (file) =>
    matchesGlobs(globs, file, { root, home: "/" }) ||
    (readsGitignore && isInGitignore(call, top, file)) ||
    // A list that isn't known mostly comes from `git ls-files`.
    (call.has("--files-from") && !matchesGlobs(listed ?? [], file, { root: top, home: "/" }));
}

/** For AWS, the last filter that matches a file's path in the folder decides. Google's tools take a regex. */
export function bucketSkips(call: Call, word: string): Skips {
  const top = call.files.path(word) ?? "/";
  const filters = call.options.filter(({ names }) => names.some((name) => /^(--exclude|--include|-x)$/.test(name)));
  return (file) => {
    const name = within(top, file) ?? "";
    const matches = (pattern: string) =>
      call.name === "aws" ? wildcard(pattern)(name) : regexOf(pattern, true)?.test(name);
    return filters.findLast(({ value = "" }) => matches(value))?.names.includes("--include") === false;
  };
}
