// The launcher imports this file, so it imports nothing of ours.

import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

function xdg(value: string | undefined, home: string | undefined, fallback: string): string {
  return join(value && isAbsolute(value) ? value : join(home || homedir(), fallback), "constraint-engine");
}

export function configFolderOf(variables: NodeJS.Dict<string>): string {
  return xdg(variables.XDG_CONFIG_HOME, variables.HOME, ".config");
}

export function stateFolderOf(variables: NodeJS.Dict<string>): string {
  return xdg(variables.XDG_STATE_HOME, variables.HOME, ".local/state");
}
