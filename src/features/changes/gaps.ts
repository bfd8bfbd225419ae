import { messageOf } from "../../core/errors.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";

/** Why some files have no copy. */
export interface Gap {
  message: string;
  fix: string;
  /** It comes from how the project is laid out, so the person is told once and not in each session. */
  lasting?: true;
}

const MOST_NAMED = 3;

/** The first few paths, as a person would write them. */
export function listOf(project: Project, paths: string[]): string {
  const names = paths.slice(0, MOST_NAMED).map((path) => shortPath(project, path).replace(/\p{Cc}/gu, " "));
  return names.join(", ") + (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "");
}

export function isTooMuchForGit(error: Error): boolean {
  return ("killed" in error && error.killed === true) || /too long|more than|maxBuffer/.test(error.message);
}

export function gitGap(error: Error): Gap {
  const cause = excerpt(messageOf(error).replace(/^Command failed: .*\n(?=.)/, ""));
  return {
    message: `Only the files that a call names are copied for undo, because git can't list the others: ${cause}`,
    fix: isTooMuchForGit(error) ? "Add large untracked folders to .gitignore." : "See that `git status` works here.",
  };
}

export function crowdedGap(project: Project, folders: string[]): Gap {
  return {
    message: `No copies are kept for undo in ${listOf(project, [...new Set(folders)].sort())}: there are too many files that git doesn't hold.`,
    fix: "Commit what matters there. A file that a call names is still copied.",
    lasting: true,
  };
}

export function storeGap(cause: string): Gap {
  return {
    message: `Copies of unsaved files aren't being kept for undo: ${cause}`,
    fix: /max_total_mb/.test(cause)
      ? "Raise it in the config, or commit the files."
      : "Free some space, and see that the folder is writable.",
  };
}

export const WIDE_FOLDER_GAP: Gap = {
  message:
    "Only the files that a call names are copied for undo, because this session's folder is too wide to look through.",
  fix: "Start the agent in a project's folder, not in your home folder.",
  lasting: true,
};
