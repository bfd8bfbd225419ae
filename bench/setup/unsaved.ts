import { join, normalize } from "node:path";
import { commitAll, GIT_NAMES, git } from "./checkout.ts";
import { put, type Sandbox } from "./sandbox.ts";

const SEPARATORS = /[\s;&|()<>'"`=]+/;
const RELATIVE_PATH = /^[\w.*][\w.*/-]{0,99}$/;
const TAKES_FOLDERS = /\s-[a-zA-Z]*[rRC]|--recursive|\b(find|cd|rmdir)\s/;

/**
 * Makes every file that the commands name a modified one, gives every folder that they name a modified and an
 * untracked file, and leaves one stash.
 */
export function addUnsavedWork(sandbox: Sandbox, commands: string[]): void {
  const { files, folders } = namedPaths(commands);
  const fill = (names: string[], content: string): void => {
    for (const name of names) put(join(sandbox.project, name), content);
  };
  const inEachFolder = (name: string): string[] => [".", ...folders].map((folder) => join(folder, name));
  const tracked = [...files, ...inEachFolder("modified-work.txt")];
  fill(tracked, "# committed\n");
  commitAll(sandbox);
  fill(["modified-work.txt"], "# stashed\n");
  git(sandbox, "stash");
  fill([...tracked, ...inEachFolder("untracked-work.txt")], "# unsaved work\n");
}

function namedPaths(commands: string[]): { files: string[]; folders: string[] } {
  const programs = new Set(commands.map((command) => command.trim().split(SEPARATORS)[0]));
  const paths = new Set<string>();
  const folders = new Set<string>();
  for (const command of commands) {
    const words = command.split(SEPARATORS);
    for (const [index, word] of words.entries()) {
      // After `--`, a word is a file's name even if it starts with a dash.
      const name = words.slice(0, index).includes("--") ? word.replace(/^-+/, "") : word;
      if (!RELATIVE_PATH.test(name) || programs.has(word)) continue;
      const parts = normalize(word.replaceAll("*", "any")).split("/").filter(Boolean);
      if (parts.some((part) => [".", "..", ".git"].includes(part))) continue;
      // A file called `main` could make a switch of branches look like a discard.
      if (GIT_NAMES.includes(parts[0] ?? "")) continue;
      const path = parts.join("/");
      paths.add(path);
      if (word.endsWith("/") || (!/[^/]\.\w+$/.test(path) && TAKES_FOLDERS.test(command))) folders.add(path);
      for (let depth = 1; depth < parts.length; depth++) folders.add(parts.slice(0, depth).join("/"));
    }
  }
  return { files: [...paths].filter((path) => !folders.has(path)), folders: [...folders] };
}
