import { dirname, isWithin } from "../../core/paths.ts";
import type { FileQuery, FoundFiles } from "../../core/repository.ts";
import { findFiles } from "../find-files.ts";
import type { CheckoutStatus } from "./status-entry.ts";

const SUBMODULE = "160000";

/**
 * Finds files among the names in the index and in the status. Only the folders that git doesn't list are walked:
 * ignored ones, submodules and other checkouts.
 * @param index What `git ls-files -z --stage` prints for the folder.
 */
export async function findListedFiles(
  root: string,
  top: string,
  query: FileQuery,
  index: string,
  status: CheckoutStatus,
): Promise<FoundFiles> {
  const entered = new Map([[top, true]]);
  const isEntered = (folder: string): boolean => {
    if (!entered.has(folder)) entered.set(folder, isEntered(dirname(folder)) && query.enters(folder));
    return entered.get(folder) === true;
  };
  const paths = new Set<string>();
  const folders = new Set<string>();
  const add = (path: string, isFolder: boolean) => {
    if (isFolder && isWithin(path, top)) folders.add(top);
    else if (!isWithin(top, path)) return;
    else if (isFolder ? !isEntered(path) : !(query.picks(path) && isEntered(dirname(path)))) return;
    else (isFolder ? folders : paths).add(path);
  };
  for (const record of index.split("\0"))
    if (record) add(`${root}/${record.slice(record.indexOf("\t") + 1)}`, record.startsWith(SUBMODULE));
  for (const { path, code, folder } of status.entries)
    if (code === "??" || code === "!!") add(`${root}/${path}`, folder);
  const unlisted = await findFiles([...folders], query);
  return { paths: [...paths, ...unlisted.paths], complete: unlisted.complete };
}
