import { existsSync, lstatSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { cleanStop } from "../core/events/stored-text.ts";
import { LOG_FOLDER } from "../core/rule/config.ts";
import { appendWhole, writeAtomically } from "../files/text.ts";
import type { Project } from "../project/project.ts";

const MOST_BYTES = 5_000_000;

/** The folder ignores itself, so the project's own .gitignore is never touched. */
function makeLogFolder(root: string): string {
  const folder = join(root, LOG_FOLDER);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore")))
    writeAtomically(join(folder, ".gitignore"), "/.gitignore\n/blocked.log*\n");
  return folder;
}

/** The log's files that exist. A cloned repository's link could lead to any file, so a link isn't one. */
export function blockedLogs(root: string): string[] {
  const files = ["blocked.log", "blocked.log.1"].map((name) => join(root, LOG_FOLDER, name));
  return files.filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile());
}

function appendLine(file: string, line: string): void {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) renameSync(file, `${file}.1`);
  appendWhole(file, `${line}\n`, 0o600);
}

/** Adds a line to `blocked.log`. Outside a project there is nowhere to put it. */
export function logLine(project: Project, fields: object): void {
  if (!project.checkout && !project.hasRules) return;
  try {
    appendLine(
      join(makeLogFolder(project.root), "blocked.log"),
      JSON.stringify({ timestamp: new Date(project.runtime.now()).toISOString(), ...cleanStop(fields) }),
    );
  } catch (error) {
    project.history.failures.add(`blocked.log can't be written: ${messageOf(error)}`);
  }
}
