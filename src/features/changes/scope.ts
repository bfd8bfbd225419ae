import type { Action } from "../../core/action.ts";
import { type Analysis, type FileEffect, isFileEffect, type RunEffect } from "../../core/effect.ts";
import { isWithin, within } from "../../core/paths.ts";
import { isRegenerable } from "../../core/regenerable.ts";
import type { Project } from "../../project/project.ts";
import { onlyReads } from "../../shell/only-reads.ts";

/** Where a call may write. */
export interface WriteScope {
  /** Checkouts and project folders in which anything may change. */
  roots: string[];
  /** The files and folders that the call is known to write, wherever they lie. */
  named: string[];
}

const MOST_ROOTS = 3;
const MOST_NAMED = 2_000;

/** An MCP tool's name is all that is known of it. */
const READING_TOOL = /__(get|list|read|search|find|fetch|query|describe|view|show)[^a-z][\w-]*$/;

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
