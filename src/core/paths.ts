import { posix } from "node:path";

// Paths have forward slashes everywhere. On Windows they start with a drive, as in `C:/work`, and `/` is above all drives.

export const { basename } = posix;

/** Matches a path that normalising would change. A call handles hundreds of paths, and few need it. */
const IRREGULAR = /\/\/|(^|\/)\.{1,2}(\/|$)|.\/$|^$/s;

export function join(...parts: string[]): string {
  const path = parts.join("/");
  return IRREGULAR.test(path) || parts[0] === "" ? posix.join(...parts) : path;
}

const DRIVE = /^[A-Za-z]:(?=$|[\\/])/;

export function hasDrive(path: string): boolean {
  return path[1] === ":" && DRIVE.test(path);
}

export function isAbsolute(path: string): boolean {
  return path[0] === "/" || hasDrive(path);
}

export function dirname(path: string): string {
  const slash = path.lastIndexOf("/");
  if (slash > 1 && slash < path.length - 1) return path.slice(0, slash);
  return path.length === 2 && hasDrive(path) ? "/" : posix.dirname(path);
}

/** `path` relative to `folder`; "" for the folder itself, and undefined when it lies outside. */
export function within(folder: string, path: string): string | undefined {
  if (folder === "/" && hasDrive(path)) return path;
  if (!path.startsWith(folder)) return undefined;
  if (path.length === folder.length) return "";
  if (folder === "/") return path.slice(1);
  return path[folder.length] === "/" ? path.slice(folder.length + 1) : undefined;
}

export function isWithin(folder: string, path: string): boolean {
  return within(folder, path) !== undefined;
}

function onDrive(path: string): string {
  const rest = posix.normalize(`/${path.slice(2).replaceAll("\\", "/")}`);
  return `${path[0]?.toUpperCase()}:${rest.replace(/\/$/, "")}`;
}

/** On a drive, a backslash separates folders too, and Git Bash's `/c/work` is `C:/work`. */
export function resolvePath(cwd: string, path: string): string {
  if (hasDrive(path)) return onDrive(path);
  if (path[0] !== "/" && hasDrive(cwd)) return onDrive(`${cwd}/${path}`);
  if (hasDrive(cwd) && /^\/[A-Za-z](\/|$)/.test(path)) return onDrive(`${path[1]}:${path.slice(2)}`);
  const whole = path[0] === "/" ? path : `${cwd}/${path}`;
  // Not `resolve`, which may consult this process's own directory.
  return IRREGULAR.test(whole) ? posix.normalize(whole).replace(/(?<=.)\/$/s, "") : whole;
}

/** A path from the system or from `node:path`, in our spelling. */
export function portable(path: string): string {
  return hasDrive(path) ? onDrive(path) : path;
}

/** The way from a folder to a path, with forward slashes. */
export function relativePath(folder: string, path: string): string {
  return posix.relative(`/${portable(folder)}`, `/${portable(path)}`);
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
export function displayPath(given: string, root: string | undefined, home: string): string {
  const path = portable(given);
  const inRoot = root && root !== "/" ? within(root, path) : undefined;
  if (inRoot !== undefined) return inRoot || ".";
  return isWithin(home, path) && home !== "/" ? `~${path.slice(home.length)}` : path;
}
