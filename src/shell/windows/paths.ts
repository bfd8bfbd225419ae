import { basename, expandHome, hasDrive } from "../../core/paths.ts";
import { isKnown } from "../expansion/holes.ts";
import { expandPathnames } from "../expansion/pathnames.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";

const WINDOWS_GLOBS: ReadonlySet<string> = new Set(["dotglob", "nocaseglob"]);

/** The path with forward slashes. One that starts with a backslash is on the current drive. */
export function slashed(word: string, { cwd }: Scope, { facts }: Line): string {
  const drive = /^\\(?!\\)/.test(word) && cwd && hasDrive(cwd) ? cwd.slice(0, 2) : "";
  return expandHome(drive + word.replace(/^\\\\\?\\/, "").replaceAll("\\", "/"), facts.home);
}

/** Wildcards ignore case and match a leading dot. Git marks its own folder as hidden, so they leave that out. */
export function matchingPaths(word: string, scope: Scope, line: Line, withHidden = false): string[] {
  const glob = slashed(word, scope, line);
  if (!isKnown(glob) || !/[*?[]/.test(glob)) return [glob];
  const paths = expandPathnames(glob, scope.fork({ settings: WINDOWS_GLOBS }), line);
  return withHidden ? paths : paths.filter((path) => basename(path) !== ".git");
}

/** A program's argument. Backslashes are turned only in what is plainly a path, as a regex has them too. */
export function programArgument(word: string, scope: Scope, line: Line): string {
  if (!word.includes("\\") || word.includes("\n")) return word;
  const [, option = "", value = ""] = /^(-[\w-]+=)?(.*)$/s.exec(word) ?? [];
  const folder = line.path(value.slice(0, Math.max(value.indexOf("\\"), 0)), scope.cwd);
  const isPath = /^(~|[a-z]:)\\/i.test(value) || (folder !== undefined && line.disk.kind(folder) === "folder");
  return isPath ? option + slashed(value, scope, line) : word;
}
