import { diffOf } from "../../core/diff.ts";
import { isWithin, within } from "../../core/paths.ts";
import type { World } from "../live-facts.ts";
import { runGit } from "./git.ts";
import { withHiddenText } from "./hidden-text.ts";

/** A repository's config can name programs that make its diffs. */
export const PLAIN_DIFF = ["--no-color", "--no-ext-diff", "--no-textconv"];
const PATHS_AT_ONCE = 500;
const MOST_BYTES = 1_000_000;

/** `options` go before the revisions, and `paths` after them. */
async function diffFrom(
  { home, checkouts }: World,
  root: string,
  [command = "", ...options]: string[],
  revisions: string[],
  paths: string[] = [],
): Promise<string> {
  const start = ["-c", "core.quotePath=false", command, ...PLAIN_DIFF, "--no-relative", ...options];
  const run = (some: string[], ...more: string[]) =>
    runGit(root, [...start, ...more, "--end-of-options", ...revisions, "--", ...some], home);
  const top = checkouts.of(root)?.root ?? root;
  return withHiddenText(await run(paths), { top, home }, (some) => run(some, "--text", "--format="));
}

export function stagedDiff(world: World, root: string): Promise<string> {
  return diffFrom(world, root, ["diff", "--cached"], []);
}

/** The commits that no remote has, with their messages. */
export function outgoingDiff(world: World, root: string, sources: string[]): Promise<string> {
  if (sources.length === 0) return Promise.resolve("");
  const log = ["log", "--patch", "--max-count=200", "--format=commit %h%n%B", "--not", "--remotes", "--not"];
  return diffFrom(world, root, log, sources);
}

function newFile({ disk }: World, root: string, path: string): string {
  // What a link points to may lie outside the project.
  const text = isWithin(disk.real(root), disk.real(path)) ? disk.text(path, MOST_BYTES) : undefined;
  const body = text === undefined || text.includes("\0") ? "(not shown: no plain text file)" : diffOf("", text);
  return `--- /dev/null\n+++ b/${within(root, path)}\n${body}\n`;
}

/** How these working files, untracked ones included, differ from a commit. */
export async function workingDiff(world: World, root: string, paths: string[], commit = "HEAD"): Promise<string> {
  const top = world.checkouts.of(root)?.root ?? root;
  const git = (...args: string[]) => runGit(top, args, world.home);
  const base = await git("rev-parse", "--verify", "--quiet", `${commit}^{commit}`).catch(() => undefined);
  if (base === undefined) return paths.map((path) => newFile(world, top, path)).join("");
  let diff = "";
  for (let at = 0; at < paths.length; at += PATHS_AT_ONCE) {
    const some = paths.slice(at, at + PATHS_AT_ONCE);
    const [changes, untracked] = await Promise.all([
      diffFrom(world, top, ["diff"], [base.trim()], some),
      git("ls-files", "-z", "--others", "--exclude-standard", "--", ...some),
    ]);
    diff += changes;
    for (const name of untracked.split("\0").filter(Boolean)) diff += newFile(world, top, `${top}/${name}`);
  }
  return diff;
}
