import { posix } from "node:path";

/** A shell that a host gives the hook's command to. */
export type HookShell = "sh" | "bash" | "zsh" | "git-bash" | "powershell" | "cmd";

export const onWindows = () => process.platform === "win32";

const LOGIN_SHELLS: Record<string, HookShell> = { bash: "bash", zsh: "zsh", pwsh: "powershell" };

/** For a host that runs hooks in the person's own shell. */
export function loginShell({ variables }: { variables: NodeJS.Dict<string> }): HookShell {
  return onWindows() ? "powershell" : (LOGIN_SHELLS[posix.basename(variables.SHELL ?? "")] ?? "sh");
}
