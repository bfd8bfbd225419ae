import { homedir, tmpdir } from "node:os";
import { portable } from "../core/paths.ts";
import type { Variables } from "../core/variables.ts";
import { gitConfigIn, PACKED_GIT_CONFIG } from "../facts/git/environment.ts";
import { HOSTS, MOVED_BY } from "../hosts/index.ts";
import { configFolderOf } from "./own-folders.ts";

/** Set when we run an agent's client as a model, so that its own hook calls do nothing. */
export const JUDGING = "CONSTRAINT_ENGINE_JUDGING";

const PROJECT_VARIABLES = HOSTS.flatMap(({ variables }) => variables.project ?? []);
const SHELL_VARIABLES = HOSTS.flatMap(({ variables }) =>
  [variables.shellStartup ?? [], variables.temp ?? [], variables.shell ?? []].flat(),
);

/** The variables that an environment is made from, in the order in which the hook's client sends them. */
export const CALLER_VARIABLES = [
  ...new Set([
    "HOME",
    "TMPDIR",
    "SHELL",
    "XDG_CONFIG_HOME",
    "KUBECONFIG",
    "CONSTRAINT_ENGINE_SCOPE",
    "CONSTRAINT_ENGINE_WORKER",
    ...PROJECT_VARIABLES,
    ...SHELL_VARIABLES,
    ...MOVED_BY.keys(),
  ]),
  "USER",
  "USERNAME",
  PACKED_GIT_CONFIG,
];

/** All that a verdict may take from the caller's process. The daemon is sent the same, so both paths agree. */
export interface Environment {
  cwd: string;
  home: string;
  temp: string;
  shell?: string;
  kubeconfig?: string;
  /** The caller's login name. */
  user?: string;
  /** The variables that say where git's settings are. */
  gitConfig: Variables;
  /** The person's own config and rules. */
  configFolder: string;
  /** The variables that move a host's files, if they are set. */
  moved: Record<string, string>;
  /** The variables that name a session's project, if they are set. */
  projectFolders: Record<string, string>;
  /** Those of the variables that name a file or folder of a host's shell which are set. */
  shellPaths: Record<string, string>;
  /** The key of the session or user whose remembered entries this caller gets. */
  scope?: string;
  /** The worker that this caller acts as. */
  worker?: string;
}

export function environmentOf(variables: Variables, cwd: string): Environment {
  const thoseSet = (names: string[]) =>
    Object.fromEntries(names.flatMap((name) => (variables[name] ? [[name, portable(variables[name])]] : [])));
  return {
    cwd: portable(cwd),
    home: portable(variables.HOME || homedir()),
    temp: portable(variables.TMPDIR?.replace(/(?<=.)\/+$/, "") || (process.platform === "win32" ? tmpdir() : "/tmp")),
    shell: variables.SHELL || undefined,
    kubeconfig: variables.KUBECONFIG || undefined,
    user: variables.USER || variables.USERNAME || undefined,
    gitConfig: gitConfigIn(variables),
    configFolder: configFolderOf(variables),
    moved: thoseSet([...MOVED_BY.keys()]),
    projectFolders: thoseSet(PROJECT_VARIABLES),
    shellPaths: thoseSet(SHELL_VARIABLES),
    scope: variables.CONSTRAINT_ENGINE_SCOPE || undefined,
    worker: variables.CONSTRAINT_ENGINE_WORKER || undefined,
  };
}
