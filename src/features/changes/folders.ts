import { existsSync, readdirSync, renameSync } from "node:fs";
import { memo } from "../../core/memo.ts";
import { resolvePath } from "../../core/paths.ts";
import { attempt } from "../../facts/disk.ts";
import { nameFor } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";

export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}

/** Paths are stored relative to this folder, so that the record still holds after the project has moved. */
export function baseOf({ checkout, root }: Project): string {
  return checkout?.main ?? checkout?.root ?? root;
}

export function allCopiesFolder({ runtime }: Project): string {
  return `${resolvePath("/", runtime.stateFolder)}/undo`;
}

/**
 * A repository's part of the store, which its worktrees share. It is named after both the repository and its path, so
 * that it is still found after a move, and after a call has deleted `.git`. It is then renamed to match.
 */
export const storeFolderOf = memo((project: Project): string => {
  const all = allCopiesFolder(project);
  const [key, place] = [project.repository, baseOf(project)].map((text) => nameFor(text).replace(".json", ""));
  const own = `${key}.${place}`;
  const names = namesIn(all);
  const found = names.includes(own)
    ? own
    : (names.find((name) => name.startsWith(`${key}.`)) ?? names.find((name) => name.endsWith(`.${place}`)));
  if (found === undefined || found === own) return `${all}/${own}`;
  attempt(() => renameSync(`${all}/${found}`, `${all}/${own}`));
  return `${all}/${existsSync(`${all}/${own}`) ? own : found}`;
});

/** The hook asks this before it loads more code. */
export function hasOpenCalls(project: Project): boolean {
  return namesIn(`${storeFolderOf(project)}/open`).length > 0;
}
