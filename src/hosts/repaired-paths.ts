import { existsSync } from "node:fs";
import { join } from "../core/paths.ts";

// Some hosts correct a model's mistakes in a path after the hook has seen it. Rules must see the file that is really
// used.

export function orAsItIs(convert: (path: string) => string, path: string): string {
  try {
    return convert(path);
  } catch {
    return path;
  }
}

/** A path copied from a prompt's `@file`, unless something there really has that name. */
export function unmentioned(path: string, cwd: string, mark: RegExp): string {
  const isLiteral = path[0] !== "@" || (!/^@[\\/]/.test(path) && existsSync(join(cwd, path.replace(/[\\/].*/s, ""))));
  return isLiteral ? path : path.replace(mark, "");
}
