import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { attempt } from "../../../facts/disk.ts";
import { runGit } from "../../../facts/git/git.ts";
import type { Project } from "../../../project/project.ts";

export const HOOKIFY = /(^|\/)hookify\.[^/]*\.md$/i;
const INSTRUCTIONS =
  /(^|\/)((claude|agents?|gemini)\.md|\.cursorrules|\.cursor\/rules\/.*\.mdc?|\.claude\/(rules\/.*|hookify\.[^/]*\.local)\.md|\.github\/(copilot-instructions|instructions\/.*\.instructions)\.md)$/i;
/** Other people's code, and samples that tests read. */
const NOT_OURS = /(^|\/)(node_modules|vendor|third_party|fixtures?|testdata|templates?|worktrees)\//;
const TOOL_FOLDERS = /(^|\/)\.(claude|cursor|github|gemini|codex)\/.*/;

function filesUnder(root: string, folder: string, recursive: boolean): string[] {
  const names = attempt(() => readdirSync(join(root, folder), { recursive, encoding: "utf8" })) ?? [];
  return names.map((name) => join(folder, name).split(sep).join("/"));
}

/** The project's instruction files, from its root. Those at the top count even when git ignores them. */
async function found(project: Project): Promise<string[]> {
  const { root } = project;
  const listed = await runGit(
    root,
    [
      "--no-literal-pathspecs",
      "ls-files",
      "-zco",
      "--exclude-standard",
      "--",
      ":(icase)*.md",
      "*.mdc",
      "*.cursorrules",
    ],
    project.environment.home,
  ).catch(() => "");
  const top = ["", ".claude", ".github"].flatMap((folder) => filesUnder(root, folder, false));
  const rules = [".claude/rules", ".cursor/rules", ".github/instructions"].flatMap((folder) =>
    filesUnder(root, folder, true),
  );
  return [...top, ...rules, ...listed.split("\0")].filter((file) => INSTRUCTIONS.test(file) && !NOT_OURS.test(file));
}

function named(project: Project, typed: string): string[] {
  const { root } = project;
  const path = resolve(project.world.disk.real(project.environment.cwd), typed);
  const stats = attempt(() => statSync(path));
  if (!stats) throw new InputError(`${typed} doesn't exist. Name an instruction file, such as CLAUDE.md.`);
  const file = relative(root, path).split(sep).join("/");
  if (!stats.isDirectory()) return [file];
  return filesUnder(root, file, true).filter(
    (each) => INSTRUCTIONS.test(each) && !NOT_OURS.test(each.slice(file.length)),
  );
}

/** The files to read, from the project's root. One that is a link to another is read once. */
export async function instructionFiles(project: Project, typed: string[]): Promise<string[]> {
  const files = typed.length > 0 ? typed.flatMap((each) => named(project, each)) : await found(project);
  const real = new Map<string, string>();
  for (const file of files) {
    const path = attempt(() => realpathSync(join(project.root, file)));
    if (path && statSync(path).isFile() && (!real.has(path) || path === join(project.root, file))) real.set(path, file);
  }
  return [...real.values()];
}

/** The folder that a file's instructions apply to. Only files that agents read per folder are limited to one. */
export function folderOf(file: string): string {
  if (file.startsWith("../") || !INSTRUCTIONS.test(file)) return "";
  return TOOL_FOLDERS.test(file) ? file.replace(TOOL_FOLDERS, "") : file.replace(/\/?[^/]*$/, "");
}
