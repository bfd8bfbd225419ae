import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../facts/disk.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import type { Workspace } from "../project.ts";

// When each host last called the hook is a file's time, because opening the store takes longer than a decision.
// The file holds the project's root.

/** The session of `doctor`'s own call, which is judged but leaves no trace. */
export const PROBE_SESSION = "constraints-doctor-probe";

const MOST_SESSIONS = 200;

function fileFor({ runtime, project }: Workspace, host: string, folder = "calls"): string {
  return join(runtime.stateFolder, folder, `${host}-${nameFor(project.repository)}`);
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

function sessionsOf(workspace: Workspace, host: string): string[] {
  return attempt(() => readFileSync(fileFor(workspace, host, "sessions"), "utf8").split("\n")) ?? [];
}

/** Remembers that a session's start called the hook. */
export function noteStart(workspace: Workspace, host: string, session: string): void {
  const others = sessionsOf(workspace, host).filter((each) => each !== nameFor(session));
  const sessions = [...others, nameFor(session)].slice(-MOST_SESSIONS);
  attempt(() => writeAtomically(fileFor(workspace, host, "sessions"), sessions.join("\n"), 0o600));
}

export function hasStarted(workspace: Workspace, host: string, session: string): boolean {
  return sessionsOf(workspace, host).includes(nameFor(session));
}

export function lastStartWasByPlugin(workspace: Workspace, host: string): boolean {
  const last = sessionsOf(workspace, host).at(-1);
  return last !== undefined && sessionsOf(workspace, `${host}-plugin`).includes(last);
}

/** The roots of the projects in which a hook has been called. */
export function calledRoots({ runtime }: Workspace): string[] {
  const folder = join(runtime.stateFolder, "calls");
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.flatMap((name) => attempt(() => readFileSync(join(folder, name), "utf8")) || []);
}
