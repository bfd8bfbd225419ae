import { readFileSync, statSync } from "node:fs";
import { expandHome, resolvePath } from "../../core/paths.ts";
import { attempt } from "../disk.ts";
import type { Checkout } from "../git/checkouts.ts";
import { gitEnvironment } from "../git/environment.ts";
import { runGit } from "../git/git.ts";

/** The state of what `git status` reads besides the working files. It is looked at for each call, not watched. */
export interface GitFiles {
  /** Changes with the config, with the ignore and attribute files outside the tree, and when the root is replaced. */
  settings: string;
  index: string;
  /** Changes whenever the current commit does. */
  refs: string;
  /** The current commit, where a plain file names it. */
  head?: string;
}

const STATUS_SETTINGS = /^(core\.(?!sshcommand|editor|hookspath)|filter\.|submodule\.|status\.|attr\.)/;

const statsOf = (file: string) => attempt(() => statSync(file, { bigint: true, throwIfNoEntry: false }));
const textOf = (file: string) => (statsOf(file)?.isFile() && attempt(() => readFileSync(file, "utf8").trim())) || "";

function stampOf(file: string): string {
  const stats = statsOf(file);
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : "";
}

export interface GitSettings {
  /** The files that hold them, or would if they existed. */
  files: string[];
  /** Some that bear on the status hold only for this git folder or branch. */
  areConditional: boolean;
}

/** Throws if the settings rule out a watch. */
export async function readSettings({ root, gitDir, repository }: Checkout, home: string): Promise<GitSettings> {
  const { XDG_CONFIG_HOME = `${home}/.config`, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = gitEnvironment(home);
  const files = new Set([
    ...["config", "info/exclude", "info/attributes"].map((name) => `${repository}/${name}`),
    ...["config.worktree", "info/sparse-checkout"].map((name) => `${gitDir}/${name}`),
    ...["config", "ignore", "attributes"].map((name) => `${XDG_CONFIG_HOME}/git/${name}`),
    GIT_CONFIG_GLOBAL ?? `${home}/.gitconfig`,
    GIT_CONFIG_SYSTEM ?? "/etc/gitconfig",
  ]);
  const conditional = new Set([`${gitDir}/config.worktree`]);
  let areConditional = false;
  const config = await runGit(root, ["config", "--list", "--show-origin", "-z"], home);
  for (const [, origin = "", key = "", value = "true"] of config.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)) {
    const file = origin.startsWith("file:") ? resolvePath(root, origin.slice("file:".length)) : undefined;
    if (file) files.add(file);
    if (/^core\.(excludes|attributes)file$/.test(key)) files.add(resolvePath(root, expandHome(value, home)));
    if (/^include(if\..*)?\.path$/.test(key)) {
      const included = resolvePath(`${file ?? gitDir}/..`, expandHome(value, home));
      files.add(included);
      if (key.startsWith("includeif.") || conditional.has(file ?? "")) conditional.add(included);
    }
    if (conditional.has(file ?? "") && STATUS_SETTINGS.test(key)) areConditional = true;
    if (key.startsWith("includeif.onbranch:")) files.add(`${gitDir}/HEAD`);
    if (key === "core.ignorecase" && !/^(false|no|off|0|)$/i.test(value))
      throw new Error("git ignores the case of its names");
    if (key === "core.worktree" && resolvePath(gitDir, value) !== root) throw new Error("its files lie elsewhere");
  }
  return { files: [...files], areConditional };
}

export function readGitFiles({ root, gitDir, repository }: Checkout, home: string, settings: string[]): GitFiles {
  const folder = statsOf(root);
  const pointer = textOf(`${gitDir}/HEAD`);
  const target = pointer.startsWith("ref: ") ? textOf(`${repository}/${pointer.slice("ref: ".length)}`) : pointer;
  const tables = [`${repository}/packed-refs`, `${repository}/reftable/tables.list`, `${gitDir}/reftable/tables.list`];
  const head = /^[0-9a-f]{40,64}$/.test(target) ? target : undefined;
  // A branch that points to another branch can move with no change here.
  const unknown = target.startsWith("ref: ") ? performance.now() : "";
  return {
    settings: [
      gitDir,
      folder?.ino,
      folder?.birthtimeNs,
      JSON.stringify(gitEnvironment(home)),
      settings.map(stampOf),
    ].join(),
    index: stampOf(`${gitDir}/index`),
    refs: head ?? [pointer, unknown, tables.map(stampOf)].join(),
    head,
  };
}
