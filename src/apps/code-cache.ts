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

/** The last byte of the file counts the runs that have added to it. */
function write(file: string, script: Script, runs: number): void {
  const [temporary, builds] = [`${file}.${process.pid}`, dirname(dirname(file))];
  try {
    if (mkdirSync(dirname(file), { recursive: true, mode: 0o700 }))
      for (const build of readdirSync(builds).map((name) => join(builds, name)))
        if (Date.now() - statSync(build).mtimeMs > KEPT_MS) rmSync(build, { recursive: true });
    writeFileSync(temporary, Buffer.concat([script.createCachedData(), Buffer.of(runs)]), { mode: 0o600 });
    renameSync(temporary, file);
  } catch {
    // A cache that can't be written costs only time.
    if (existsSync(temporary)) rmSync(temporary);
  }
}

/** Evaluates a script with the code that V8 compiled for it before. `cacheFile` gets the functions that its first `runs` use. */
export function evaluate<Result>(source: string, filename: string, cacheFile?: string, runs = 1): Result {
  const stored = cacheFile === undefined ? undefined : read(cacheFile);
  const script = new Script(source, { filename, cachedData: stored?.subarray(0, -1) });
  const earlierRuns = script.cachedDataRejected ? 0 : (stored?.at(-1) ?? 0);
  if (cacheFile !== undefined && earlierRuns < runs)
    process.once("exit", () => write(cacheFile, script, earlierRuns + 1));
  return script.runInThisContext();
}
