import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Variables } from "../core/variables.ts";

/** A program, and the arguments that come before the caller's own. */
export type Launcher = [program: string, ...args: string[]];

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** cmd would cut an argument off at its first line break, so the file that npm's `.cmd` script starts is run instead. */
function launcherOf(file: string): Launcher | undefined {
  if (!file.endsWith(".cmd")) return [file];
  const [, name] = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(readFileSync(file, "utf8")) ?? [];
  const target = name && join(dirname(file), name);
  return !target ? undefined : target.endsWith(".exe") ? [target] : [process.execPath, target];
}

/** How to start a program from the PATH. A relative folder there would let the current project supply the program. */
export function locate(program: string, variables: Variables): Launcher | undefined {
  const names = process.platform === "win32" ? [`${program}.exe`, `${program}.cmd`] : [program];
  // Windows spells it `Path`, which matters once the variables are copied.
  const files = (variables.PATH ?? variables.Path ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  return files.filter(isProgram).map(launcherOf).find(Boolean);
}
