import { conceal } from "../core/conceal.ts";
import { cleanStop } from "../core/stored-text.ts";
import { attempt } from "../facts/disk.ts";
import { readText, writeAtomically } from "../formats/files.ts";
import { blockedLogs } from "./blocked-log.ts";
import { filesToCheck } from "./learning/files.ts";
import { shortPath } from "./reports.ts";
import type { Workspace } from "./workspace.ts";

/** A line that a full disk cut short isn't JSON, but may still hold a secret. */
function cleanLine(line: string): string {
  return attempt(() => JSON.stringify(cleanStop(JSON.parse(line)))) ?? conceal(line);
}

/**
 * Removes secrets from the lines that earlier versions wrote to `blocked.log`, and returns what the person should hear
 * about observation files. Those are only named, because git's history has their lines too.
 */
export function reviewOldFiles(workspace: Workspace): string[] {
  for (const file of blockedLogs(workspace.project.root)) {
    const text = readText(file);
    const clean = text.replace(/[^\r\n]+/g, cleanLine);
    if (clean !== text) writeAtomically(file, clean, 0o600);
  }
  const places = filesToCheck(workspace).map((file) => shortPath(workspace, file));
  if (places.length === 0) return [];
  return [
    `Earlier versions could write secrets into observation files. Check these, and any rule drafted from them: ${places.join(", ")}. ` +
      "Replace a secret that was committed, and delete it from the file.",
  ];
}
