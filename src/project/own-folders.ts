// The launcher imports this file, so it imports nothing of ours.

import { homedir } from "node:os";
import { isAbsolute, join, sep } from "node:path";

function xdg(value: string | undefined, home: string | undefined, fallback: string): string {
  const folder = value && isAbsolute(value) ? value : join(home || homedir(), fallback);
  return join(folder, "constraint-engine").replaceAll(sep, "/");
}

export function configFolderOf(variables: NodeJS.Dict<string>): string {
  return xdg(variables.XDG_CONFIG_HOME, variables.HOME, ".config");
}

export function stateFolderOf(variables: NodeJS.Dict<string>): string {
  return xdg(variables.XDG_STATE_HOME, variables.HOME, ".local/state");
}
