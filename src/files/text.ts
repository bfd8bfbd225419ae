import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import MurmurHash3 from "imurmurhash";
import { InputError } from "../core/errors.ts";

/** An agent's sandbox mounts /dev/null over the files that it hides. */
const isNull = (stats: Stats) => stats.isCharacterDevice() && stats.rdev === statSync("/dev/null").rdev;

/** Such a file may never end. */
export function refuseDevice(file: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isCharacterDevice() && !isNull(stats)) throw new Error("it is a device, not a file");
}

/** A file's text without its byte-order mark. Throws if it isn't UTF-8. */
export function readText(file: string): string {
  refuseDevice(file);
  return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
}

/** The text of a file that a project or another program may have, as it is; "" if there is none. */
export function readIfThere(file: string, megabytes = 5): string {
  if (!existsSync(file)) return "";
  const stats = statSync(file);
  if (!(stats.isFile() || isNull(stats)) || stats.size > megabytes * 1_000_000)
    throw new InputError(`${file} must be a plain file of at most ${megabytes} MB.`);
  return readFileSync(file, "utf8");
}

/** Readers see the old content or the new, never a part. A link stays a link, and the file keeps its mode. */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  const old = statSync(file, { throwIfNoEntry: false });
  const target = old ? realpathSync(file) : file;
  const temporary = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true, mode: mode === undefined ? undefined : 0o700 });
  try {
    writeFileSync(temporary, content, { mode: mode ?? old?.mode });
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Makes a file that isn't there yet. A full disk leaves no part of it. */
export function writeNew(file: string, text: string): void {
  const descriptor = openSync(file, "wx");
  try {
    writeFileSync(descriptor, text);
  } catch (error) {
    rmSync(file);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** Adds all of the text or, on a full disk, none. A link is refused: a cloned repository could aim it at any file. */
export function appendWhole(file: string, text: string, mode?: number): void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  // Without O_NONBLOCK, opening a named pipe waits for a reader.
  const descriptor = openSync(file, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, mode);
  const { size } = fstatSync(descriptor);
  try {
    writeFileSync(descriptor, text);
  } catch (error) {
    if (size === 0) rmSync(file);
    else ftruncateSync(descriptor, size);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** A short file name for what is kept about a path. Node's own hashes take milliseconds to load. */
export function nameFor(key: string): string {
  return `${new MurmurHash3(key).result().toString(16)}-${key.length}.json`;
}
