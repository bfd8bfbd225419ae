import { createHash, randomUUID } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Caller } from "../core/action.ts";
import type { EventData, EventKind } from "../core/events.ts";
import type { Workspace } from "./workspace.ts";

const LOG_FOLDER = "output/hooks";
const MOST_LOG_BYTES = 5_000_000;

export interface Entry<Kind extends EventKind = EventKind> {
  kind: Kind;
  data: EventData[Kind];
  rule?: string;
  /** Entries with the same key, kind and rule in one session are one event. */
  key?: string;
}

/** Stores an event. False if it was stored before. */
export async function append(
  { runtime, project }: Workspace,
  { session }: Pick<Caller, "session">,
  entry: Entry,
): Promise<boolean> {
  const { kind, data, rule, key } = entry;
  const identity = [project.repository, session, kind, rule, key];
  const id =
    key === undefined ? randomUUID() : createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 32);
  return (await runtime.store()).append({
    id,
    time: runtime.now(),
    repository: project.repository,
    kind,
    session,
    rule,
    data,
  });
}

/** The folder ignores itself, so the project's own .gitignore is never touched. */
export function makeLogFolder(root: string): string {
  const folder = join(root, LOG_FOLDER);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore")))
    writeFileSync(join(folder, ".gitignore"), "/.gitignore\n/blocked.log*\n");
  return folder;
}

/** Adds a line to `blocked.log`. Outside a project there is nowhere to put it. */
export function logLine({ project, runtime }: Workspace, fields: object): void {
  if (!project.checkout && !project.hasRules) return;
  const file = join(makeLogFolder(project.root), "blocked.log");
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_LOG_BYTES) renameSync(file, `${file}.1`);
  // A cloned repository could make the log a link to one of the person's own files.
  const descriptor = openSync(
    file,
    constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW,
    0o600,
  );
  try {
    appendFileSync(descriptor, `${JSON.stringify({ timestamp: new Date(runtime.now()).toISOString(), ...fields })}\n`);
  } finally {
    closeSync(descriptor);
  }
}
