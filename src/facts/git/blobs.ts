import { runGitForBytes } from "./git.ts";

/** The content of each blob, from one run of git. With `--filters`, each id is followed by a space and a path. */
export async function readBlobs(root: string, home: string, ids: string[], ...options: string[]): Promise<Buffer[]> {
  // The size that git prints is the one before any filter, so it can't tell where a content ends.
  const mark = crypto.randomUUID();
  const input = ids.map((id) => `${id}\n`).join("");
  const output = await runGitForBytes(root, ["cat-file", `--batch=${mark}`, ...options], home, input);
  const contents: Buffer[] = [];
  for (let at = output.indexOf(mark); at >= 0; ) {
    const start = at + mark.length + 1;
    at = output.indexOf(mark, start);
    contents.push(output.subarray(start, (at < 0 ? output.length : at) - 1));
  }
  if (contents.length !== ids.length) throw new Error("this clone lacks their content");
  return contents;
}
