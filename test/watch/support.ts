import { join } from "node:path";
import { onTestFinished } from "vitest";
import { currentStatus, watchCheckouts } from "../../src/facts/watch/current-status.ts";
import { scratch } from "../support/scratch.ts";

export const NEEDS_LINUX = process.platform !== "linux";

/** A checkout whose status this process keeps current, as the daemon does. */
export async function watched(options) {
  const project = scratch(options);
  const gitDir = join(project.root, ".git");
  const checkout = { root: project.root, gitDir, repository: gitDir };
  const unwatched = [];
  const start = () => watchCheckouts(join(project.top, "excerpts"), (_, cause) => unwatched.push(cause));
  let stop = await start();
  onTestFinished(() => stop());
  const status = () => currentStatus(checkout, project.home);
  return {
    ...project,
    /** Why the checkout stopped being watched, each time that it did. */
    unwatched,
    status,
    /** The status in the form of `gitLines`. */
    lines: async () =>
      (await status()).entries.map(({ code, path, folder }) => `${code} ${path}${folder ? "/" : ""}`).sort(),
    gitLines: () =>
      project
        .git("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "-uall")
        .split("\0")
        .filter(Boolean)
        .sort(),
    /** Waits until every folder is watched. */
    async settle() {
      await status();
      await status();
    },
    /** Forgets everything, as when the daemon is killed and another starts. */
    async restart() {
      stop();
      stop = await start();
    },
  };
}
