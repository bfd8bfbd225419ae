import type { LineWrites } from "../../core/evidence/line-writes.ts";
import { join } from "../../core/paths.ts";
import { DiskFacts } from "../../facts/disk.ts";
import { digestOf } from "../../project/history.ts";

/** The writes as they are stored, with digests in place of the files' texts. */
export async function withDigests({ texts, ...writes }: LineWrites): Promise<LineWrites> {
  const digests = Object.entries(texts?.() ?? {}).map(async ([path, text]) => [path, await digestOf(text)]);
  return { ...writes, digests: Object.fromEntries(await Promise.all(digests)) };
}

/** The files that a command line wrote before a run, and that were changed again before the line ended. */
export async function changedAgain(top: string, { digests = {} }: Partial<LineWrites> = {}): Promise<string[]> {
  const disk = new DiskFacts();
  const paths: string[] = [];
  for (const [path, digest] of Object.entries(digests))
    if ((await digestOf(disk.text(join(top, path)) ?? "")) !== digest) paths.push(path);
  return paths;
}
