import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { DAY } from "../core/time.ts";

/** Another build's code is left this long, as two may be installed. */
const KEPT_MS = 7 * DAY;

function read(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function write(file: string, script: Script): void {
  const [temporary, builds] = [`${file}.${process.pid}`, dirname(dirname(file))];
  try {
    if (mkdirSync(dirname(file), { recursive: true, mode: 0o700 }))
      for (const build of readdirSync(builds).map((name) => join(builds, name)))
        if (Date.now() - statSync(build).mtimeMs > KEPT_MS) rmSync(build, { recursive: true });
    writeFileSync(temporary, script.createCachedData(), { mode: 0o600 });
    renameSync(temporary, file);
  } catch {
    // A cache that can't be written costs only time.
    if (existsSync(temporary)) rmSync(temporary);
  }
}

/** Evaluates a script with the code that V8 compiled for it before. `cacheFile` gets the functions that this process uses. */
export function evaluate<Result>(source: string, filename: string, cacheFile?: string): Result {
  const cachedData = cacheFile === undefined ? undefined : read(cacheFile);
  const script = new Script(source, { filename, cachedData });
  if (cacheFile !== undefined && (!cachedData || script.cachedDataRejected))
    process.once("exit", () => write(cacheFile, script));
  return script.runInThisContext();
}
