import { resolvePath } from "../../core/paths.ts";
import { isKnown } from "../expansion/holes.ts";
import { expandPathnames } from "../expansion/pathnames.ts";
import { patternTest } from "../expansion/patterns.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import { areModifiers, modified } from "./modifiers.ts";

/** The qualifiers whose result is worked out. Others, such as a file's age, choose some of the same files. */
const FOLLOWED = /^[ND]*(\^?[./])?[ND]*$/;

/** With `extendedglob`, these words are globs though they have no wildcard. */
export const EXTENDED_GLOB = /^(?!.*['"\\$`{])(?:(?:.*\/)?\^|[^~]+~)/s;

function extended(glob: string, scope: Scope, line: Line): string[] {
  if (!scope.settings.has("extendedglob")) return expandPathnames(glob, scope, line);
  if (glob.includes("#")) line.giveUp("path", glob);
  const [wanted = "", ...excluded] = glob.split(/(?<=.)~/);
  const found = expandPathnames(wanted.replace(/(?<=^|\/)\^([^/]+)/g, "!($1)"), scope, line);
  return found.filter((path) => !excluded.some((pattern) => patternTest(pattern)(path)));
}

/** zsh's pathname expansion. `qualifiers` is the text in the parentheses that end a glob such as `*(.N)`. */
export function expandZshGlob(glob: string, qualifiers: string | undefined, scope: Scope, line: Line): string[] {
  if (qualifiers === undefined) return extended(glob, scope, line);
  const typed = `${glob}(${qualifiers})`;
  if (/e[^\w\s]|\+[A-Za-z_]/.test(qualifiers)) line.giveUp("program", typed);
  const [, letters = "", modifiers = ""] = /^(?:#q)?([^:]*)(.*)/s.exec(qualifiers) ?? [];
  const settings = new Set([...scope.settings, "nullglob", ...(letters.includes("D") ? ["dotglob"] : [])]);
  const kindOf = (word: string) => {
    const path = resolvePath(scope.cwd ?? "/", word);
    // The line may have skipped the command that deletes it.
    return line.disk.kind(path) ?? (line.disk.entry(path)?.unsure ? line.facts.kind(path) : undefined);
  };
  // A comma starts another choice of qualifiers, and each `^` negates those after it.
  const [, negated, type] = /^[ND]*(\^?)([./])[^,]*$/.exec(letters) ?? [];
  const fits = (path: string) =>
    kindOf(path) !== undefined && (!type || (kindOf(path) === (type === "." ? "file" : "folder")) === !negated);
  const all = extended(glob, scope.fork({ settings }), line);
  if (scope.cwd === undefined || !all.every(isKnown)) return modifiers ? [line.holes.make(typed)] : all;
  const paths = all.filter(fits).map((path) => modified(path, modifiers, scope.cwd) ?? path);
  if (!areModifiers(modifiers)) return [line.holes.make(typed)];
  if (FOLLOWED.test(letters) || paths.length === 0) return paths;
  line.giveUp("value", typed);
  return paths;
}
