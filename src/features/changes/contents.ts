import { cached } from "../../core/memo.ts";
import { dirname, within } from "../../core/paths.ts";
import { readBlobs } from "../../facts/git/blobs.ts";
import { type ChangedFile, isLink, type Version } from "./records.ts";
import type { ChangeStore } from "./store.ts";

/** Gives the content of one of a file's two versions, as `ChangeStore.content` does. */
export type ReadVersion = (version: Version) => Promise<Buffer | undefined>;

const MOST_IN_GROUP = 250;
/** Git reads a list of names by lines, and trims them. */
const UNLISTABLE = /^\s|[\r\n]/;

/** A `.gitattributes` ends a group, because restoring it changes how git converts the files after it. */
function groupsOf(files: ChangedFile[]): ChangedFile[][] {
  const groups: ChangedFile[][] = [[]];
  for (const file of files)
    if (groups.at(-1)?.push(file) === MOST_IN_GROUP || file.path.endsWith("/.gitattributes")) groups.push([]);
  return groups;
}

/** What one run of git in each checkout gives. If that fails, as when one blob is missing, it gives nothing. */
async function readFromGit({ project }: ChangeStore, files: ChangedFile[]): Promise<Map<Version, Buffer | undefined>> {
  const { checkouts, home } = project.world;
  const wanted = new Map<string, { version: Version; line: string }[]>();
  for (const { path, before, after } of files) {
    const root = checkouts.of(dirname(path))?.root;
    const name = root && within(root, path);
    if (!root || !name || UNLISTABLE.test(name)) continue;
    for (const version of [before, after])
      if (version?.source === "git" && !isLink(version))
        cached(wanted, root, () => []).push({ version, line: `${version.id} ${name}` });
  }
  const contents = new Map<Version, Buffer | undefined>();
  for (const [root, blobs] of wanted) {
    const lines = blobs.map(({ line }) => line);
    const read = await readBlobs(root, home, lines, "--filters").catch(() => []);
    for (const [at, { version }] of blobs.entries()) contents.set(version, read[at]);
  }
  return contents;
}

/** Each file in turn, with a way to read its versions that runs git once for many files. */
export function* withContents(store: ChangeStore, files: ChangedFile[]): Generator<[ChangedFile, ReadVersion]> {
  for (const group of groupsOf(files)) {
    let fromGit: ReturnType<typeof readFromGit> | undefined;
    const read = async (path: string, version: Version) => {
      if (version.source === "git") fromGit ??= readFromGit(store, group);
      return (await fromGit)?.get(version) ?? store.content(path, version);
    };
    for (const file of group) yield [file, (version) => read(file.path, version)];
  }
}
