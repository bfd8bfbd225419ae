import { resolvePath, within } from "../../core/paths.ts";
import type { FileQuery, FileStatus, FoundFiles, Repository, Stored, StoredFile } from "../../core/repository.ts";
import { decodeText } from "../../files/encoding.ts";
import { findListedFiles } from "./find-files.ts";
import { type GitFacts, runGit, runGitForBytes } from "./git.ts";
import { readStoredFiles } from "./stored-files.ts";

const records = (output: string) => output.split("\0").filter(Boolean);

/** `code` is as in `git status --porcelain`. */
function statusOf(root: string, path: string, code: string): FileStatus {
  const [index = " ", tree = " "] = code;
  const working = tree === " " ? undefined : tree === "?" ? "untracked" : tree === "D" ? "deleted" : "modified";
  const isNew = index === "?" || index === "A" || tree === "A";
  return { path: `${root}/${path}`, isNew, staged: !" ?D".includes(index), working };
}

export class LiveRepository implements Repository {
  private readonly git: GitFacts;

  constructor(git: GitFacts) {
    this.git = git;
  }

  status(root: string, wanted = [root]): FileStatus[] | undefined {
    const known = this.git.fromStatus(root, "files", ({ entries, abridged }) => ({
      abridged,
      files: entries
        .filter(({ code, submodule }) => code !== "!!" && !submodule && !(abridged && code === "??"))
        .map(({ path, code, folder }) => statusOf(root, folder ? `${path}/` : path, code)),
    }));
    if (known && (!known.abridged || wanted.length === 0)) return known.files;
    // What a commit will hold must be checked however many files that is.
    const untracked = `--untracked-files=${wanted.length > 0 ? "all" : "no"}`;
    const args = ["status", "--porcelain", "-z", "--no-renames", untracked, "--ignore-submodules", "--"];
    const listed = this.git.ask(root, known ? [...args, ...wanted] : args, (output) =>
      records(output).map((record) => statusOf(root, record.slice(3), record)),
    );
    return known && listed ? known.files.concat(listed.filter(({ working }) => working === "untracked")) : listed;
  }

  uncommitted(root: string): { path: string; folder: boolean }[] | undefined {
    return this.git.fromStatus(root, "uncommitted", ({ entries, hidden }) =>
      [...entries, ...hidden.map(({ path }) => ({ path, folder: false }))].map(({ path, folder }) => ({
        path: `${root}/${path}`,
        folder,
      })),
    );
  }

  ignoredIn(dir: string, pathspecs: string[]): string[] | undefined {
    const args = ["--no-literal-pathspecs", "ls-files", "-z", "-oi", "--exclude-standard", "--", ...pathspecs];
    return this.git.ask(dir, args, (output) => records(output).map((path) => resolvePath(dir, path)));
  }

  ignored(root: string, paths: string[]): Set<string> {
    const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--no-index", "--stdin"];
    // Git fails when none of the paths is ignored.
    return this.git.ask(root, args, (output) => new Set(records(output)), paths.join("\0")) ?? new Set();
  }

  tracked(root: string, path: string): Set<string> | undefined {
    const parse = (output: string) => new Set(records(output).map((each) => `${root}/${each}`));
    return this.git.ask(root, ["ls-files", "-z", "--", path], parse);
  }

  listed(dir: string, command: string, args: string[]): string[] | undefined {
    return this.git.ask(dir, ["--no-literal-pathspecs", command, "-z", ...args], records);
  }

  text(root: string, path: string, from: "index" | "commit"): string | undefined {
    const args = ["cat-file", "blob", `${from === "index" ? ":0" : "HEAD"}:${within(root, path)}`];
    return this.git.work(`${root}\0${args}`, async ({ home }) => decodeText(await runGitForBytes(root, args, home)));
  }

  findFiles(root: string, folder: string, query: FileQuery): FoundFiles | undefined {
    return this.git.work(`find\0${folder}\0${query.key}`, async ({ home, statusOf }) => {
      const [index, status] = await Promise.all([
        runGit(root, ["ls-files", "-z", "--stage", "--", folder], home),
        statusOf(root),
      ]);
      return findListedFiles(root, folder, query, index, status);
    });
  }

  storedFiles(
    root: string,
    folder: string,
    from: Stored,
    query: Pick<FileQuery, "key" | "picks">,
  ): StoredFile[] | undefined {
    const key = `stored\0${folder}\0${JSON.stringify(from)}\0${query.key}`;
    return this.git.work(key, ({ home }) => readStoredFiles(root, folder, from, query.picks, home));
  }

  hasCommitted(root: string, text: string, revision = "HEAD"): boolean {
    // The text may be a secret, so it stays off the command line, which other users can see.
    return this.git.ask(root, ["grep", "-qaF", "-f", "-", revision, "--"], () => true, text) ?? false;
  }
}
