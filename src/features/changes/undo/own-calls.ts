import type { Caller } from "../../../core/action.ts";
import { type Analysis, hasOption, type RunEffect } from "../../../core/effect.ts";
import { InputError } from "../../../core/errors.ts";
import type { Project } from "../../../project/project.ts";
import { findCall, isSelected, recordedPaths } from "../find-call.ts";
import { ChangeStore } from "../store.ts";
import { parseUndo } from "./arguments.ts";

const PROGRAMS = ["constraints", "ce", "constraint-engine", "constraints.cjs"];

function undoesOwnCall(project: Project, { args, cwd, elsewhere }: RunEffect, session: string): boolean {
  const request = parseUndo(args.slice(args.indexOf("undo") + 1));
  if (!request || request.force || elsewhere || cwd === undefined) return false;
  if (project.rootOf(cwd) !== project.root || project.world.checkouts.of(cwd)?.root !== project.checkout?.root)
    return false;
  const paths = recordedPaths(project, cwd, request.files);
  try {
    const call = findCall(project, new ChangeStore(project).calls(), request.id, paths);
    const mayHoldOthersWork =
      call.overlapped || call.unfinished || call.files.some(({ path, early }) => early && isSelected(paths, path));
    return call.session === session && !mayHoldOthersWork;
  } catch (error) {
    // The command will fail in the same way, and change nothing.
    return error instanceof InputError && request.files?.every((path) => /^[\w./@ -]+$/.test(path)) !== false;
  }
}

/** Whether each `undo` in a command takes back only what this session did. */
export function undoesOnlyOwnCalls(project: Project, { effects, unresolved }: Analysis, { session }: Caller): boolean {
  const runs = effects.filter(
    (effect): effect is RunEffect =>
      effect.kind === "run" &&
      effect.names.some((name) => PROGRAMS.includes(name)) &&
      effect.args.includes("undo") &&
      !hasOption(effect, "--dry-run"),
  );
  return (
    session !== undefined &&
    unresolved.length === 0 &&
    runs.length > 0 &&
    runs.every((run) => undoesOwnCall(project, run, session))
  );
}
