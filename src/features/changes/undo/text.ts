import { shortAction } from "../../../core/short-action.ts";
import type { Undone } from "../types.ts";

/** What an undo did, for the terminal and for the answer to `ce undo`. */
export function undoLines(
  { undone, action: stored, id, dry_run, files, skipped, omitted }: Undone,
  most = Number.POSITIVE_INFINITY,
): string[] {
  const action = shortAction(stored, [...files, ...skipped]);
  const verbs = dry_run ? ["Would undo", "would restore", "would remove"] : ["Undid", "restored", "removed"];
  const [undid, restored, removed] = verbs;
  const heading =
    files.length > 0
      ? `${undid}${skipped.length > 0 ? " part of" : ""} ${undone}: ${action}`
      : skipped.length > 0
        ? `Nothing was undone of ${undone}: ${action}`
        : `The files are already as they were before ${undone}: ${action}`;
  const details = [
    ...skipped.map(({ path, reason }) => `  left ${path} alone: ${reason}`),
    ...files.map(({ path, change }) => `  ${change === "deleted" ? removed : restored} ${path}`),
  ];
  return [
    heading,
    ...details.slice(0, most),
    ...(details.length > most ? [`  and ${details.length - most} more`] : []),
    ...(omitted ? [`Git changed ${omitted} more files in that call. Put those back with git.`] : []),
    ...(id ? [`To reverse this: constraints undo ${id}`] : []),
  ];
}
