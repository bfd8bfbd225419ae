import { posix } from "node:path";

export const { basename, dirname, join } = posix;

/** `path` relative to `folder`; "" for the folder itself, and undefined when it lies outside. */
export function within(folder: string, path: string): string | undefined {
  if (!path.startsWith(folder)) return undefined;
  if (path.length === folder.length) return "";
  if (folder === "/") return path.slice(1);
  return path[folder.length] === "/" ? path.slice(folder.length + 1) : undefined;
}

export function isWithin(folder: string, path: string): boolean {
  return within(folder, path) !== undefined;
}

export function resolvePath(cwd: string, path: string): string {
  return posix.resolve(cwd, path);
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}

/** The path itself, then each folder above it. */
export function* ancestors(path: string): Generator<string> {
  for (let at = path; ; at = dirname(at)) {
    yield at;
    if (dirname(at) === at) return;
  }
}

/** A path as a person would write it from the project's root. */
export function displayPath(path: string, root: string | undefined, home: string): string {
  const inRoot = root && root !== "/" ? within(root, path) : undefined;
  if (inRoot !== undefined) return inRoot || ".";
  return isWithin(home, path) && home !== "/" ? `~${path.slice(home.length)}` : path;
}
