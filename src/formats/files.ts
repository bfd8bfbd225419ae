import { mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import MurmurHash3 from "imurmurhash";

/** A file's text without its byte-order mark. Throws if it isn't UTF-8. */
export function readText(file: string): string {
  return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
}

/** Readers see the old content or the new, never a part. A link stays a link, and the file keeps its mode. */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  const old = statSync(file, { throwIfNoEntry: false });
  const target = old ? realpathSync(file) : file;
  const temporary = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true, mode: mode === undefined ? undefined : 0o700 });
  writeFileSync(temporary, content, { mode: mode ?? old?.mode });
  renameSync(temporary, target);
}

/** A short file name for what is kept about a path. Node's own hashes take milliseconds to load. */
export function nameFor(key: string): string {
  return `${new MurmurHash3(key).result().toString(16)}-${key.length}.json`;
}
