import type { FileQuery, FoundFiles } from "../core/repository.ts";

const MOST_ENTRIES = 200_000;
const FOLDERS_AT_ONCE = 32;

/** Looks at the shallowest folders first, and follows no link to a folder. It opens no file. */
export async function findFiles(
  tops: string | string[],
  { enters, picks, most = MOST_ENTRIES }: FileQuery,
): Promise<FoundFiles> {
  const { readdir } = await import("node:fs/promises");
  const paths: string[] = [];
  const folders = [tops].flat();
  let seen = 0;
  while (folders.length > 0) {
    const batch = folders.splice(0, FOLDERS_AT_ONCE);
    const listings = await Promise.all(batch.map((folder) => readdir(folder, { withFileTypes: true }).catch(() => [])));
    for (const [index, listing] of listings.entries()) {
      for (const entry of listing) {
        if (++seen > most) return { paths, complete: false };
        const path = `${batch[index] === "/" ? "" : batch[index]}/${entry.name}`;
        if (!entry.isDirectory()) {
          if (picks(path)) paths.push(path);
        } else if (entry.name !== ".git" && enters(path)) folders.push(path);
      }
    }
  }
  return { paths, complete: true };
}
