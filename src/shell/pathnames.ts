import { isAbsolute, resolvePath } from "../core/paths.ts";
import { wildcard } from "../core/wildcard.ts";
import { LIMITS } from "./limits.ts";
import type { Line } from "./line.ts";
import type { Scope } from "./scope.ts";

const GLOB = /(?<!\\)[*?[]/;

const CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \t",
  digit: "0-9",
  lower: "a-z",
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

export function escapeGlob(text: string): string {
  return text.replace(/[*?[\]{}\\]/g, "\\$&");
}

function unescapeGlob(glob: string): string {
  return glob.replace(/\\(.)/gs, "$1");
}

/** The shell's pathname expansion. A glob that matches nothing stays as it is. */
export function expandPathnames(glob: string, { cwd, settings }: Scope, line: Line): string[] {
  const typed = unescapeGlob(glob);
  const start = isAbsolute(glob) ? "/" : cwd;
  if (start === undefined || !GLOB.test(glob)) return [typed];
  const segments = glob.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (!GLOB.test(segment)) {
      found = found.map((prefix) => prefix + unescapeGlob(segment) + slash);
      continue;
    }
    const test = wildcard(withoutClasses(segment).replaceAll("[^", "[!"));
    const matches = (name: string) => (name[0] !== "." || segment[0] === "." || settings.has("dotglob")) && test(name);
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
      const kind = line.disk.kind(resolvePath(start, path || "."));
      return path.endsWith("/") ? kind === "folder" : kind !== undefined;
    });
  }
  for (const path of found) line.globs.set(path, typed);
  return found.length > 0 || settings.has("nullglob") ? found : [typed];
}
