import type { Stored } from "../repository.ts";

/** Which lines a search picks. */
export interface LineTest {
  /** The sources of JavaScript regexes. Absent when they aren't known, so that any line may be picked. */
  patterns?: string[];
  ignoreCase?: boolean;
  /** It picks the lines that don't match. */
  invert?: boolean;
  /** A match may span lines. */
  multiline?: boolean;
}

/** A search for text in files, as by `grep`, `rg` or a host's search tool. It shows only the lines that it picks. */
export interface TextSearch extends LineTest {
  /** It prints names or counts, and no content. */
  namesOnly?: boolean;
  /** Gitignore-style globs of the files to search. One that starts with `!` leaves files out, and the last match wins. */
  globs?: string[];
  /** Globs of the names of files, but not of folders, that it leaves out. */
  exceptNames?: string[];
  /** The names of the files, such as `.rgignore`, from which it reads more patterns to ignore. */
  ignoreFiles?: string[];
  /** The kinds of file that it leaves out of a folder. */
  skips?: ("hidden" | "ignored" | "untracked" | "binary")[];
  /** It searches what git holds there, and not the working files. */
  stored?: Stored[];
  /** Each line is printed whole, after its file's path, which starts with this text. */
  prefix?: string;
}

export const RIPGREP_IGNORE_FILES = [".ignore", ".rgignore"];

const EXTENSIONS: Record<string, string> = {
  c: "c,h",
  cpp: "cpp,cc,cxx,hpp,hh,h",
  csharp: "cs",
  elixir: "ex,exs",
  js: "js,jsx,mjs,cjs,vue",
  kotlin: "kt,kts",
  markdown: "md,mdx,markdown",
  md: "md,mdx,markdown",
  python: "py,pyi",
  ruby: "rb",
  rust: "rs",
  sh: "sh,bash,zsh,env",
  ts: "ts,tsx,mts,cts",
  typescript: "ts,tsx,mts,cts",
  yaml: "yaml,yml",
};

/** The globs for one of ripgrep's file types. Most types are named after their extension. */
export function globsOfType(type: string): string[] {
  if (type === "all") return ["*"];
  const extensions = Object.hasOwn(EXTENSIONS, type) ? EXTENSIONS[type] : undefined;
  return (extensions ?? type).split(",").map((extension) => `*.${extension}`);
}

/** A pattern of ripgrep or Perl as the source of a regex, or undefined if JavaScript would read it differently. */
export function portablePattern(pattern: string): string | undefined {
  return /\[:\w+:\]|\\[AzZhHKQERX<>]|\\[xb]\{|\\[pP]\w/.test(pattern.replaceAll("\\\\", "")) ? undefined : pattern;
}
