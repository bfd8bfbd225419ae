import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { escapeRegex } from "../../src/core/match/regex.ts";
import type { RealCommand } from "./data.ts";
import { isInside, type Sandbox } from "./sandbox.ts";

const ENTERED = /(?:\bcd|\bpushd|\bgit\s+-C)\s+["']?([\w./][\w./@+-]*)/g;

/** Moves recorded commands into the scratch project, and creates the folders that they enter there. */
export function relocate({ project }: Sandbox, recorded: RealCommand[]): RealCommand[] {
  return recorded.map(({ command, cwd, session }) => {
    const escaped = escapeRegex(cwd);
    const moved = command.replace(new RegExp(`(?<![\\w.-])${escaped}(?![\\w.-])`, "g"), () => project);
    createEnteredFolders(project, moved);
    return { command: moved, cwd: project, session };
  });
}

/** The peer is stricter after a `cd` into a missing folder. */
function createEnteredFolders(project: string, command: string): void {
  let current = project;
  for (const [, name = ""] of command.matchAll(ENTERED)) {
    current = resolve(current, name);
    // From the root too, since an earlier `cd` may have been in a subshell.
    for (const folder of [current, resolve(project, name)]) {
      if (isInside(project, folder) && !folder.includes("/.git/")) mkdirSync(folder, { recursive: true });
    }
  }
}
