import type { Facts } from "./facts.ts";
import type { FileQuery, FoundFiles } from "./repository.ts";

/** Up to here, a walk is quicker than a call of git. */
const WALKED_ENTRIES = 2_000;

/** The files under a folder that a query picks. In a large checkout, git gives the names. */
export function filesUnder(folder: string, query: FileQuery, facts: Facts): FoundFiles {
  const root = facts.checkout(folder);
  if (root === undefined || !facts.repository) return facts.findFiles(folder, query);
  const near = facts.findFiles(folder, { ...query, key: `near ${query.key}`, most: WALKED_ENTRIES });
  return near.complete ? near : (facts.repository.findFiles(root, folder, query) ?? facts.findFiles(folder, query));
}
