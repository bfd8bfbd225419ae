import { fileURLToPath } from "node:url";
import { orAsItIs, unmentioned } from "../repaired-paths.ts";

export function asOpenClawReads(typed: string, cwd: string): string {
  const path = unmentioned(typed.replace(/<\/arg_value>>+$/, ""), cwd, /^@/);
  return path.startsWith("file://") ? orAsItIs(fileURLToPath, path) : path;
}
