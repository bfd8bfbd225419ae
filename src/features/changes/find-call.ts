import { InputError } from "../../core/errors.ts";
import { isWithin, resolvePath } from "../../core/paths.ts";
import type { Project } from "../../project/project.ts";
import { openNames, unfinishedCall } from "./open-calls.ts";
import type { CallRecord } from "./records.ts";
import type { ChangeStore } from "./store.ts";

const SHORTEST_ID = 4;

/** Newest first, with what interrupted calls have destroyed so far. */
export async function allCalls(store: ChangeStore): Promise<CallRecord[]> {
  const calls = store.calls();
  for (const name of openNames(store)) {
    const call = await unfinishedCall(store, name).catch(() => undefined);
    if (call) calls.splice(calls.findLastIndex(({ time }) => time > call.time) + 1, 0, call);
  }
  return calls;
}

/** Paths as a person types them, in the form that the record has. */
export function recordedPaths({ world }: Project, cwd: string, typed: string[] = []): string[] {
  return typed.map((path) => world.disk.realParent(resolvePath(world.disk.real(cwd), path)));
}

export function isSelected(paths: string[], path: string): boolean {
  return paths.length === 0 || paths.some((each) => isWithin(each, path));
}

/** The call whose id starts like this. With no id, the last one that changed any of the paths, or else this worktree. */
export function findCall(
  project: Project,
  calls: CallRecord[],
  id: string | undefined,
  paths: string[] = [],
): CallRecord {
  if (id !== undefined) {
    const [call, other] = id.length < SHORTEST_ID ? [] : calls.filter((each) => each.id.startsWith(id.toLowerCase()));
    if (!call) throw new InputError(`No recorded call has the id "${id}". To list them: constraints changes`);
    if (other) throw new InputError(`"${id}" is the start of several ids. Give all of it.`);
    return call;
  }
  const isInOtherWorktree = (path: string) => {
    const checkout = project.world.checkouts.of(path);
    return checkout?.repository === project.location && checkout.root !== project.checkout?.root;
  };
  const isWanted = (path: string) => (paths.length > 0 ? isSelected(paths, path) : !isInOtherWorktree(path));
  const last = calls.find(({ files }) => files.some(({ path }) => isWanted(path)));
  if (!last)
    throw new InputError(
      `There is nothing to undo: no recorded call changed ${paths.length > 0 ? "that path" : "a file"}.`,
    );
  // An undo that was cut short is finished, not reversed.
  return (last.unfinished && calls.find((each) => each.id === last.undoes)) || last;
}
