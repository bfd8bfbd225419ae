import type { Action } from "../../core/action.ts";
import { type Analysis, type FileEffect, hasOption, isFileEffect, type RunEffect } from "../../core/effect.ts";
import { isWithin, within } from "../../core/paths.ts";
import { isRegenerable } from "../../core/regenerable.ts";
import type { Project } from "../../project/project.ts";

/** Where a call may write. */
export interface WriteScope {
  /** Checkouts and project folders in which anything may change. */
  roots: string[];
  /** The files and folders that the call is known to write, wherever they lie. */
  named: string[];
}

const MOST_ROOTS = 3;
const MOST_NAMED = 2_000;

const words = (text: string) => new Set(text.split(/\s+/));

/** These write no file, unless the command's analysis says so, as it does for `sort -o` and `find -delete`. */
const READERS = words(
  `: [ [[ true false test echo printf pwd cd pushd popd export unset set read exit return sleep wait date which type
  command whoami id uname hostname printenv ls cat head tail tac nl wc grep egrep fgrep rg ag cut tr sort uniq paste
  column comm cmp diff jq stat file du df basename dirname realpath readlink seq ps od hexdump strings md5sum sha1sum
  sha256sum shasum cksum find`,
);
/** These do only what the commands that they wrap do. */
const WRAPPERS = words("env time timeout nice xargs bash sh zsh");
const GIT_READERS = words(
  "status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog merge-base branch remote fetch",
);
const GH_READERS = words("view list diff checks status");
/** A `sed` script that prints ranges of lines, given by numbers or regexes. */
const SED_PRINTS = /^(([\d$+~]+|\/([^/\\[]|\\.)*\/)?[,p;])+$/;
/** An MCP tool's name is all that is known of it. */
const READING_TOOL = /__(get|list|read|search|find|fetch|query|describe|view|show)[^a-z][\w-]*$/;

export function onlyReads(run: RunEffect): boolean {
  const [name = ""] = run.names;
  if (run.path !== undefined && !/^(\/usr)?\/bin\//.test(run.path)) return false;
  const [command = "", second = ""] = run.forms[0]?.commands.map(([word]) => word) ?? [];
  if (name === "git") return GIT_READERS.has(command) && !hasOption(run, "--output");
  if (name === "gh") return command === "api" || GH_READERS.has(second);
  if (name === "sed") return run.args[0] === "-n" && SED_PRINTS.test(run.args[1] ?? "") && !hasOption(run, "-i", "-e");
  if (run.args.some((arg) => /^(-f(print|ls)|--pre\b)/.test(arg))) return false;
  return READERS.has(name) || (WRAPPERS.has(name) && run.inner.length > 0);
}

/** Our own state, git's own files and the machine's scratch files are nobody's unsaved work. */
function isWorthRecording({ root, world, runtime }: Project, path: string): boolean {
  if (/\/\.git(\/|$)|^\/(dev|proc|sys)\//.test(path) || isWithin(world.disk.real(runtime.stateFolder), path))
    return false;
  if (isWithin(root, path) || isWithin(world.home, path) || world.checkouts.of(path)) return true;
  return ![world.disk.real(world.temp), "/tmp", "/private/tmp"].some((temp) => isWithin(temp, path));
}

/** Undefined for a call that only reads. */
export function writeScopeOf(project: Project, action: Action, analysis: Analysis | undefined): WriteScope | undefined {
  const { effects = [], unresolved = [] } = analysis ?? {};
  const writes = effects.filter((effect): effect is FileEffect => isFileEffect(effect) && effect.kind !== "read");
  const runs = effects.filter((effect): effect is RunEffect => effect.kind === "run" && !onlyReads(effect));
  const { world } = project;
  const isOutput = (path: string) => (within(project.root, path) ?? "").split("/").some(isRegenerable);
  const paths = writes.filter((each) => !each.incidental || !each.tree).map(({ path }) => world.disk.realParent(path));
  const named = [...new Set(paths)]
    .filter((path) => isWorthRecording(project, path) && !(action.kind === "shell" && isOutput(path)))
    .slice(0, MOST_NAMED);
  const trees = named.filter((path) => world.disk.stat(path)?.isDirectory());
  const mayWriteAnywhere =
    action.kind === "shell"
      ? !analysis || runs.length > 0 || trees.length > 0 || unresolved.length > 0
      : action.kind === "call" && action.tool.startsWith("mcp__") && !READING_TOOL.test(action.tool);
  if (!mayWriteAnywhere) return named.length > 0 ? { roots: [], named } : undefined;
  const own = project.checkout?.root ?? project.root;
  const folders = runs.length > 0 ? runs.map(({ cwd }) => cwd) : [effects.find((each) => each.kind === "line")?.cwd];
  const checkoutOf = (folder: string | undefined) => (folder ? world.checkouts.of(folder)?.root : undefined);
  const roots = [
    ...folders.map((folder) => checkoutOf(folder) ?? own),
    ...trees.flatMap((tree) => checkoutOf(tree) ?? []),
  ];
  return { roots: [...new Set(roots)].filter((root) => !isTooWide(project, root)).slice(0, MOST_ROOTS), named };
}

/** The home folder, or one above it, holds far more than a project. */
export function isTooWide({ world }: Project, root: string): boolean {
  return isWithin(root, world.home) || root === world.disk.real(world.temp);
}
