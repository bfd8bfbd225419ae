import type { Scope } from "../scope.ts";

/** How zsh starts, in the names of bash's options. The setting `zsh` turns on its own syntax and expansions. */
export const ZSH_SETTINGS = ["zsh", "xpg_echo", "lastpipe"];

/** Takes a program's name or path, or a script's first line. */
export function namesZsh(shell = ""): boolean {
  return /(^|[\s/])zsh[\d.-]*(\.exe)?(\s|$)/.test(shell);
}

export function isZsh({ settings }: Pick<Scope, "settings">): boolean {
  return settings.has("zsh");
}
