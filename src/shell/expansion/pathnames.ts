import { isAbsolute, resolvePath } from "../../core/paths.ts";
import { LIMITS } from "../limits.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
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
    const next = found.flatMap((prefix) =>
      line.disk
        .names(resolvePath(start, prefix || "."))
        .flatMap((name) => (matches(name) ? prefix + name + slash : [])),
    );
    if (next.length > LIMITS.words || (segment === "**" && settings.has("globstar"))) {
      const only = [segments.findLast(Boolean) ?? "*"];
      return [
        line.holes.make(
          typed,
          found.map((prefix) => ({ path: resolvePath(start, prefix || "."), found: true, only })),
        ),
      ];
    }
    found = next;
  }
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
