import { execFile } from "node:child_process";
import type { Project } from "./project.ts";

export const SETTINGS = ["-c", "core.quotePath=false", "--literal-pathspecs"];

export const MOST_BYTES = 500_000_000;

/** Git gets the caller's variables: in a hook of `git commit -a`, they name the index that is being committed. */
export function placeOf(project: Project, index?: string) {
  const env = {
    ...project.runtime.variables,
    GIT_DIFF_OPTS: undefined,
    GIT_OPTIONAL_LOCKS: "0",
    ...(index && { GIT_INDEX_FILE: index }),
  };
  return { cwd: project.checkout?.root, env, windowsHide: true };
}

export const firstLine = (stderr: unknown) => String(stderr).trim().split("\n")[0];

export function git(project: Project, ...args: string[]): Promise<string> {
  return gitWith(project, args);
}

export function gitWith(project: Project, args: string[], input = "", index?: string): Promise<string> {
  const options = { ...placeOf(project, index), maxBuffer: MOST_BYTES, encoding: "buffer" as const };
  return new Promise((resolve, reject) =>
    execFile("git", [...SETTINGS, ...args], options, (error, stdout, stderr) =>
      error ? reject(new Error(firstLine(stderr) || error.message)) : resolve(String(stdout)),
    )
      // If git ends before it has read its input, its own error says why.
      .stdin?.on("error", () => {})
      .end(input),
  );
}
