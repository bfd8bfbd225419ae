import { resolvePath } from "../../core/paths.ts";

// Git Bash spells paths as `/c/work`. It converts them for a Windows program that it starts, but not for the daemon.

/** These name a program, which is known by its last part alone. */
const SHELL = /(^|_)SHELL$/;

function windowsPath(path: string, temp: string): string {
  if (path[0] !== "/") return path;
  if (/^\/tmp(\/|$)/.test(path)) return resolvePath(temp, `.${path.slice(4)}`);
  const onDrive = path.replace(/^\/cygdrive(?=\/)/, "");
  // Only the shell knows where its other mounts lead. The call is then answered by a process that it starts.
  if (!/^\/[A-Za-z](\/|$)/.test(onDrive)) throw new Error("it names a folder that only its shell can find");
  return resolvePath("C:", onDrive);
}

/** The client's variables, with their paths as Windows spells them. `temp` is the person's temporary folder. */
export function fromGitBash(variables: Record<string, string | undefined>, temp: string) {
  const converted = ([name, value]: [string, string | undefined]) =>
    [name, value && !SHELL.test(name) ? windowsPath(value, temp) : value] as const;
  return Object.fromEntries(Object.entries(variables).map(converted));
}
