import type { FileState } from "../../core/effect.ts";
import { dirname } from "../../core/paths.ts";
import { attempt, type DiskFacts } from "../disk.ts";
import type { FetchedFacts } from "../fetched-facts.ts";
import type { Checkout } from "./checkouts.ts";
import { gitEnvironment } from "./environment.ts";
import { type CheckoutStatus, type StatusEntry, statesOf, withFoldersCollapsed } from "./status-entry.ts";

const TIMEOUT_MS = 8_000;

export interface GitChange {
  path: string;
  states: FileState[];
  /** A whole folder that is untracked or ignored. */
  folder: boolean;
}

interface GitOptions {
  /** Some commands load the index although they don't need it, which is slow in a large checkout. */
  withoutIndex?: boolean;
  /** The most output to accept, in bytes. */
  maxBuffer?: number;
}

function changeOf(root: string, { path, code, folder }: StatusEntry): GitChange {
  // A deleted file has no content left to lose, so it has no state here.
  return { path: `${root}/${path}`, states: statesOf(code.replaceAll("D", " ")), folder };
}

/** Runs git without changing the repository, and with the caller's own settings. */
export async function runGitForBytes(
  cwd: string,
  args: string[],
  home: string,
  input?: string,
  { withoutIndex, maxBuffer = 256_000_000 }: GitOptions = {},
): Promise<Buffer> {
  const { execFile } = await import("node:child_process");
  const env = { ...gitEnvironment(home), GIT_INDEX_FILE: withoutIndex ? ".git-no-such-index" : undefined };
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      args,
      { cwd, env, timeout: TIMEOUT_MS, maxBuffer, encoding: "buffer", windowsHide: true },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function runGit(...call: Parameters<typeof runGitForBytes>): Promise<string> {
  return (await runGitForBytes(...call)).toString();
}

/** What only git can say. */
export class GitFacts {
  private readonly disk: DiskFacts;
  private readonly fetched: FetchedFacts;
  private readonly home: string;
  private readonly statusOf: (root: string) => Promise<CheckoutStatus>;

  constructor(disk: DiskFacts, fetched: FetchedFacts, home: string, statusOf: GitFacts["statusOf"]) {
    this.disk = disk;
    this.fetched = fetched;
    this.home = home;
    this.statusOf = statusOf;
  }

  /** Git's output, turned into a value once. */
  ask<Value>(cwd: string, args: string[], parse: (output: string) => Value, input?: string): Value | undefined {
    return this.fetched.get(`${cwd}\0${args.join("\0")}\0${input}`, async () =>
      parse(await runGit(cwd, args, this.home, input)),
    );
  }

  /** A fact that takes several calls of git, worked out once for each `key`. */
  work<Value>(
    key: string,
    run: (git: { home: string; statusOf: GitFacts["statusOf"] }) => Promise<Value>,
  ): Value | undefined {
    return this.fetched.get(`git\0${key}`, () => run({ home: this.home, statusOf: this.statusOf }));
  }

  /** The checkout's status, turned into a value once for each `name`. */
  fromStatus<Value>(root: string, name: string, convert: (status: CheckoutStatus) => Value): Value | undefined {
    return this.fetched.get(`status\0${root}\0${name}`, async () => convert(await this.statusOf(root)));
  }

  changes(root: string): GitChange[] | undefined {
    return this.fromStatus(root, "changes", (status) =>
      withFoldersCollapsed(status).map((entry) => changeOf(root, entry)),
    );
  }

  committed(root: string, path: string): boolean {
    const changes = this.changes(root);
    return changes?.every((change) => change.path !== path && !path.startsWith(`${change.path}/`)) ?? false;
  }

  currentBranch({ root, gitDir }: Checkout): string[] | undefined {
    const head = this.disk.text(`${gitDir}/HEAD`);
    // A repository in the reftable format has only a placeholder there.
    if (head === undefined || head.includes("/.invalid")) return this.lines(root, ["branch", "--show-current"]);
    return /^ref: refs\/heads\/(.+)/.exec(head)?.slice(1) ?? [];
  }

  allBranches({ root }: Checkout): string[] | undefined {
    return this.lines(root, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]);
  }

  hasTag(root: string, name: string): boolean {
    const ref = `refs/tags/${name}`;
    return this.lines(root, ["for-each-ref", "--format=%(refname)", ref])?.includes(ref) ?? false;
  }

  /** Where a bare `git push` goes. */
  pushedBranches(checkout: Checkout): string[] | undefined {
    const current = this.currentBranch(checkout);
    const config = this.config(checkout.root);
    const mode = config?.get("push.default");
    const upstream = config?.get(`branch.${current?.[0]}.merge`)?.replace("refs/heads/", "");
    if (mode === "matching") return this.allBranches(checkout);
    return upstream && (mode === "upstream" || mode === "tracking") ? [upstream] : current;
  }

  /** Commits that no other branch, remote branch or tag holds. */
  onlyOn(root: string, branch: string): string[] | undefined {
    const args = [
      "log",
      "-4",
      "--format=commit %h",
      "--ignore-missing",
      `refs/heads/${branch}`,
      "--not",
      `--exclude=${branch}`,
      "--branches",
      "--remotes",
      "--tags",
      "--",
    ];
    return this.lines(root, args);
  }

  config(dir: string): Map<string, string> | undefined {
    const entry = (text: string) => text.split(/\n(.*)/s) as [string, string];
    return this.ask(dir, ["config", "--list", "-z"], (output) => new Map(output.split("\0").map(entry)));
  }

  packages(root: string): Map<string, string> | undefined {
    const args = [
      "--no-literal-pathspecs",
      "ls-files",
      "-z",
      "-co",
      "--exclude-standard",
      "--",
      ":(glob)**/package.json",
      ":(exclude,glob)**/node_modules/**",
    ];
    return this.ask(root, args, (output) => {
      const files = output
        .split("\0")
        .filter(Boolean)
        .map((file) => `${root}/${file}`);
      return new Map(
        files.map((file) => [
          String(attempt(() => JSON.parse(this.disk.text(file)?.trim() ?? "").name)),
          dirname(file),
        ]),
      );
    });
  }

  private lines(root: string, args: string[]): string[] | undefined {
    return this.ask(root, args, (output) => output.split("\n").filter(Boolean));
  }
}
