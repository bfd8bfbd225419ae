import type { PullRequest } from "../../core/evidence/pull-request.ts";
import { type GitFacts, runGit } from "./git.ts";

const MAIN_BRANCHES = ["HEAD", "main", "master", "trunk", "develop"];
/** The reflog entries that make a commit of new work, as opposed to moving to commits that exist or replaying them. */
const MAKES_COMMIT = /^(commit|cherry-pick|revert|am\b|[^:]*\(continue\))/;
const MOST_REFLOG_ENTRIES = 2000;
/** An entry's commit and time, which identify it. */
const REFLOG = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix"];
const ENTRY = "%H %gd";

const lines = (output: string) => output.split("\n").filter(Boolean);

/** Identifies the newest entry in a checkout's reflog, so that later ones can be told apart whatever their dates. */
export async function reflogPosition(root: string, home: string): Promise<string | undefined> {
  const output = await runGit(root, [...REFLOG, "-1", `--format=${ENTRY}`, "HEAD", "--"], home).catch(() => "");
  return output.trim() || undefined;
}

/** Which files a checkout's commits change. Paths are absolute, and `undefined` means that git couldn't say. */
export class Commits {
  private readonly git: GitFacts;
  private readonly top: string;

  constructor(git: GitFacts, top: string) {
    this.git = git;
    this.top = top;
  }

  /** A merge counts only for the files that differ from all of its parents. */
  filesIn(revisions: string[], input?: string): string[] | undefined {
    return this.files(["log", "--no-show-signature", "--format=", "--cc"], revisions, input);
  }

  differingFrom(revision: string): string[] | undefined {
    return this.files(["diff"], [revision]);
  }

  sinceMergeBase({ base, head }: PullRequest, current: string | undefined): string[] | undefined {
    const configured = this.git.config(this.top)?.get(`branch.${head ?? current}.gh-merge-base`);
    const from = this.branch(base ?? configured);
    const to = head === undefined ? "HEAD" : this.existing([`refs/heads/${head}`, ...this.onRemotes(head)]);
    return from && to ? this.differingFrom(`${from}...${to}`) : undefined;
  }

  /** The files in the commits that a remote branch lacks. After a rebase, the main branch's commits are left out. */
  missingFrom(tip: string, sources: string[]): string[] | undefined {
    const dropped = this.git.ask(this.top, ["rev-list", "-1", tip, "--not", ...sources, "--"], lines);
    const main = dropped?.length ? this.branch() : undefined;
    return this.filesIn([...sources, "--not", tip, ...(main?.startsWith("refs/remotes/") ? [main] : [])]);
  }

  /** The files in commits that were made here after a position in the reflog or, if it has no such entry, a time. */
  madeAfter(position: string | undefined, time: number): string[] | undefined {
    const args = [...REFLOG, `-${MOST_REFLOG_ENTRIES}`, `--format=${ENTRY}%x09%gs`, "HEAD", "--"];
    const entries = this.git.ask(this.top, args, (output) => lines(output).map((line) => line.split("\t")));
    if (!entries?.length) return undefined;
    const end = entries.findIndex(([entry]) => entry === position);
    const isLater = ([entry = ""]: string[]) => Number(/\{(\d+)\}/.exec(entry)?.[1]) >= Math.floor(time / 1000);
    const commits = (end < 0 ? entries.filter(isLater) : entries.slice(0, end))
      .filter(([, subject = ""]) => MAKES_COMMIT.test(subject))
      .map(([entry = ""]) => entry.split(" ")[0]);
    return commits.length > 0 ? this.filesIn(["--no-walk", "--stdin"], `${commits.join("\n")}\n`) : [];
  }

  /** The ref of a branch as the remote has it, or else the local one. With no name, that of the main branch. */
  private branch(name?: string): string | undefined {
    const names = name === undefined ? MAIN_BRANCHES : [name];
    return this.existing([
      ...names.flatMap((each) => this.onRemotes(each)),
      ...names.map((each) => `refs/heads/${each}`),
    ]);
  }

  /** In a fork, pull requests go to `upstream`. */
  private onRemotes(name: string): string[] {
    const keys = [...(this.git.config(this.top)?.keys() ?? [])];
    const remotes = keys.flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
    return [...new Set(["upstream", "origin", ...remotes])].map((remote) => `refs/remotes/${remote}/${name}`);
  }

  private existing(refs: string[]): string | undefined {
    const found = this.git.ask(this.top, ["for-each-ref", "--format=%(refname)", ...refs], lines);
    return refs.find((ref) => found?.includes(ref));
  }

  private files(command: string[], revisions: string[], input?: string): string[] | undefined {
    const paths = (output: string) =>
      [...new Set(output.split("\0"))].filter(Boolean).map((path) => `${this.top}/${path}`);
    return this.git.ask(this.top, [...command, "-z", "--name-only", "--no-renames", ...revisions, "--"], paths, input);
  }
}
