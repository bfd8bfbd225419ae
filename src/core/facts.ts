import type { BranchTarget, Loss } from "./effect.ts";
import type { FileQuery, FoundFiles, Repository } from "./repository.ts";

export interface FolderEntry {
  path: string;
  /** A folder whose content isn't listed: a regenerable one, or git's own. */
  closed?: boolean;
}

export type ArchiveFormat = "tar" | "zip";
export type DataFormat = "toml" | "yaml";

export interface ArchiveListing {
  names: string[];
  /** False when the archive is too large to list to its end. */
  complete: boolean;
}

export interface FolderListing {
  entries: FolderEntry[];
  /** False when the folder holds more than these. */
  complete: boolean;
}

/**
 * What the core and the shell may ask about the world. Each is asked only once a decision depends on it.
 * `undefined` means that the fact can't be read.
 */
export interface Facts {
  readonly home: string;
  readonly temp: string;
  /** The person's login shell, in which most hosts run commands. */
  readonly shell?: string;
  /** The caller's variables that move a host's files, such as `CODEX_HOME`. */
  readonly moved?: Readonly<Record<string, string>>;
  /** The caller's `KUBECONFIG`. */
  readonly kubeconfig?: string;
  /** The project's file system ignores letter case, as on macOS and Windows. */
  readonly ignoresCase?: boolean;
  /** Absent where there is no real repository to ask, as in a rule's examples. */
  readonly repository?: Repository;
  kind(path: string): "file" | "folder" | undefined;
  /** Undefined too for a file of more than `most` bytes. */
  text(path: string, most?: number): string | undefined;
  /** The first 64 kB of a file of any size. */
  start?(path: string): string | undefined;
  /** The data that a text holds; undefined if it is invalid. */
  parseData?(format: DataFormat, text: string): unknown;
  /** The names in one folder. */
  names(folder: string): string[];
  /** The names in an archive. */
  archived?(format: ArchiveFormat, path: string): ArchiveListing | undefined;
  /** The files under a folder, at any depth. */
  contents(folder: string): FolderEntry[] | undefined;
  findFiles(folder: string, query: FileQuery): FoundFiles;
  /** The files nearest to the top of a folder, which often settle a question. Absent where listing costs nothing. */
  firstContents?(folder: string): FolderListing;
  /** The path with its symbolic links followed. */
  real(path: string): string;
  /** The root of the git checkout that holds the path. */
  checkout(path: string): string | undefined;
  /** No target: the branch that is checked out, or none when HEAD is detached. */
  branches(place: string, target?: Exclude<BranchTarget, object | "unknown">): string[] | undefined;
  hasTag?(place: string, name: string): boolean;
  /** Names some of the unsaved work that would be lost; empty when there is none. */
  unsaved(loss: Loss): string[] | undefined;
  /** A file's lines that no agent wrote, trimmed. Undefined if no agent is known to have changed it. */
  personsLines?(path: string): string[] | undefined;
  /** The files, and whole folders, whose changes git would take away. */
  swept(loss: Extract<Loss, { kind: "changes" }>): FolderEntry[];
  /** The agent's session created the file. */
  madeInSession?(path: string): boolean;
  /** The file is tracked and unchanged. */
  committed(path: string): boolean;
  gitConfig?(dir: string, key: string): string | undefined;
  /** The hook files that git runs in the checkout that holds the path. */
  gitHooks?(path: string): string[];
  gitAlias(dir: string, name: string): string | undefined;
  /** The workspace's packages, as name → folder. */
  packages(dir: string): Map<string, string>;
}
