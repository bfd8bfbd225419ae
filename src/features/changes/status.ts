import { commitChanges } from "../../facts/git/commit-changes.ts";
import { withFoldersCollapsed } from "../../facts/git/status-entry.ts";
import type { World } from "../../facts/live-facts.ts";
import type { Version } from "./records.ts";

/** A path that differs from the commit. */
interface UnsavedEntry {
  path: string;
  kind: "tracked" | "untracked" | "ignored";
  /** A whole folder that is untracked or ignored, or a submodule. */
  folder: boolean;
  committed?: Version;
}

const SUBMODULE = "160000";

function committedVersion(mode = "", id = ""): Version | undefined {
  return /^0*$/.test(id) || mode === SUBMODULE ? undefined : { id, mode: Number.parseInt(mode, 8), source: "git" };
}

export async function statusOf(root: string, world: World): Promise<{ head?: string; entries: UnsavedEntry[] }> {
  const status = await world.status(root);
  const entries = withFoldersCollapsed(status).map(
    ({ path, code, folder, submodule, committed, committedMode }): UnsavedEntry => ({
      path: `${root}/${path}`,
      kind: code === "??" ? "untracked" : code === "!!" ? "ignored" : "tracked",
      folder: folder || submodule,
      committed: committedVersion(committedMode, committed),
    }),
  );
  return { head: status.head, entries };
}

/** Each path that differs between two commits, with its version in each. A new repository has no commit. */
export async function betweenCommits(
  root: string,
  home: string,
  from: string | undefined,
  to: string | undefined,
): Promise<Map<string, [Version | undefined, Version | undefined]>> {
  return new Map(
    (await commitChanges(root, home, from, to)).map(({ path, before, after }) => [
      `${root}/${path}`,
      [committedVersion(before.mode, before.id), committedVersion(after.mode, after.id)],
    ]),
  );
}
