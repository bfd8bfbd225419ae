import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

const DATE = "2026-01-01T00:00:00Z";

/** The same commit every time, since stored evidence names it. */
export function checkOut(cwd, variables) {
  const env = { ...variables, GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd, env });
  writeFileSync(`${cwd}/README`, "A project\n");
  git("init", "--initial-branch=feature");
  git("add", "README");
  git("commit", "--message=Start");
}
