import type { TextSearch } from "./match/text-search.ts";

/** One replacement in a file, as an editing tool or `sed` gives it. */
export interface Replacement {
  old: string;
  new: string;
  all?: boolean;
}

/** What a patch does to one file. */
export type FileChange =
  | { kind: "write"; path: string; content: string }
  | { kind: "edit"; path: string; replacements: Replacement[]; moveTo?: string }
  | { kind: "delete"; path: string };

/** A file or a folder that is read. In a folder, `only` limits it to the files with matching names. */
export interface ReadTarget {
  path: string;
  only?: string[];
  /** Only what this search finds is shown. */
  search?: TextSearch;
}

/** What an agent is about to do, in the same form for every host. Relative paths start at the caller's `cwd`. */
export type Action =
  | { kind: "shell"; command: string; background?: boolean; powershell?: boolean }
  | FileChange
  | { kind: "patch"; changes: FileChange[] }
  /** `also` has the other paths of a tool that takes several. */
  | ({ kind: "read"; also?: ReadTarget[] } & ReadTarget)
  | { kind: "call"; tool: string; input?: unknown }
  | { kind: "prompt"; text: string }
  /** `message` is the agent's closing message. `unchanged` means that the session has changed no file. */
  | { kind: "finish"; message?: string; unchanged?: boolean }
  /** `diff` is the change under review, as a unified diff, for a judge to read. */
  | { kind: "audit"; scope: string; diff?: string };

/** Who acts, and where. */
export interface Caller {
  cwd: string;
  host?: string;
  session?: string;
  /** The sub-agent's or worker's name. */
  agent?: string;
  /** The key of the session or user whose remembered entries this caller gets. */
  scope?: string;
  /** The prompt's sender isn't known to be the agent's owner, so it lifts no rule, meets no `did` and teaches nothing. */
  guest?: boolean;
  /** The host's id for this call: one call delivered twice is recorded once. */
  callId?: string;
  /** Which installed hook delivered the call. Without a call id, the same action from two hooks counts as one call. */
  route?: string;
  /** The host's tool that carries the action, which `call` rules see. */
  tool?: { name: string; input: unknown };
}
