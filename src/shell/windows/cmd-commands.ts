import { basename, dirname, join } from "../../core/paths.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import { matchingPaths, programArgument, slashed } from "./paths.ts";

const SWITCHES = /^(\/-?[a-z](:\S*)?)+$/i;

/** A word that stands for the files of this name at any depth below its folder, as with `del /s`. */
export function foundBelow(path: string, { cwd }: Scope, line: Line): string {
  const isFolder = line.disk.kind(line.path(path, cwd) ?? "") === "folder";
  const top = line.path(isFolder ? path : dirname(path), cwd);
  const only = isFolder || /^\*(\.\*)?$/.test(basename(path)) ? undefined : [basename(path)];
  return line.holes.make(path, top === undefined ? undefined : [{ path: top, found: true, only }]);
}

/** One of cmd's own commands as the Unix command that does the same. Any other is a program, and stays. */
export function asProgram([typed = "", ...args]: string[], scope: Scope, line: Line): string[] {
  const has = (letter: string) => args.some((arg) => SWITCHES.test(arg) && arg.toLowerCase().includes(`/${letter}`));
  const words = args.filter((arg) => !SWITCHES.test(arg)).map((word) => slashed(word, scope, line));
  const matching = (word: string) => matchingPaths(word.replace(/\*\.\*$/, "*"), scope, line);
  const [sources, destination] = words.length > 1 ? [words.slice(0, -1), words.at(-1) as string] : [words, "."];
  const kindOf = (word: string) => line.disk.kind(line.path(word, scope.cwd) ?? "");
  const name = typed.toLowerCase();
  switch (name) {
    case "del":
    case "erase": {
      // Given a folder, it deletes the files in it.
      const files = (word: string) =>
        matching(kindOf(word) === "folder" ? `${word}/*` : word).filter((path) => kindOf(path) !== "folder");
      return ["rm", "--", ...words.flatMap((word) => (has("s") ? foundBelow(word, scope, line) : files(word)))];
    }
    case "rd":
    case "rmdir":
      return [...(has("s") ? ["rm", "-r"] : ["rmdir"]), "--", ...words];
    case "md":
    case "mkdir":
      return ["mkdir", "-p", "--", ...words];
    case "copy":
    case "xcopy":
    case "move":
      return [name === "move" ? "mv" : "cp", "--", ...sources.flatMap(matching).map(orNull), destination];
    case "ren":
    case "rename":
      return ["mv", "-n", "--", words[0] ?? "", join(dirname(words[0] ?? ""), destination)];
    case "type":
    case "more":
      return ["cat", "--", ...words.flatMap(matching).map(orNull)];
    case "cd":
    case "chdir":
      return words.length > 0 ? ["cd", words.join(" ")] : ["pwd"];
    case "pushd":
      return ["pushd", words.join(" ")];
    case "dir":
      return ["ls", "-l", "--", ...words];
    case "set":
      return ["printenv", ...args];
    case "echo":
    case "echo.":
      return ["printf", "%s\\n", args.join(" ")];
    default:
      return [slashed(typed, scope, line), ...args.map((word) => programArgument(word, scope, line))];
  }
}

export function orNull(path: string): string {
  return /^nul:?$/i.test(path) ? "/dev/null" : path;
}
