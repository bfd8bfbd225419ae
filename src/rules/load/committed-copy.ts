import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { resolvePath, within } from "../../core/paths.ts";
import { CONFIG_FILES, DEFAULT_DIRECTORY, WORKERS_FOLDER } from "../../core/rule/config.ts";
import { HARNESS_FILES } from "../../core/rule/harness.ts";
import { ENFORCEMENT_FILE, MONITOR_FILES } from "../../core/rule/monitor.ts";
import { readBlobs } from "../../facts/git/blobs.ts";
import { runGit } from "../../facts/git/git.ts";
import { writeAtomically } from "../../files/text.ts";
import type { CommittedCopy, CommittedRules } from "./loader.ts";

export interface RulesLocation {
  root: string;
  /** The top of the checkout. Git runs there, because the checkout may lack `root`. */
  top: string;
  home: string;
  stateFolder: string;
  /** The rules folder, if the config on disk names one. */
  directory?: string;
}

interface Revision {
  name: string;
  commit: string;
}

interface Blob {
  id: string;
  path: string;
}

/** Paths in the rules folder. */
const FILES = {
  rules: /^(active|retiring|draft|retired)\/.*\.md$/is,
  workers: new RegExp(`^${WORKERS_FOLDER}/[^/]+$`),
};
const CONFIGS = CONFIG_FILES.flatMap((file) => [file, file.replace(/yaml$/, "yml")]);

/** HEAD, then the first of the branches that exists: its local ref and its remote one. */
export async function revisionsOf(
  { top, home }: Pick<RulesLocation, "top" | "home">,
  branches: string[][],
): Promise<Revision[]> {
  const refs = ["HEAD", ...branches.flat()];
  const output = await runGit(top, ["cat-file", "--batch-check=%(objectname)"], home, `${refs.join("\n")}\n`);
  const commits = output.split("\n");
  const existing = (names: string[]) =>
    names.flatMap((ref) => {
      const commit = commits[refs.indexOf(ref)] ?? "";
      return /^[0-9a-f]+$/.test(commit) ? [{ name: ref.replace(/^refs\/\w+\//, ""), commit }] : [];
    });
  const all = [...existing(["HEAD"]), ...(branches.map(existing).find((found) => found.length > 0) ?? [])];
  return all.filter(({ commit }, at) => all.findIndex((each) => each.commit === commit) === at);
}

/** The plain files under the paths. A crafted tree may hold `..`, which would lead out of the copy. */
async function list({ root, top, home }: RulesLocation, commit: string, paths: string[]): Promise<Blob[]> {
  const prefix = root === top ? "" : `${within(top, root)}/`;
  const output = await runGit(top, ["ls-tree", "-r", "-z", commit, "--", ...paths.map((path) => prefix + path)], home);
  return output.split("\0").flatMap((entry) => {
    const [, id, path] = /^100\d+ blob (\w+)\t(.*)/s.exec(entry) ?? [];
    return id && path && !path.split(/[/\\]/).includes("..") ? [{ id, path: path.slice(prefix.length) }] : [];
  });
}

async function read({ top, home }: RulesLocation, blobs: Blob[]): Promise<string[]> {
  const ids = blobs.map(({ id }) => id);
  return (await readBlobs(top, home, ids)).map(String);
}

async function directoryIn(search: RulesLocation, config: Blob): Promise<string | undefined> {
  const [text = ""] = await read(search, [config]);
  const { parseConfig } = await import("../format/config.ts");
  return parseConfig(text, config.path).value?.directory;
}

/** Copies a commit's config, with its rules or its workers, to the state folder. Undefined if the commit has none. */
export async function copyRules(
  search: RulesLocation,
  { name, commit }: Revision,
  kind: keyof typeof FILES,
): Promise<CommittedRules | undefined> {
  const usual = await list(search, commit, [...CONFIGS, DEFAULT_DIRECTORY]);
  const [config] = CONFIGS.flatMap((file) => usual.filter(({ path }) => path === file));
  const named = search.directory ?? (config && (await directoryIn(search, config))) ?? DEFAULT_DIRECTORY;
  const directory = within(search.root, resolvePath(search.root, named));
  if (directory === undefined) return undefined;
  const listed = directory === DEFAULT_DIRECTORY ? usual : await list(search, commit, [directory || "."]);
  const rules = listed.filter(({ path }) => FILES[kind].test(within(join("/", directory), `/${path}`) ?? ""));
  if (rules.length === 0) return undefined;
  return { revision: name, root: await copy(search, config ? [config, ...rules] : rules), directory };
}

/** Copies a commit's HARNESS.md and Constraint Monitor files. Undefined if the commit has neither. */
export async function copyOtherFormats(
  search: RulesLocation,
  { name, commit }: Revision,
): Promise<CommittedCopy | undefined> {
  const blobs = await list(search, commit, [...HARNESS_FILES, ...MONITOR_FILES, ENFORCEMENT_FILE]);
  if (blobs.every(({ path }) => path === ENFORCEMENT_FILE)) return undefined;
  return { revision: name, root: await copy(search, blobs) };
}

/** Writes the files to a folder in the state folder, and returns that folder. */
async function copy(search: RulesLocation, blobs: Blob[]): Promise<string> {
  // The name comes from the content, so commits with the same rules share one copy.
  const digest = createHash("sha256").update(JSON.stringify(blobs)).digest("hex").slice(0, 16);
  const root = join(search.stateFolder, "committed", digest);
  const missing = blobs.filter(({ path }) => !existsSync(join(root, path)));
  const texts = missing.length > 0 ? await read(search, missing) : [];
  for (const [at, { path }] of missing.entries()) writeAtomically(join(root, path), texts[at] ?? "", 0o600);
  return root;
}
