import { cleanStop } from "../../core/events/stored-text.ts";
import { conceal } from "../../core/secrets/conceal.ts";
import { MARK } from "../../core/secrets/redact.ts";
import { blockedLogs } from "../../enforce/blocked-log.ts";
import { attempt } from "../../facts/disk.ts";
import { readText, writeAtomically } from "../../files/text.ts";
import type { DoctorFinding } from "../../project/listener.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { filesToCheck } from "./files.ts";

/** A line that a full disk cut short isn't JSON, but may still hold a secret. */
function cleanLine(line: string): string {
  return attempt(() => JSON.stringify(cleanStop(JSON.parse(line)))) ?? conceal(line);
}

export function findingsAboutFiles(project: Project): DoctorFinding[] {
  const places = filesToCheck(project).map((file) => shortPath(project, file));
  if (places.length === 0) return [];
  const message = `Earlier versions could write secrets into observation files. Check these, and any rule drafted from them: ${places.join(", ")}.`;
  const fix = `Replace a secret that was committed. In the file, put ${MARK} in place of each such value.`;
  return [{ level: "warning", message, fix }];
}

/**
 * Removes secrets from the lines that earlier versions wrote to `blocked.log`, and returns what the person should hear
 * about observation files. Those are only named, because git's history has their lines too.
 */
export function reviewOldFiles(project: Project): string[] {
  for (const file of blockedLogs(project.root)) {
    const text = readText(file);
    const clean = text.replace(/[^\r\n]+/g, cleanLine);
    if (clean !== text) writeAtomically(file, clean, 0o600);
  }
  return findingsAboutFiles(project).map(({ message, fix }) => `${message} ${fix}`);
}
