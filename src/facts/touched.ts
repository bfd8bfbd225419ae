import { lstat, readdir } from "node:fs/promises";
import { posix } from "node:path";

const AT_ONCE = 256;
/** A new entry and its folder get their times a moment apart. */
const SAME_MOMENT_MS = 1;

const statsOf = (path: string) => lstat(path).catch(() => undefined);

/** Whether a folder's last change was to gain an entry that it still has, such as a build's output. */
async function lastGainedEntry(folder: string, changed: number): Promise<boolean> {
  const entries = await Promise.all((await readdir(folder)).map((name) => statsOf(`${folder}/${name}`)));
  return entries.some((stats) => stats && stats.birthtimeMs >= changed - SAME_MOMENT_MS);
}

/**
 * Which of these files, and of the folders above them, were written or moved after a time, even if they were then put
 * back. It reads the time of the last status change, which programs can't set. A folder ends with a slash.
 */
export async function touchedAfter(top: string, files: string[], time: number): Promise<string[]> {
  const paths = new Set(files);
  // A set's loop also visits what is added to it, so this reaches every folder up to the top.
  for (const path of paths) paths.add(`${posix.dirname(path)}/`);
  const ifTouched = async (path: string) => {
    const stats = await statsOf(`${top}/${path}`);
    if (!stats || stats.ctimeMs <= time) return [];
    return stats.isDirectory() && (await lastGainedEntry(`${top}/${path}`, stats.ctimeMs)) ? [] : [path];
  };
  const all = [...paths];
  const touched: string[] = [];
  for (let at = 0; at < all.length; at += AT_ONCE)
    touched.push(...(await Promise.all(all.slice(at, at + AT_ONCE).map(ifTouched))).flat());
  return touched;
}
