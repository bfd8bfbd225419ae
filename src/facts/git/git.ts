import type { FileState } from "../../core/effect.ts";
import { dirname } from "../../core/paths.ts";
import { attempt, type DiskFacts } from "../disk.ts";
import type { FetchedFacts } from "../fetched-facts.ts";
import type { Checkout } from "./checkouts.ts";
import { gitEnvironment } from "./environment.ts";

const TIMEOUT_MS = 8_000;

export interface GitChange {
  path: string;
  states: FileState[];
  /** A whole folder that is untracked or ignored. */
  folder: boolean;
}

/** A deleted file has no content left to lose, so it has no state here. */
function changeOf(root: string, entry: string): GitChange {
  const [index = " ", tree = " "] = entry;
  const tracked = [
    ...(/[ D]/.test(index) ? [] : ["staged" as const]),
    ...(/[ D]/.test(tree) ? [] : ["modified" as const]),
  ];
  const states: FileState[] = index === "?" ? ["untracked"] : index === "!" ? ["ignored"] : tracked;
  return { path: `${root}/${entry.slice(3).replace(/\/$/, "")}`, states, folder: entry.endsWith("/") };
}

/** Runs git without changing the repository, and with the caller's own settings. */
export async function runGitForBytes(cwd: string, args: string[], home: string, input?: string): Promise<Buffer> {
  const { execFile } = await import("node:child_process");
  const env = gitEnvironment(home);
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      args,
      { cwd, env, timeout: TIMEOUT_MS, maxBuffer: 256_000_000, encoding: "buffer" },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function runGit(cwd: string, args: string[], home: string, input?: string): Promise<string> {
  return (await runGitForBytes(cwd, args, home, input)).toString();
}

/** What only git can say. */
export class GitFacts {
  private readonly disk: DiskFacts;
  private readonly fetched: FetchedFacts;
  private readonly home: string;
  private readonly askedAbout = new Set<string>();

  constructor(disk: DiskFacts, fetched: FetchedFacts, home: string) {
    this.disk = disk;
    this.fetched = fetched;
    this.home = home;
  }

  /** Git's output, turned into a value once. */
  ask<Value>(cwd: string, args: string[], parse: (output: string) => Value, input?: string): Value | undefined {
    return this.fetched.get(`${cwd}\0${args.join("\0")}\0${input}`, async () =>
      parse(await runGit(cwd, args, this.home, input)),
    );
  }

  changes(root: string, ...paths: string[]): GitChange[] | undefined {
    const args = [
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      "--untracked-files=normal",
      "--ignored=matching",
      "--",
      ...paths,
    ];
    return this.ask(root, args, (output) =>
      output
        .split("\0")
        .filter(Boolean)
        .map((entry) => changeOf(root, entry)),
    );
  }

  committed(root: string, path: string): boolean {
    // Asking about one path is quick in a large checkout, but not when there are many to ask about.
    if (this.askedAbout.size < 3) this.askedAbout.add(path);
    const changes = this.askedAbout.has(path) ? this.changes(root, path) : this.changes(root);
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
