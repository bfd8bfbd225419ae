import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { MOVERS } from "../hosts/moved.ts";

export type Variables = Record<string, string | undefined>;

/** Set for an agent's client that we run as a model, so that it can't come back into our checks. */
export const JUDGING = "CONSTRAINT_ENGINE_JUDGING";

/** The variables that an environment is made from, in the order in which the hook's client sends them. */
export const CALLER_VARIABLES = [
  "HOME",
  "TMPDIR",
  "CLAUDE_PROJECT_DIR",
  "CONSTRAINT_ENGINE_SCOPE",
  "CONSTRAINT_ENGINE_WORKER",
  ...MOVERS,
];

/** All that a verdict may take from the caller's process. The daemon is sent the same, so both paths agree. */
export interface Environment {
  cwd: string;
  home: string;
  temp: string;
  /** The person's own config and rules. */
  configFolder: string;
  /** Those of the variables that move a host's files which are set. */
  moved: Record<string, string>;
  /** Where the agent's session started, if its host says. */
  projectFolder?: string;
  /** The key of the session or user whose remembered entries this caller gets. */
  scope?: string;
  /** The worker that this caller acts as. */
  worker?: string;
}

function xdg(value: string | undefined, home: string, fallback: string): string {
  return join(value && isAbsolute(value) ? value : join(home, fallback), "constraint-engine");
}

export function environmentOf(variables: Variables, cwd: string): Environment {
  const home = variables.HOME || homedir();
  return {
    cwd,
    home,
    temp: variables.TMPDIR?.replace(/(?<=.)\/+$/, "") || "/tmp",
    configFolder: xdg(variables.XDG_CONFIG_HOME, home, ".config"),
    moved: Object.fromEntries(MOVERS.flatMap((name) => (variables[name] ? [[name, variables[name]]] : []))),
    projectFolder: variables.CLAUDE_PROJECT_DIR || undefined,
    scope: variables.CONSTRAINT_ENGINE_SCOPE || undefined,
    worker: variables.CONSTRAINT_ENGINE_WORKER || undefined,
  };
}

export function stateFolderOf(variables: Variables): string {
  return xdg(variables.XDG_STATE_HOME, variables.HOME || homedir(), ".local/state");
}
