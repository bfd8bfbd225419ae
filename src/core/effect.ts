import type { Replacement } from "./action.ts";
import type { LineTest, TextSearch } from "./match/text-search.ts";
import type { RunningTask } from "./task.ts";

export interface Option {
  /** Every spelling of the option, dashes included. */
  names: string[];
  value?: string;
  /** The program is known to take `value` for this option, so it is not an operand. */
  bound?: boolean;
}

export interface Operand {
  text: string;
  /** The shell glob that expanded to this operand. */
  glob?: string;
  /** The values that it stands for, where there are too many to follow one by one. */
  anyOf?: () => string[];
}

/** One reading of a command's arguments. `npm run test` has two: as typed, and as `npm test`. */
export interface Form {
  /** Each sub-command with all of its names. */
  commands: string[][];
  options: Option[];
  operands: Operand[];
  /** The operands are paths. */
  files?: boolean;
}

/** Content that an effect would destroy, if it isn't saved in git. */
export type Loss =
  /** Whatever is at the path, whether or not git tracks it. */
  | { kind: "path"; path: string; tree?: boolean; only?: string[] }
  /** What git discards in a checkout. No `paths` means everywhere in it; no `dir`, that the checkout is unknown. */
  | { kind: "changes"; dir: string | undefined; states: FileState[]; paths?: string[] }
  /** A stash, unless it has been applied. */
  | { kind: "stash"; dir: string | undefined; ref: string }
  /** Commits that only this branch holds. */
  | { kind: "commits"; dir: string | undefined; branch: string };

export type FileState = "staged" | "modified" | "untracked" | "ignored";

/** The branch acted on: a name, the checkout's push destination, all of its branches, or one that is unknown. */
export type BranchTarget = { name: string } | "pushed" | "all" | "unknown";

interface BaseEffect {
  /** The command that causes this effect, or that wraps this one. */
  via?: RunEffect;
  /** Absent: the branch that is checked out. */
  branches?: BranchTarget[];
  losses?: Loss[];
  /** Set if the effect is in a shell branch that may be skipped: the index of the first effect after that branch. */
  branchEnd?: number;
  /** The innermost task that it happens in. Only the effects of `Analysis.withTasks` have one. */
  task?: RunningTask;
}

/** What a text filter prints for one line of its input. Undefined means that it drops the line. */
export type LineEdit = (line: string) => string | undefined;

/** Stands at the end of a program's input for the part of a large file that wasn't read. */
export const UNREAD = "$(the rest of a large file)";

export interface RunEffect extends BaseEffect {
  kind: "run";
  /** The program's base name, then other names that it goes by. */
  names: string[];
  /** The program as it was typed. */
  program: string;
  /** The program's absolute path, when it was run by one. */
  path?: string;
  forms: Form[];
  args: string[];
  env: Readonly<Record<string, string>>;
  /** Undefined when it can't be worked out. */
  cwd: string | undefined;
  /** The word that led there, with a star for each part that isn't known. */
  cwdGlob?: string;
  /** Text fed to the program, by standard input or a file that stands for an argument. */
  input?: () => string | undefined;
  /** It is a cmdlet that changes no file beyond the effects that were recorded for it. */
  isAccountedFor?: boolean;
  /** The commands that this one wraps. */
  inner: RunEffect[];
  /** It runs on another machine, or in a repository that the same command line creates. */
  elsewhere?: "machine" | "repository";
  /** The shell's directory, before an option such as `-C` moved it. */
  startedIn: string | undefined;
  /** The runs that must have succeeded for this one to start. */
  after: readonly RunEffect[];
  /** The runs that must have succeeded if this one did, where it passes on the status of those that it wraps. */
  implies?: readonly RunEffect[];
  /** The line has defined a function with the name of a builtin that our status report uses, or with one of ours. */
  shadowsBuiltins?: boolean;
  /** Why the line's exit status doesn't show whether this run succeeded, if there is a single reason. */
  hidden?: "piped" | "background";
  /** The same object for all runs of one pipeline. */
  pipeline?: object;
  /** It prints just these lines of its input, as `grep` does in a pipe. */
  filter?: LineTest;
  /** Where its standard output goes: the next commands of a pipe, or elsewhere. Absent: the terminal. */
  output?: RunEffect[] | "terminal" | "discarded" | "file" | "captured";
  /** The parts of its arguments and input whose value isn't known, as they were typed. */
  unknowns?: () => string[];
  lineEdit?: () => LineEdit | undefined;
  /** Changes that git sets aside, as with a stash: out of the working files, but not lost. */
  shelves?: Loss[];
  /** For a push: the remote, and the revisions that are sent. */
  push?: { remote?: string; sources: string[] };
  /** The command as typed. */
  source: string;
}

export type TextChange =
  | { kind: "replace"; text: string }
  | { kind: "append"; text: string }
  | { kind: "replacements"; replacements: Replacement[] };

export interface FileEffect extends BaseEffect {
  kind: "create" | "edit" | "delete" | "read";
  path: string;
  /** The path is, or may be, a folder, and all that it holds is affected. */
  tree?: boolean;
  /** In a tree, just the entries with one of these names (globs). */
  only?: string[];
  /** In a tree, the files that are left out for a reason other than their name. */
  skips?: (file: string) => boolean;
  /** Each file of the tree that has one of the names in `only` is read, as by `find -name … -exec cat`. */
  eachFile?: boolean;
  /** In a tree, just these new files and, if `unlisted` is set, others whose names aren't known. */
  created?: { files: string[]; unlisted: boolean };
  /** A folder is read in order to copy it. No `to`: the copy is in an archive, on another machine, or not known. */
  copy?: { to?: string };
  /** The read shows only what this search finds. */
  search?: TextSearch;
  /** Absent when the new content can't be worked out. */
  change?: TextChange;
  /** The path that the content is copied or moved from. */
  from?: string;
  /** The command names a folder, and this is one of the things in it. */
  inFolder?: boolean;
  /** This is one end of a move. */
  moved?: boolean;
  /** The file is emptied before its command reads anything, as by `>`. */
  emptiesFirst?: boolean;
  /** An existing file is left alone or backed up, as by `cp -n` or `mv --backup`. */
  keepsExisting?: boolean;
  /** The line has stashed or committed the checkout's changes, so only a file in these states is still unsaved. */
  unsavedStates?: FileState[];
  /** The file is touched as a side effect, as by `chmod` or `git stash`. Only the guard checks such effects. */
  incidental?: boolean;
  /** Git puts back what it holds for the file, or takes one side of a merge. */
  restores?: boolean;
  /** A formatter makes the edit, and may well leave the file as it is. */
  formats?: boolean;
}

export interface CallEffect extends BaseEffect {
  kind: "call";
  tool: string;
  input: unknown;
  cwd: string;
}

interface PromptEffect extends BaseEffect {
  kind: "prompt";
  text: string;
  cwd: string;
}

interface FinishEffect extends BaseEffect {
  kind: "finish";
  /** The agent's closing message, if the host gives it. */
  message?: string;
  /** The session has changed no file, so only rules about the closing message apply. */
  unchanged?: boolean;
  cwd: string;
}

interface AuditEffect extends BaseEffect {
  kind: "audit";
  scope: string;
  diff?: string;
  cwd: string;
}

/** A shell command line as it was typed, which only `pattern` looks at. */
export interface LineEffect extends BaseEffect {
  kind: "line";
  text: string;
  cwd: string;
}

export type Effect = RunEffect | FileEffect | CallEffect | PromptEffect | FinishEffect | AuditEffect | LineEffect;

/** A part of an action that couldn't be turned into effects. */
export interface Unresolved {
  /** `value` means that a variable's likely value was used, but the line may give it another. */
  kind: "program" | "path" | "value" | "recursive-delete" | "limit" | "syntax";
  source: string;
  cause?: string;
  /** How many effects come before it. */
  position?: number;
  task?: RunningTask;
}

export interface Analysis {
  effects: Effect[];
  unresolved: Unresolved[];
  /** The runs that must have succeeded if the command line as a whole did. */
  proven?: readonly RunEffect[];
  /** The line is for PowerShell. */
  powershell?: boolean;
  /**
   * The same line with the commands inside its tasks and committed scripts, if it runs any. They are kept apart, so
   * that a task counts as one command for evidence.
   */
  withTasks?: Analysis;
}

export function isFileEffect(effect: Effect): effect is FileEffect {
  return effect.kind === "create" || effect.kind === "edit" || effect.kind === "delete" || effect.kind === "read";
}

/** The file that an effect touches, or the directory where it happens. */
export function placeOf(effect: Effect): string | undefined {
  return isFileEffect(effect) ? effect.path : effect.cwd;
}

/** The run itself, then each command that wraps it. */
export function withWrappers(run: RunEffect | undefined): RunEffect[] {
  return run ? [run, ...withWrappers(run.via)] : [];
}

/** The effects that have certainly happened once the shell reaches `position` and the given runs have succeeded. */
export function certainAmong(effects: readonly Effect[], position: number, succeeded: readonly RunEffect[]): Effect[] {
  const started = (run: RunEffect) =>
    succeeded.some(
      (each) => each === run || (run.pipeline && each.pipeline === run.pipeline && each.branchEnd === run.branchEnd),
    );
  return effects.filter((effect) => {
    const { branchEnd } = effect;
    if (branchEnd === undefined || position < branchEnd) return true;
    return withWrappers(effect.kind === "run" ? effect : effect.via).some(
      (run) => run.branchEnd === branchEnd && started(run),
    );
  });
}

export function isNamed({ names }: RunEffect, pattern: RegExp): boolean {
  return names.some((name) => pattern.test(name));
}

export function operandsOf({ forms }: RunEffect): string[] {
  return forms[0]?.operands.map(({ text }) => text) ?? [];
}

export function hasOption({ forms }: RunEffect, ...names: string[]): boolean {
  return forms[0]?.options.some((option) => option.names.some((name) => names.includes(name))) ?? false;
}
