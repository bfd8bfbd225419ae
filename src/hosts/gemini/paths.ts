import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join, resolvePath } from "../../core/paths.ts";
import { orAsItIs, unmentioned } from "../repaired-paths.ts";

export function asGeminiReads(typed: string, cwd: string): string {
  return orAsItIs(decodeURIComponent, unmentioned(typed.replaceAll("\0", ""), cwd, /^@[\\/]*/));
}

/** Gemini CLI looks through 50 folders, but doesn't count those that git ignores. */
const MOST_FOLDERS = 1_000;

/** The files that an edit may mean. Where a relative path leads nowhere, Gemini CLI takes a file whose path ends so. */
export function filesMeantBy(path: string, cwd: string): string[] {
  if (isAbsolute(path) || existsSync(resolvePath(cwd, path))) return [path];
  const [folders, found, name] = [[cwd], [] as string[], path.slice(path.lastIndexOf("/") + 1)];
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const isSearched = entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name);
        if (isSearched && folders.length < MOST_FOLDERS) folders.push(join(folder, entry.name));
        if (entry.name === name && entry.isFile() && join(folder, name).endsWith(path)) found.push(join(folder, name));
      }
    } catch {
      // The host can't search it either.
    }
  }
  return found.length > 0 ? found : [path];
}
