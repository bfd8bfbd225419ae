import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import MurmurHash3 from "imurmurhash";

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

/**
 * The hashes of a checkout's paths that name the undo store's files, each with its placeholder in a fixture.
 * This is 0.3.0's naming, and not an import, so that a build which looks elsewhere fails the test.
 */
export function hashedPaths(cwd) {
  const hashOf = (path) => `${new MurmurHash3(path).result().toString(16)}-${path.length}`;
  return [
    ["@REPOSITORY@", hashOf(`${cwd}/.git`)],
    ["@CHECKOUT@", hashOf(cwd)],
  ];
}
