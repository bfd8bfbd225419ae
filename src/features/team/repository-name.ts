import { basename } from "../../core/paths.ts";
import { runGit } from "../../facts/git/git.ts";
import { digestOf } from "../../project/history.ts";
import type { Project } from "../../project/project.ts";

export interface RepositoryName {
  name: string;
  /** The same for forks, mirrors and SSH aliases: a digest of the first commit and the name's last part. */
  fingerprint?: string;
}

/** `github.com/acme/shop`, whatever the protocol, user, port or letter case. A path on disk gives no name. */
export function nameOfRemote(remote: string): string | undefined {
  const [, host, path] =
    /^(?!file:)[a-z+]+:\/\/(?:.*@)?([^/:]+)(?::\d*)?\/([^?#]+)/i.exec(remote) ??
    /^(?:[^/]*@)?([^/:\\]{2,}):(?!\/\/)(.+)/.exec(remote) ??
    [];
  const rest = path?.replace(/^\/+|(\.git)?\/*$/gi, "");
  return rest ? `${host}/${rest}`.toLowerCase() : undefined;
}

export async function repositoryName(project: Project): Promise<RepositoryName> {
  const git = (...args: string[]) =>
    runGit(project.root, args, project.environment.home).then(
      (output) => output.split("\n").filter(Boolean),
      (): string[] => [],
    );
  const [remotes, roots, [shallow]] = await Promise.all([
    git("remote"),
    git("rev-list", "--first-parent", "--max-parents=0", "HEAD"),
    git("rev-parse", "--is-shallow-repository"),
  ]);
  const chosen = remotes.includes("origin") ? "origin" : remotes[0];
  const [remote] = chosen ? await git("remote", "get-url", "--", chosen) : [];
  const place = remote ?? project.checkout?.main ?? project.checkout?.root ?? project.root;
  const name = (remote && nameOfRemote(remote)) ?? basename(place.replace(/\/?(\.git)?\/*$/, "")).toLowerCase();
  const first = shallow === "true" ? undefined : roots[0];
  return { name, fingerprint: first && (await digestOf(`${first} ${basename(name)}`)) };
}
