import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { excerpt } from "../core/secrets/redact.ts";
import { silenceOf } from "../hosts/reply.ts";
import { type HookShell, onWindows } from "../hosts/shells.ts";
import { parseJson } from "../model/json.ts";
import { PROBE_SESSION } from "../project/state/hook-calls.ts";
import type { HostInstall } from "./host-install.ts";
import { hookPath } from "./host-install.ts";

/** The guard can't be switched off, so this is stopped in every project. It is judged, never run. */
const COMMAND = "constraints uninstall";
const RULE = "guard-commands";

/** The program and arguments that run a command in this shell. Without Git Bash, Claude Code takes PowerShell. */
function invocation(shell: HookShell, command: string, folders: string[], gitBash?: string): [string, string[]] {
  const find = (name: string) => folders.map((folder) => join(folder, name)).find(existsSync);
  if (shell === "cmd") return ["cmd.exe", ["/d", "/s", "/c", `"${command}"`]];
  if (shell === "git-bash") {
    const git = find("git.exe");
    const bash = [gitBash, git && join(git, "../../bin/bash.exe")].find((file) => file && existsSync(file));
    return bash ? [bash, ["-c", command]] : invocation("powershell", command, folders);
  }
  if (shell !== "powershell") return [shell, ["-c", command]];
  const program = onWindows() ? (find("pwsh.exe") ?? "powershell.exe") : "pwsh";
  return [program, ["-NoProfile", "-NonInteractive", "-Command", command]];
}

/** Calls the hook as its host would. Returns what went wrong, or undefined if the action was stopped. */
export function probe({ setup, place, target }: HostInstall): string | undefined {
  const { root, variables } = place;
  const folders = hookPath(variables.PATH ?? "");
  const { project } = setup.host.variables;
  const shell = setup.shell(place);
  const [program, args] = invocation(shell, target.command, folders, variables.CLAUDE_CODE_GIT_BASH_PATH);
  const { stdout, stderr, status, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...variables, PATH: folders.join(delimiter), PWD: root, ...(project && { [project]: root }) },
    input: JSON.stringify(setup.probe(COMMAND, root, PROBE_SESSION)),
    encoding: "utf8",
    timeout: 30_000,
    windowsHide: true,
    windowsVerbatimArguments: shell === "cmd",
  });
  if (status === 0 && stdout.includes(RULE) && /"(deny|ask)"/.test(stdout)) return undefined;
  const reply = stdout?.trim() === silenceOf(setup.host) ? "" : (stdout ?? "");
  const said = `${stderr ?? ""} ${parseJson<{ systemMessage?: string }>(reply)?.systemMessage ?? reply}`.trim();
  const silent = `under ${shell} it said nothing, so the package is not installed or cannot start`;
  return excerpt(said || (status === null && error?.message) || silent, 400);
}
