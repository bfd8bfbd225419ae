import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { relay } from "./cli/relay.ts";
import { BUILD } from "./core/build.ts";
import { stateFolderOf } from "./engine/environment.ts";

// Compiling the bundle takes longer than a decision does, so V8's compiled code is kept between runs:
// one file for each command, with the functions that this command used.
const bundle = join(__dirname, "main.cjs");
const command = /^[a-z]+$/.exec(process.argv[2] ?? "")?.[0] ?? "help";
const cacheFile = join(stateFolderOf(process.env), "code", `${BUILD.id}-${process.version}-${process.arch}-${command}`);

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cacheFile);
  } catch {
    return undefined;
  }
}

function writeCache(script: Script): void {
  const temporary = `${cacheFile}.${process.pid}`;
  try {
    mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, script.createCachedData(), { mode: 0o600 });
    renameSync(temporary, cacheFile);
  } catch {
    // A cache that can't be written costs only time.
    if (existsSync(temporary)) rmSync(temporary);
  }
}

relay({ argv: process.argv, variables: process.env }, () => {
  const cachedData = command === "serve" ? undefined : readCache();
  const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
  if (command !== "serve" && (!cachedData || script.cachedDataRejected)) process.once("exit", () => writeCache(script));
  script.runInThisContext()(require, __filename, __dirname);
});
