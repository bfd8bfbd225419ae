import { randomUUID } from "node:crypto";
import { messageOf } from "../../../core/errors.ts";
import { memo } from "../../../core/memo.ts";
import { DIFF_FORM, type FileDiff, parseDiff } from "../../../facts/git/diff-format.ts";
import { PLAIN_DIFF } from "../../../facts/git/diffs.ts";
import { runGitForBytes } from "../../../facts/git/git.ts";
import { withHiddenText } from "../../../facts/git/hidden-text.ts";
import { git } from "../../../project/caller-git.ts";
import type { Project } from "../../../project/project.ts";

export interface MergedCommit {
  id: string;
  time: string;
  message: string;
  files: FileDiff[];
}

export interface MergedCommits {
  /** Newest first. */
  commits: MergedCommit[];
  /** Why these commits are weak evidence, as a sentence. */
  caveat?: string;
}

const COMMITS = { most: 200, few: 20 };
const MAIN_BRANCHES = ["refs/remotes/upstream", "refs/remotes/origin", "refs/heads"].flatMap((place) =>
  ["HEAD", "main", "master", "trunk", "develop"].map((name) => `${place}/${name}`),
);
/** In a partial clone, git would otherwise download every file that it lacks. */
const NO_NETWORK = ["-c", "protocol.allow=never"];
const PATCH = ["--patch", ...PLAIN_DIFF, ...DIFF_FORM, "--no-relative", "--ignore-submodules"];
/** The hosting service adds this to the subject of a squashed pull request. */
const PULL_REQUEST_NUMBER = /^([^\n]*) \(#\d+\)(?=\n|$)/;

async function readLog(project: Project, tip: string): Promise<MergedCommit[]> {
  const mark = randomUUID();
  const patches = (...args: string[]) => git(project, ...NO_NETWORK, "log", "--no-show-signature", ...PATCH, ...args);
  const plain = await patches(
    // A commit with no parent, such as a shallow clone's oldest, would seem to add every file.
    ...[`-${COMMITS.most}`, "--min-parents=1", "--no-merges"],
    ...[`--format=${mark}%h %aI %an%n%B${mark}`, tip, "--"],
    ...(project.root === project.checkout?.root ? [] : [project.root]),
  );
  const ids = plain.split(mark).flatMap((part, at) => (at % 2 ? part.split(" ", 1) : []));
  const place = { top: project.checkout?.root ?? project.root, home: project.world.home };
  const log = await withHiddenText(plain, place, (paths) =>
    patches("--text", "--format=", "--no-walk", ...ids, "--", ...paths),
  );
  const parts = log.split(mark);
  const commits: MergedCommit[] = [];
  for (let at = 1; at < parts.length; at += 2) {
    const [, id = "", time = "", author = "", message = ""] =
      /^(\S+) (\S+) ([^\n]*)\n(.*)/s.exec(parts[at] ?? "") ?? [];
    // Bots don't follow a project's instructions, and nobody expects them to.
    if (author.endsWith("[bot]")) continue;
    const files = parseDiff(parts[at + 1] ?? "");
    commits.push({ id, time, message: message.trim().replace(PULL_REQUEST_NUMBER, "$1"), files });
  }
  return commits;
}

/** Where the main branch's history starts, and whether there is enough of it. With no main branch, the current one's. */
const historyExtent = memo(async (project: Project): Promise<{ tip?: string; caveat?: string }> => {
  const none = { caveat: "There is no git history to try it on, so it may still stop good work." };
  if (!project.checkout) return none;
  const [refs, shallow] = await Promise.all([
    git(project, "for-each-ref", "--format=%(refname)", ...MAIN_BRANCHES),
    git(project, "rev-parse", "--is-shallow-repository"),
  ]);
  const tip = MAIN_BRANCHES.find((ref) => refs.split("\n").includes(ref)) ?? "HEAD";
  const counted = git(project, "rev-list", "--count", `-${COMMITS.most}`, "--min-parents=1", "--no-merges", tip, "--");
  const count = Number(await counted.catch(() => 0));
  const commits = `${count} commit${count === 1 ? "" : "s"}`;
  if (shallow.trim() === "true" && count < COMMITS.most)
    return { tip, caveat: `This is a shallow clone, with ${commits} to try it on. To get more: git fetch --unshallow` };
  if (count === 0) return none;
  return { tip, caveat: count < COMMITS.few ? `The history has only ${commits}, which proves little.` : undefined };
});

/** The last commits that the project accepted. Their changes are read only if `withChanges` is set. */
export async function mergedCommits(project: Project, withChanges: boolean): Promise<MergedCommits> {
  try {
    const { tip, caveat } = await historyExtent(project);
    return { commits: tip && withChanges ? await logOf(project) : [], caveat };
  } catch (error) {
    return { commits: [], caveat: `The git history couldn't be read (${messageOf(error)}), so it wasn't tried on it.` };
  }
}

const logOf = memo(async (project: Project) => readLog(project, (await historyExtent(project)).tip ?? "HEAD"));

/** The text of each of these versions of files, by git's id. One that git doesn't have is left out. */
export async function blobTexts(project: Project, ids: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (ids.length === 0) return texts;
  const input = `${[...new Set(ids)].join("\n")}\n`;
  const args = [...NO_NETWORK, "cat-file", "--batch"];
  const output = await runGitForBytes(project.root, args, project.environment.home, input).catch(() => Buffer.alloc(0));
  for (let at = 0, end = output.indexOf("\n"); end >= 0; end = output.indexOf("\n", at)) {
    const [id = "", , size] = output.toString("utf8", at, end).split(" ");
    at = end + 1;
    if (size === undefined) continue;
    texts.set(id, output.toString("utf8", at, at + Number(size)));
    at += Number(size) + 1;
  }
  return texts;
}
