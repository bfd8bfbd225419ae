import type { FileState } from "../../core/effect.ts";

/** A path that `git status` lists. */
export interface StatusEntry {
  /** From the checkout's root, with no slash at the end. */
  path: string;
  /** As in `git status --porcelain`, such as " M", "A ", "??" or "!!". */
  code: string;
  /** A whole ignored folder, or another checkout that is untracked. */
  folder: boolean;
  submodule: boolean;
  /** The ids and modes in the commit and in the index, or "" where the path isn't there. */
  committed: string;
  committedMode: string;
  staged: string;
  stagedMode: string;
  /** The outermost folder around an untracked path that holds no tracked file. */
  untrackedFolder?: string;
  /** Set only in a watched checkout. While it stays the same, the file hasn't been touched. */
  version?: number;
}

/** A file that `git status` is told not to look at, with its id in the index. */
export interface HiddenFile {
  path: string;
  id: string;
}

/** How a checkout differs from its last commit. */
export interface CheckoutStatus {
  head?: string;
  /** The changed files, then each untracked file, then the ignored files and folders. */
  entries: StatusEntry[];
  hidden: HiddenFile[];
  /** There were too many untracked files to list, so an untracked folder is one entry. */
  abridged: boolean;
}

export const TOO_MANY_FILES = "there are too many untracked files to fingerprint. Add them to .gitignore";

export const orNone = (idOrMode = "") => (/^0+$/.test(idOrMode) ? "" : idOrMode);

export function statesOf(code: string): FileState[] {
  if (code === "??") return ["untracked"];
  if (code === "!!") return ["ignored"];
  return [...(code[0] === " " ? [] : ["staged" as const]), ...(code[1] === " " ? [] : ["modified" as const])];
}

/** Reads one record of `git status --porcelain=v2 --no-renames`. A header gives nothing. */
export function entryOf(record: string): StatusEntry | undefined {
  const [kind] = record;
  if (kind === "?" || kind === "!") {
    const folder = record.endsWith("/");
    return {
      path: record.slice(2, folder ? -1 : undefined),
      code: kind === "?" ? "??" : "!!",
      folder,
      submodule: false,
      committed: "",
      committedMode: "",
      staged: "",
      stagedMode: "",
      untrackedFolder: undefined,
      version: undefined,
    };
  }
  if (kind !== "1" && kind !== "u") return undefined;
  const fields = record.split(" ");
  // In a conflict, the commit's version is the second of three, and nothing is staged.
  const isConflict = kind === "u";
  return {
    path: fields.slice(isConflict ? 10 : 8).join(" "),
    code: record.slice(2, 4).replaceAll(".", " "),
    folder: false,
    submodule: record[5] === "S",
    committed: orNone(fields[isConflict ? 8 : 6]),
    committedMode: orNone(fields[isConflict ? 4 : 3]),
    staged: isConflict ? "" : orNone(fields[7]),
    stagedMode: isConflict ? "" : orNone(fields[4]),
  };
}

/** The entries as `git status` lists them by default, with one for a whole untracked folder. */
export function withFoldersCollapsed({ entries }: CheckoutStatus): StatusEntry[] {
  return entries.flatMap((entry, at) => {
    const path = entry.untrackedFolder;
    if (path === undefined) return entry;
    return entries[at - 1]?.untrackedFolder === path ? [] : { ...entry, path, folder: true, version: undefined };
  });
}

/** The folders above a path from the checkout's root, outermost first, without the root itself. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** Whether the path is one of these paths or lies inside one. The root is "". */
export function isCovered(paths: Pick<Set<string>, "has">, path: string): boolean {
  return paths.has(path) || paths.has("") || foldersAbove(path).some((folder) => paths.has(folder));
}
