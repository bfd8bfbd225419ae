import { posix } from "node:path";
import { cached } from "../../../core/memo.ts";
import { redact } from "../../../core/secrets/redact.ts";
import { runGit } from "../../../facts/git/git.ts";
import type { Project } from "../../../project/project.ts";

const MOST = { folders: 300, names: 10, topNames: 80, fileLength: 12_000, matches: 30, lineLength: 200 };
/** These are left out even where a project commits them. */
const SECRET_FILE =
  /(^|\/)(\.env(\..*)?|.*\.env|\.envrc|\.npmrc|\.pypirc|\.netrc|id_\w+|(secrets?|credentials)(\.(json|ya?ml|toml|ini|txt).*)?)$|\.(pem|key|p12|pfx|jks|tfvars|tfstate)$/i;

/**
 * All that the drafting agent can see of a repository: the files that git tracks, as git has them, without secrets.
 * The agent has no tools and asks for these in its answers, so no text can make it write, run or read anything else.
 */
export class RepositoryView {
  private readonly project: Project;
  private readonly files: Set<string>;

  private constructor(project: Project, files: string[]) {
    this.project = project;
    this.files = new Set(files.filter((file) => file && !SECRET_FILE.test(file)));
  }

  static async of(project: Project): Promise<RepositoryView> {
    const listing = await runGit(project.root, ["ls-files", "-z"], project.environment.home).catch(() => "");
    return new RepositoryView(project, listing.split("\0"));
  }

  /** Some names from each folder, the top folders first. */
  outline(): string[] {
    const folders = new Map<string, string[]>();
    for (const file of this.files) cached(folders, posix.dirname(file), () => []).push(posix.basename(file));
    const depth = (folder: string) => (folder === "." ? 0 : folder.split("/").length);
    return [...folders]
      .sort(([a], [b]) => depth(a) - depth(b))
      .slice(0, MOST.folders)
      .map(([folder, names]) => {
        const most = folder === "." ? MOST.topNames : MOST.names;
        return `${folder}/: ${names.slice(0, most).join(" ")}${names.length > most ? ` and ${names.length - most} more` : ""}`;
      });
  }

  /** The start of a file, or the files in a folder. */
  async read(typed: string): Promise<string> {
    const path = posix.normalize(typed).replace(/\/$/, "");
    if (this.files.has(path)) {
      const text = await this.git("cat-file", "blob", `:./${path}`);
      return text.includes("\0") ? "(not a text file)" : shortened(redact(text.slice(0, MOST.fileLength * 2)));
    }
    const inside = [...this.files].filter((file) => file.startsWith(`${path}/`));
    return inside.length > 0 ? shortened(inside.join("\n")) : "(not available: only tracked files without secrets are)";
  }

  /** The first line of each file that matches an extended regex. */
  async search(regex: string): Promise<string> {
    const output = await this.git("grep", "--cached", "--no-color", "--no-column", "-InzE", "-e", regex);
    const first = new Map<string, string>();
    for (const [file = "", line, text = ""] of output.split("\n").map((each) => each.split("\0")))
      if (this.files.has(file) && !first.has(file) && first.size < MOST.matches)
        first.set(file, `${file}:${line}: ${redact(text.slice(0, MOST.fileLength)).trim().slice(0, MOST.lineLength)}`);
    return [...first.values()].join("\n") || "(no match)";
  }

  /** `git grep` fails when nothing matches. */
  private git(...args: string[]): Promise<string> {
    return runGit(this.project.root, args, this.project.environment.home).catch(() => "");
  }
}

function shortened(text: string): string {
  return text.length > MOST.fileLength ? `${text.slice(0, MOST.fileLength).toWellFormed()}\n(cut short)` : text;
}
