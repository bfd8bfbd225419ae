import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../facts/disk.ts";
import { nameFor } from "../formats/files.ts";
import type { Workspace } from "./workspace.ts";

// When each host last called the hook is a file's time, because opening the store takes longer than a decision.
// The file holds the project's root.

/** The session of `doctor`'s own call, which is judged but leaves no trace. */
export const PROBE_SESSION = "constraints-doctor-probe";

function fileFor({ runtime, project }: Workspace, host: string): string {
  return join(runtime.stateFolder, "calls", `${host}-${nameFor(project.repository)}`);
}

export function noteCall(workspace: Workspace, host: string): void {
  const file = fileFor(workspace, host);
  const seconds = workspace.runtime.now() / 1000;
  try {
    utimesSync(file, seconds, seconds);
  } catch {
    attempt(() => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      const { checkout, root, folder } = workspace.project;
      writeFileSync(file, checkout?.main ? join(checkout.main, folder) : root, { mode: 0o600 });
    });
  }
}

export function lastCall(workspace: Workspace, host: string): Date | undefined {
  return attempt(() => statSync(fileFor(workspace, host)).mtime);
}

/** The roots of the projects in which a hook has been called. */
export function calledRoots({ runtime }: Workspace): string[] {
  const folder = join(runtime.stateFolder, "calls");
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.flatMap((name) => attempt(() => readFileSync(join(folder, name), "utf8")) || []);
}
