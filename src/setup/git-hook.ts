import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { isWithin, relativePath } from "../core/paths.ts";
import { nameFor, writeAtomically } from "../files/text.ts";
import { INSTALL } from "../hosts/hook-command.ts";
import { git } from "../project/caller-git.ts";
import { shortPath } from "../project/problems.ts";
import type { Project } from "../project/project.ts";
import { quoted } from "../shell/quote.ts";

export interface GitHookChange {
  file: string;
  changed: boolean;
}

const SHEBANG = "#!/bin/sh\n";
/** The suffix of an existing hook that was renamed because our lines can't be added to it. */
const ASIDE = ".before-constraints";
const CHAIN = `[ ! -x "$0${ASIDE}" ] || exec "$0${ASIDE}" "$@"\n`;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z|k)?sh\b.*\n/;

/** Each project of a repository has its own lines. */
function marksOf(project: Project): { folder: string; start: string; end: string } {
  const folder = `./${relativePath(project.checkout?.root ?? "", project.root)}`;
  const name = `constraint-engine ${JSON.stringify(folder)}`;
  return { folder, start: `# >>> ${name}\n`, end: `# <<< ${name}\n` };
}

const HOOKS = ["pre-commit", "commit-msg"] as const;
type HookName = (typeof HOOKS)[number];

/**
 * Git runs `pre-commit` before there is a message, and a trailer in the message may waive a rule. So a failure is kept
 * for `commit-msg` to decide on, but only if git is sure to run our lines there.
 */
function scriptsOf(start: string): Record<HookName, { first: string; last: string }> {
  return {
    "pre-commit": {
      first: '[ ! -s "$failure" ] || : >"$failure"',
      last: `if [ -z "\${GIT_INDEX_FILE-}" ] || [ ! -x "$(git rev-parse --git-path hooks)/commit-msg" ] ||
    ! grep -qsF ${quoted(start.trim())} "\${0%/*}/commit-msg" 2>/dev/null; then
    cd "$folder" && constraints audit --staged --quiet
  elif report=$(cd "$folder" && constraints audit --staged --quiet 2>&1); then
    [ -z "$report" ] || printf '%s\\n' "$report"
  else
    printf '%s\\n' "$report" >"$failure" || exit 1
    [ "\${GIT_EDITOR-}" = : ] || echo "This commit breaks a rule. It will be refused, unless its message waives the rule." >&2
  fi`,
    },
    "commit-msg": {
      // A merge runs this hook alone, so it could meet the failure of an earlier commit that was given up.
      first: `[ -s "$failure" ] || exit 0
  report=$(cat "$failure")
  : >"$failure"
  if ! grep -qi constraint-allow "$1" && ! git rev-parse --quiet --verify MERGE_HEAD >/dev/null; then
    printf '%s\\n' "$report" "The message is kept in $1." >&2
    exit 1
  fi
  case $1 in /* | ?:*) message=$1 ;; *) message=$PWD/$1 ;; esac`,
      last: 'cd "$folder" && constraints audit --staged --quiet --message-file "$message"',
    },
  };
}

/** A new worktree has no node_modules, so the main checkout's is tried too. */
function blockOf(project: Project, name: HookName): string {
  const { folder, start, end } = marksOf(project);
  const { first, last } = scriptsOf(start)[name];
  return `${start}(
  folder=${quoted(folder)}
  failure=$(git rev-parse --git-path constraints-failure-${basename(nameFor(folder), ".json")})
  ${first}
  main=$(cd "$(git rev-parse --git-common-dir)/.." && pwd)
  PATH="$PWD/$folder/node_modules/.bin:$PWD/node_modules/.bin:$main/$folder/node_modules/.bin:$PATH"
  if ! command -v constraints >/dev/null || ! command -v node >/dev/null; then
    echo "Constraint Engine isn't installed, so this commit wasn't checked. ${INSTALL}, or remove its lines from $0." >&2
    exit 0
  fi
  [ -d "$folder" ] || exit 0
  [ -z "\${GIT_DIR-}" ] || export GIT_WORK_TREE="$PWD"
  ${last}
) || exit 1
${end}`;
}

/** Husky points git at a folder that it generates, whose scripts call the project's own in the folder above. */
async function hookOf(project: Project, name: HookName): Promise<{ path: string; byHusky: boolean }> {
  const top = project.checkout?.root ?? "";
  const folder = resolve(top, (await git(project, "rev-parse", "--git-path", "hooks")).replace(/\n$/, ""));
  const byHusky = basename(folder) === "_" && (basename(dirname(folder)) === ".husky" || existsSync(join(folder, "h")));
  return { path: join(byHusky ? dirname(folder) : folder, name), byHusky };
}

/** Latin-1 keeps every byte of someone else's script. */
const readBytes = (path: string) => (existsSync(path) ? readFileSync(path, "latin1") : "");
const bytesOf = (text: string) => Buffer.from(text).toString("latin1");

function withoutBlock(project: Project, text: string): string {
  const { start, end } = marksOf(project);
  const [from, to] = [text.indexOf(bytesOf(start)), text.indexOf(bytesOf(end))];
  return from < 0 || to < from ? text : text.slice(0, from) + text.slice(to + bytesOf(end).length);
}

export async function installGitHook(project: Project): Promise<GitHookChange> {
  const { file, changed } = await install(project, "pre-commit");
  return { file, changed: (await install(project, "commit-msg")).changed || changed };
}

async function install(project: Project, name: HookName): Promise<GitHookChange> {
  const { checkout, root } = project;
  if (!checkout) throw new InputError(`${root} isn't in a git repository, so it can't have a git hook. Run: git init`);
  const { path, byHusky } = await hookOf(project, name);
  if (![checkout.root, checkout.repository, checkout.main].some((folder) => folder && isWithin(folder, path)))
    throw new InputError(
      `core.hooksPath is ${dirname(path)}, which other repositories may share. Add this to its pre-commit yourself: constraints audit --staged`,
    );
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const old = readBytes(path);
  const takesLines = stats?.isFile() && (byHusky || (SHELL_SCRIPT.test(old) && stats.mode & 0o100));
  if (stats && !takesLines) {
    if (existsSync(path + ASIDE)) throw new InputError(`${path + ASIDE} is in the way. Move it, then run this again.`);
    renameSync(path, path + ASIDE);
  }
  const script = takesLines ? withoutBlock(project, old) : SHEBANG + (stats ? CHAIN : "");
  // Ours go first, since the others' may end with `exit` or `exec`.
  const next = script.replace(/^(#!.*\r?\n)?/, (shebang) => shebang + bytesOf(blockOf(project, name)));
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(path, Buffer.from(next, "latin1"), takesLines ? undefined : 0o755);
  return { file: shortPath(project, path), changed: next !== old };
}

/** Undefined if there was nothing of ours. */
export async function removeGitHook(project: Project): Promise<string | undefined> {
  const files = await Promise.all(HOOKS.map((name) => remove(project, name)));
  return files.find(Boolean);
}

async function remove(project: Project, name: HookName): Promise<string | undefined> {
  const hook = project.checkout && (await hookOf(project, name).catch(() => undefined));
  if (!hook) return undefined;
  const { path } = hook;
  const old = readBytes(path);
  const rest = withoutBlock(project, old);
  if (rest === old) return undefined;
  if (rest === SHEBANG + CHAIN && lstatSync(path + ASIDE, { throwIfNoEntry: false })) renameSync(path + ASIDE, path);
  else if (rest === SHEBANG) rmSync(path);
  else writeAtomically(path, Buffer.from(rest, "latin1"));
  return shortPath(project, path);
}
