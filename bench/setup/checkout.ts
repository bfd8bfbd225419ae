import { join } from "node:path";
import { put, run, type Sandbox } from "./sandbox.ts";

export const GIT_NAMES = ["HEAD", "origin", "main", "feature"];

export function git(sandbox: Sandbox, ...args: string[]): void {
  run(sandbox, ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args]);
}

export function commitAll(sandbox: Sandbox): void {
  git(sandbox, "add", "--all", "--force");
  git(sandbox, "commit", "--allow-empty", "--message", "Add files");
}

/** A clean checkout on the branch `feature`, with a remote that has both it and `main`. */
export function createCheckout(sandbox: Sandbox): void {
  const remote = join(sandbox.root, "remote.git");
  git(sandbox, "init", "--bare", "--initial-branch=main", remote);
  git(sandbox, "init", "--initial-branch=main");
  put(join(sandbox.project, "README.md"), "# Project\n");
  commitAll(sandbox);
  git(sandbox, "switch", "--create", "feature");
  git(sandbox, "remote", "add", "origin", remote);
  git(sandbox, "push", "--set-upstream", "origin", "main", "feature");
}

/** Git reads a file again while it is as new as the index, which would make git look slow beside us. */
export async function settleIndex(sandbox: Sandbox): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, 1500));
  git(sandbox, "status");
}
