import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../facts/disk.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import type { Project } from "../project.ts";

// When each host last called the hook is a file's time, because opening the store takes longer than a decision.
// The file holds the project's root.

/** The session of `doctor`'s own call, which is judged but leaves no trace. */
export const PROBE_SESSION = "constraints-doctor-probe";

const MOST_SESSIONS = 200;

function fileFor(project: Project, host: string, folder = "calls"): string {
  return join(project.runtime.stateFolder, folder, `${host}-${nameFor(project.repository)}`);
}

export function noteCall(project: Project, host: string): void {
  const file = fileFor(project, host);
  const seconds = project.runtime.now() / 1000;
  try {
    utimesSync(file, seconds, seconds);
  } catch {
    attempt(() => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      const { checkout, root, folder } = project;
      writeFileSync(file, checkout?.main ? join(checkout.main, folder) : root, { mode: 0o600 });
    });
  }
}

export function lastCall(project: Project, host: string): Date | undefined {
  return attempt(() => statSync(fileFor(project, host)).mtime);
}

function sessionsOf(project: Project, host: string): string[] {
  return attempt(() => readFileSync(fileFor(project, host, "sessions"), "utf8").split("\n")) ?? [];
}

/** Remembers that a session's start called the hook. */
export function noteStart(project: Project, host: string, session: string): void {
  const others = sessionsOf(project, host).filter((each) => each !== nameFor(session));
  const sessions = [...others, nameFor(session)].slice(-MOST_SESSIONS);
  attempt(() => writeAtomically(fileFor(project, host, "sessions"), sessions.join("\n"), 0o600));
}

export function hasStarted(project: Project, host: string, session: string): boolean {
  return sessionsOf(project, host).includes(nameFor(session));
}

export function lastStartWasByPlugin(project: Project, host: string): boolean {
  const last = sessionsOf(project, host).at(-1);
  return last !== undefined && sessionsOf(project, `${host}-plugin`).includes(last);
}

/** The roots of the projects in which a hook has been called. */
export function calledRoots({ runtime }: Project): string[] {
  const folder = join(runtime.stateFolder, "calls");
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.flatMap((name) => attempt(() => readFileSync(join(folder, name), "utf8")) || []);
}
