import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  cpSync,
  existsSync,
  fstatSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  unlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { InputError, messageOf } from "../../core/errors.ts";
import { isWithin, join } from "../../core/paths.ts";
import { LOG_FOLDER } from "../../core/rule/config.ts";
import { attempt } from "../../facts/disk.ts";
import { DIFF_FORM, type FileDiff, parseDiff } from "../../facts/git/diff-format.ts";
import { PLAIN_DIFF } from "../../facts/git/diffs.ts";
import { withHiddenText } from "../../facts/git/hidden-text.ts";
import { firstLine, git, gitWith, MOST_BYTES, placeOf, SETTINGS } from "../../project/caller-git.ts";
import type { Project } from "../../project/project.ts";

export interface Range {
  /** What the next commit would hold. */
  staged?: boolean;
  /** What the working files have that they didn't when they branched from this revision. */
  since?: string;
}

const PLAIN = [...PLAIN_DIFF, "--no-relative", "--ignore-submodules"];

const emptyId = async (project: Project, type: "blob" | "tree") =>
  (await git(project, "hash-object", "-t", type, "--stdin")).trim();

/**
 * Git's diff shows only files that the index lists, so `work` gets a temporary index that lists the untracked ones too.
 * Their entries name no real content, so git reads the working files and nothing is written into the repository.
 */
async function withUntracked(project: Project, work: (index?: string) => Promise<string>): Promise<string> {
  const { root, folder, checkout } = project;
  const listing = await git(project, "ls-files", "-z", "--others", "--exclude-standard", "--", root);
  // A name that ends with a slash is another repository, and our log quotes what the rules forbid.
  const paths = listing.split("\0").filter((path) => /[^/]$/.test(path) && !isWithin(join(folder, LOG_FOLDER), path));
  if (paths.length === 0) return work();
  const real = resolve(checkout?.root ?? root, (await git(project, "rev-parse", "--git-path", "index")).trim());
  const temporary = mkdtempSync(join(tmpdir(), "constraints-"));
  try {
    const index = join(temporary, "index");
    // Git compares the index's own time with its entries' to find files that changed just after it was written.
    if (existsSync(real)) cpSync(real, index, { preserveTimestamps: true });
    const blob = await emptyId(project, "blob");
    const entries = paths.map((path) => `100644 ${blob}\t${path}\0`).join("");
    const settings = [
      "-c",
      "core.splitIndex=false",
      "-c",
      "core.ignoreStat=false",
      "-c",
      `core.hooksPath=${temporary}`,
    ];
    await gitWith(project, [...settings, "update-index", "-z", "--index-info"], entries, index);
    return await work(index);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

/**
 * Git writes 4 kB at a time, so a large diff comes a third sooner through a file than through a pipe.
 * The file loses its name while it is empty, so nothing stays behind however the audit ends.
 */
async function gitDiff(project: Project, args: string[], index?: string): Promise<string> {
  const file = join(tmpdir(), `constraints-${crypto.randomUUID()}`);
  const [writer, reader] = [openSync(file, "wx", 0o600), openSync(file, "r")];
  try {
    unlinkSync(file);
    const child = spawn("git", [...SETTINGS, "diff", ...PLAIN, ...args], {
      ...placeOf(project, index),
      stdio: ["ignore", writer, "pipe"],
    });
    const [[status], stderr] = await Promise.all([once(child, "close"), child.stderr && text(child.stderr)]);
    if (status !== 0) throw new Error(firstLine(stderr) || "git diff failed");
    if (fstatSync(reader).size > MOST_BYTES)
      throw new InputError("The diff is larger than 500 MB. Audit a smaller change.");
    return readFileSync(reader).toString();
  } finally {
    closeSync(writer);
    closeSync(reader);
  }
}

/** The change under review. With no range, that is whatever isn't committed yet. */
export class AuditedChange {
  files: FileDiff[] = [];
  private readonly project: Project;
  private readonly range: Range;

  private constructor(project: Project, range: Range) {
    this.project = project;
    this.range = range;
  }

  static async read(project: Project, range: Range): Promise<AuditedChange> {
    const change = new AuditedChange(project, range);
    change.files = parseDiff(await change.diff(DIFF_FORM));
    return change;
  }

  pathOf({ path }: Pick<FileDiff, "path">): string {
    return `${this.project.checkout?.root}/${path}`;
  }

  /** What a judge reads. With no range, a weekly audit reviews the week's work, and an empty diff is no review at all. */
  async forReview(isWeekly: boolean): Promise<string | undefined> {
    const { staged, since } = this.range;
    if (staged || since !== undefined) return this.diff([]);
    const week = isWeekly && this.project.checkout && (await this.weekAgo());
    return (await this.diff([], week || undefined)) || undefined;
  }

  async before({ kind, blobs }: FileDiff): Promise<string> {
    return kind === "create" || !blobs.before ? "" : git(this.project, "cat-file", "blob", blobs.before);
  }

  async after(file: FileDiff): Promise<string> {
    if (file.kind !== "edit" || !file.blobs.after) return file.added[0]?.text ?? "";
    return this.range.staged
      ? git(this.project, "cat-file", "blob", file.blobs.after)
      : (attempt(() => readFileSync(this.pathOf(file), "utf8")) ?? "");
  }

  /** The last commit that is a week old or, in a younger repository, its first. */
  private async weekAgo(): Promise<string> {
    const find = (filter: string) =>
      git(this.project, "rev-list", "-1", "--first-parent", filter, "HEAD").catch(() => "");
    return ((await find("--before=1.week")) || (await find("--max-parents=0"))).trim();
  }

  private async diff(form: string[], since = this.range.since): Promise<string> {
    const { root, checkout, world } = this.project;
    const place = { top: checkout?.root ?? root, home: world.home };
    return withHiddenText(await this.diffOf([root], form, since), place, (paths) =>
      this.diffOf(paths, [...form, "--text"], since),
    );
  }

  private async diffOf(paths: string[], form: string[], since: string | undefined): Promise<string> {
    const { project } = this;
    const { staged } = this.range;
    const { checkout, root } = project;
    if (!checkout && !staged && since === undefined) return "";
    if (!checkout) throw new InputError(`${root} isn't in a git repository, so there is no change to audit.`);
    if (staged) return gitDiff(project, [...form, "--cached", "--", ...paths]);
    const run = (...base: string[]) =>
      withUntracked(project, (index) => gitDiff(project, [...form, ...base, "--", ...paths], index));
    // Before the first commit there is no HEAD.
    if (since === undefined)
      return run("HEAD").catch(async (error) =>
        error instanceof InputError ? Promise.reject(error) : run(await emptyId(project, "tree")),
      );
    return run("--merge-base", since).catch((error) => {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `Can't compare with "${since}" (${messageOf(error)}). Name a branch, a tag or a commit; in CI, check out with fetch-depth: 0.`,
      );
    });
  }
}
