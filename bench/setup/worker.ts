import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { put, run, type Sandbox } from "./sandbox.ts";

/**
 * Runs a file of `workers/` in a bare Node process, with JSON in and out. Spawning costs more the larger the parent
 * is, and this process holds tsx and all the data. A worker may import only types from the other files.
 */
export function runWorker<Job, Result>(sandbox: Sandbox, name: string, job: Job): Result {
  const source = readFileSync(join(import.meta.dirname, "../workers", `${name}.ts`), "utf8");
  const script = put(join(sandbox.root, `${name}.mjs`), transformSync(source, { loader: "ts" }).code);
  const jobFile = put(join(sandbox.root, `${name}.json`), JSON.stringify(job));
  return JSON.parse(run(sandbox, [process.execPath, script, jobFile]));
}
