import {
  type CommentWaiver,
  commentWaivers,
  mentionsWaiver,
  trailerWaivers,
  type Waiver,
  waiverFault,
  waives,
} from "../../core/exempt/waivers.ts";
import { cached } from "../../core/memo.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { FileDiff } from "../../facts/git/diff-format.ts";
import { git } from "../../project/caller-git.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { lastLineOf } from "./lines.ts";
import { findsAddedLines } from "./moved-lines.ts";
import { type AuditWaiver, type Spot, withFindings } from "./report.ts";
import type { AuditedRule, RuleRunner } from "./rule-runner.ts";

interface Trailer extends Waiver {
  /** Absent for the commit that is being made. */
  commit?: string;
  /** What that commit changes, named from the project's root. Absent: the whole change. */
  files?: Set<string>;
}

const nameOf = (project: Project, path: string) => shortPath(project, `${project.checkout?.root}/${path}`);

async function trailersSince(project: Project, since: string): Promise<Trailer[]> {
  const log = ["log", "-z", "--no-show-signature", "--format=%h%n%B", "-i", "--grep=constraint-allow"];
  const trailers: Trailer[] = [];
  for (const entry of (await git(project, ...log, `${since}..HEAD`, "--")).split("\0").filter(Boolean)) {
    const [commit = ""] = entry.split("\n", 1);
    // Of a merge, `-c` lists only the files that differ from all its parents.
    const names = await git(project, "diff-tree", "-r", "-z", "-c", "--root", "--no-commit-id", "--name-only", commit);
    const files = new Set(names.split("\0").map((path) => nameOf(project, path)));
    trailers.push(...trailerWaivers(entry).map((waiver) => ({ ...waiver, commit, files })));
  }
  return trailers;
}

/** The waivers in the message of the commit that is being made, and in those of the audited commits. */
export async function readTrailers(project: Project, since?: string, message = ""): Promise<Trailer[]> {
  // With `git commit --verbose`, the diff follows this line.
  const [typed = ""] = message.split(/^. -+ >8 -+$/m);
  return [...trailerWaivers(typed), ...(since === undefined ? [] : await trailersSince(project, since))];
}

/** The waivers that bear on the audited change: in its files' comments, and in its commits' messages. */
export class Waivers {
  private readonly runner: RuleRunner;
  private readonly files: Map<string, FileDiff>;
  private readonly comments = new Map<string, Promise<CommentWaiver[]>>();
  private readonly used = new Set<Waiver>();
  private readonly trailers: Trailer[];

  constructor(runner: RuleRunner, trailers: Trailer[]) {
    this.runner = runner;
    this.trailers = trailers;
    this.files = new Map(runner.change.files.map((file) => [nameOf(runner.project, file.path), file]));
  }

  /** The rule's result, without what is waived. */
  async apply({ rule: { constraint }, result }: AuditedRule): Promise<AuditedRule["result"]> {
    if (result.status !== "fail" && result.status !== "warn") return result;
    const trailers = this.trailers.filter((each) => waives(each, constraint));
    // A tool's findings may not be all that it objects to, so a trailer waives its failure as a whole.
    if (result.tools.length > 0 || result.findings.length === 0)
      return trailers.length > 0 ? withFindings({ ...result, reason: undefined, output: undefined }, []) : result;
    const standing: Spot[] = [];
    for (const spot of result.findings) {
      const { file, line = 0 } = spot;
      const comments = findsAddedLines(constraint) ? await this.commentsIn(file) : [];
      const waiver =
        comments.find((each) => each.line <= line && line <= each.lastLine && waives(each, constraint)) ??
        trailers.find(({ files }) => !files || files.has(file));
      if (waiver) this.used.add(waiver);
      else standing.push(spot);
    }
    return withFindings(result, standing);
  }

  /** Those that the change adds, and older ones that it relies on. `isRuleFile` picks files that only quote waivers. */
  async list(isRuleFile: (path: string) => boolean): Promise<AuditWaiver[]> {
    const { project, change } = this.runner;
    const { known } = project.rules;
    const shown = (waiver: Waiver) => ({
      constraint_id: excerpt(waiver.id, 80),
      reason: excerpt(waiver.reason, 500),
      problem: waiverFault(waiver, known),
    });
    const listed: AuditWaiver[] = [];
    for (const [file, diff] of this.files) {
      if (isRuleFile(change.pathOf(diff)) || !(this.comments.has(file) || mentionsWaiver(diff.source))) continue;
      const isAdded = (line: number) => diff.added.some((hunk) => hunk.line <= line && line <= lastLineOf(hunk));
      for (const waiver of await this.commentsIn(file))
        if (this.used.has(waiver) || isAdded(waiver.line)) listed.push({ ...shown(waiver), file, line: waiver.line });
    }
    return [...listed, ...this.trailers.map((trailer) => ({ ...shown(trailer), commit: trailer.commit }))];
  }

  private commentsIn(name: string): Promise<CommentWaiver[]> {
    return cached(this.comments, name, async () => {
      const file = this.files.get(name);
      return file ? commentWaivers(await this.runner.change.after(file)) : [];
    });
  }
}
