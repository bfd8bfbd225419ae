import { createHash } from "node:crypto";
import { runGit } from "./git.ts";
import { orNone } from "./status-entry.ts";

/** A path that differs between two commits. An id and a mode are "" where the path isn't there. */
export interface CommitChange {
  path: string;
  before: { id: string; mode: string };
  after: { id: string; mode: string };
}

const MOST_REMEMBERED = 2_000;

/** The status and the record of changes both ask about each new commit. */
let last: { key: string; changes: CommitChange[] } | undefined;

/** `from` and `to` are full ids. Either is undefined for a repository that has no commit. */
export async function commitChanges(
  root: string,
  home: string,
  from: string | undefined,
  to: string | undefined,
): Promise<CommitChange[]> {
  if (from === to) return [];
  const key = `${root} ${from} ${to}`;
  if (last?.key === key) return last.changes;
  const empty = createHash((from ?? to)?.length === 64 ? "sha256" : "sha1")
    .update("tree 0\0")
    .digest("hex");
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from ?? empty, to ?? empty];
  const output = await runGit(root, args, home, undefined, { withoutIndex: true });
  const changes = [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode, mode, oldId, id, path = ""]) => ({
      path,
      before: { id: orNone(oldId), mode: orNone(oldMode) },
      after: { id: orNone(id), mode: orNone(mode) },
    }),
  );
  if (changes.length <= MOST_REMEMBERED) last = { key, changes };
  return changes;
}
