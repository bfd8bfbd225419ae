import { isAbsolute, resolvePath } from "../../core/paths.ts";
import { LIMITS } from "../limits.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import { isZsh } from "../zsh/settings.ts";
import { patternTest } from "./patterns.ts";

const GLOB = /(?<!\\)([*?[]|[+@!]\()/;

export function escapeGlob(text: string): string {
  return text.replace(/[*?[\]{}\\]/g, "\\$&");
}

/** For the shell's own patterns, where brackets and bars mean something too. */
export function escapePattern(text: string): string {
  return escapeGlob(text).replace(/[()|]/g, "\\$&");
}

function unescapeGlob(glob: string): string {
  return glob.replace(/\\(.)/gs, "$1");
}

/** The folders that `**` stands for, each ending in a slash. Undefined if there are too many files to look through. */
function foldersBelow(tops: string[], start: string, { settings }: Scope, { disk }: Line): string[] | undefined {
  const folders = [...tops];
  let seen = 0;
  for (const prefix of folders) {
    const folder = resolvePath(start, prefix || ".");
    const names = disk.names(folder).filter((name) => name[0] !== "." || settings.has("dotglob"));
    seen += names.length;
    if (seen > LIMITS.words) return undefined;
    for (const name of names)
      if (disk.kind(resolvePath(folder, `./${name}`)) === "folder") folders.push(`${prefix}${name}/`);
  }
  return folders;
}

/** The shell's pathname expansion. A glob that matches nothing stays as it is. */
export function expandPathnames(glob: string, scope: Scope, line: Line): string[] {
  const { cwd, settings } = scope;
  const typed = unescapeGlob(glob);
  const start = isAbsolute(glob) ? "/" : cwd;
  if (start === undefined || !GLOB.test(glob)) return [typed];
  if (scope.unsure.has("settings") || scope.variables.has("GLOBIGNORE")) line.giveUp("value", typed);
  if (settings.has("noglob")) return [typed];
  const folded = (text: string) => (settings.has("nocaseglob") ? text.toLowerCase() : text);
  const segments = glob.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (!GLOB.test(segment)) {
      if (segment === ".." && index > 0)
        found = found.filter((prefix) => line.disk.kind(resolvePath(start, prefix)) !== "file");
      found = found.map((prefix) => prefix + unescapeGlob(segment) + slash);
      continue;
    }
    const test = patternTest(folded(segment));
    const matches = (name: string) =>
      (name[0] !== "." || /^(\.|[?*+@]\((.*\|)?\.)/.test(segment) || settings.has("dotglob")) && test(folded(name));
    const matchesIn = (prefix: string) =>
      line.disk
        .names(resolvePath(start, prefix || "."))
        .flatMap((name) => (matches(name) ? prefix + name + slash : []));
    const descends = isZsh(scope) ? /^\*{2,3}$/.test(segment) && slash : segment === "**" && settings.has("globstar");
    const next = !descends ? found.flatMap(matchesIn) : slash ? foldersBelow(found, start, scope, line) : undefined;
    if (!next || next.length > LIMITS.words) {
      const only = [segments.findLast(Boolean) ?? "*"];
      return [
        line.holes.make(
          typed,
          found.map((prefix) => ({ path: resolvePath(start, prefix || "."), found: true, only, isGlob: true })),
          next && !slash ? () => next : undefined,
        ),
      ];
    }
    found = next;
  }
  if (glob.includes("**")) found = found.filter(Boolean).sort();
  if (!GLOB.test(segments.at(-1) ?? "")) {
    found = found.filter((path) => {
      const full = line.disk.behindLinks(resolvePath(start, path || "."));
      const kind = line.disk.kind(full) ?? (line.disk.entry(full)?.unsure ? line.facts.kind(full) : undefined);
      return path.endsWith("/") ? kind === "folder" : kind !== undefined;
    });
  }
  if (found.some((path) => line.disk.entry(resolvePath(start, path || "."))?.unsure)) line.giveUp("value", typed);
  for (const path of found) line.globs.set(path, typed);
  return found.length > 0 || settings.has("nullglob") ? found : [typed];
}
