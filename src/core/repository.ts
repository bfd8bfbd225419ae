/** A file that differs between the last commit, the index and the working tree. */
export interface FileStatus {
  path: string;
  /** The last commit doesn't hold it. */
  isNew: boolean;
  /** The index holds content for it that the last commit doesn't. */
  staged: boolean;
  /** How the working file differs from the index, if it does. */
  working?: "modified" | "deleted" | "untracked";
}

export type Stored = "index" | "history" | { revision: string };

export interface StoredFile {
  path: string;
  /** Absent once the files before it are too large together. */
  text?: string;
}

/** What git holds, and what it ignores. Paths are absolute, and `undefined` means that git couldn't say. */
export interface Repository {
  /** Ignored files aren't listed. Among very many untracked files, only those under the `wanted` paths are. */
  status(root: string, wanted?: string[]): FileStatus[] | undefined;
  /** The files, and the whole folders, that may hold what the last commit doesn't. Ignored ones are listed too. */
  uncommitted(root: string): { path: string; folder: boolean }[] | undefined;
  /** The ignored files that the pathspecs name, when they are typed in `dir`. */
  ignoredIn(dir: string, pathspecs: string[]): string[] | undefined;
  /** Those of the paths that an ignore pattern covers, whether or not they exist or are tracked. */
  ignored(root: string, paths: string[]): Set<string>;
  /** The files in the index that lie at or under the path. */
  tracked(root: string, path: string): Set<string> | undefined;
  /** The names that `git diff` or `git ls-files` prints for these arguments, which must only choose among names. */
  listed(dir: string, command: string, args: string[]): string[] | undefined;
  /** The file's content in the index, or in the last commit. */
  text(root: string, path: string, from: "index" | "commit"): string | undefined;
  /** The same as a walk through the folder would find, without walking the folders that git lists. */
  findFiles(root: string, folder: string, query: FileQuery): FoundFiles | undefined;
  /** The files under a folder that a query picks in the index, in some commits, or in any commit. */
  storedFiles(
    root: string,
    folder: string,
    from: Stored,
    query: Pick<FileQuery, "key" | "picks">,
  ): StoredFile[] | undefined;
  /** Whether any file of the last commit, or of another revision, contains this line of text. */
  hasCommitted(root: string, text: string, revision?: string): boolean;
}

/** Which files to find under a folder. */
export interface FileQuery {
  /** Queries of one folder that have the same key must find the same files. */
  key: string;
  enters(folder: string): boolean;
  picks(file: string): boolean;
  /** How many entries a walk may look at. */
  most?: number;
}

export interface FoundFiles {
  paths: string[];
  /** False if the folder holds too much, so that its deepest parts weren't looked at. */
  complete: boolean;
}
