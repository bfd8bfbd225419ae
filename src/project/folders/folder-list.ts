import { readFileSync } from "node:fs";
import { join, within } from "../../core/paths.ts";
import { attempt } from "../../facts/disk.ts";
import type { Checkout } from "../../facts/git/checkouts.ts";
import { runGit } from "../../facts/git/git.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import { defaultRefs, stampOfRefs } from "../../rules/load/committed-rules.ts";
import { hasRuleFiles, type ProjectLocation } from "../location.ts";

/** A path in a rules folder, or a config file. The group is the folder that those rules are for. */
const RULE_PATH =
  /^(.+?)\/((output\/|\.)constraints\/(active|retiring|draft|retired)(\/|$)|\.(claude|openclaw)\/constraint-engine\.ya?ml$|\.constraint-monitor\.ya?ml$|config\/constraints\/constraint-monitor\.yaml$)/;

const PATHSPECS = ["output/constraints/**", ".*/constraint-engine.*", "*constraint-monitor.*"].map(
  (glob) => `:(glob)*/**/${glob}`,
);

/** Rules under these folders belong to a dependency, or are a test's input. */
const NOT_THE_PROJECTS = /(^|\/)(node_modules|vendor|\.git|\.venv|fixtures?|__fixtures__|testdata)(\/|$)/;

export function mayHaveRules(folder: string): boolean {
  return !NOT_THE_PROJECTS.test(folder);
}

/** The folder whose rules or config lie at this path, whether or not they exist yet. */
export function folderRuledFrom(path: string): string | undefined {
  return RULE_PATH.exec(path)?.[1];
}

/**
 * The folders of a checkout that have rules of their own. Searching a large checkout is slow, so the list is kept in
 * the state folder. It is renewed when a session starts, and added to when an action reaches a folder that it lacks.
 */
export class FolderList {
  private readonly project: ProjectLocation;
  private readonly top: string;
  private readonly stateFolder: string;

  constructor(project: ProjectLocation, stateFolder: string) {
    this.project = project;
    this.top = project.checkout?.root ?? project.root;
    this.stateFolder = stateFolder;
  }

  /** From the top of the checkout. Undefined if it hasn't been searched yet. */
  kept(): string[] | undefined {
    return attempt(() => JSON.parse(readFileSync(this.file, "utf8")));
  }

  async search(): Promise<string[]> {
    const { world } = this.project;
    const found = (await this.ruleFiles()).flatMap((path) => folderRuledFrom(path) ?? []);
    const kept = this.kept();
    // Git doesn't list rules that it ignores, so those that an action has reached stay.
    const remaining = kept?.filter((folder) => hasRuleFiles(world, join(this.top, folder))) ?? [];
    const folders = [...new Set([...found, ...remaining])].filter(mayHaveRules).sort();
    if (String(folders) !== kept?.join()) this.save(folders);
    return folders;
  }

  async add(root: string): Promise<void> {
    const folder = within(this.top, root);
    if (!folder) return;
    const folders = this.kept() ?? (await this.search());
    if (!folders.includes(folder)) this.save([...folders, folder]);
  }

  /** Those of the checkout, and those that only HEAD or the default branch has. */
  private async ruleFiles(): Promise<string[]> {
    const { checkout } = this.project;
    if (!checkout) return [];
    const present = this.listFiles(["--others", "--exclude-standard"]).catch(() => []);
    return [...(await this.committedFiles(checkout).catch(() => [])), ...(await present)];
  }

  /** The answer is kept, so git runs only after a ref has moved. */
  private async committedFiles(checkout: Checkout): Promise<string[]> {
    const refs = defaultRefs(checkout);
    const [file, stamp] = [`${this.file}.committed`, stampOfRefs(checkout, refs.flat())];
    const kept: { stamp: string; files: string[] } | undefined = attempt(() => JSON.parse(readFileSync(file, "utf8")));
    if (kept?.stamp === stamp) return kept.files;
    const { revisionsOf } = await import("../../rules/load/committed-copy.ts");
    const revisions = await revisionsOf({ top: this.top, home: this.project.world.home }, refs);
    const lists = revisions.map(({ commit }) => this.listFiles([`--with-tree=${commit}`], { withoutIndex: true }));
    const files = (await Promise.all(lists)).flat();
    attempt(() => writeAtomically(file, JSON.stringify({ stamp, files }), 0o600));
    return files;
  }

  private async listFiles(options: string[], { withoutIndex = false } = {}): Promise<string[]> {
    const args = ["--no-literal-pathspecs", "ls-files", "-z", "--cached", ...options, "--", ...PATHSPECS];
    return (await runGit(this.top, args, this.project.world.home, undefined, { withoutIndex })).split("\0");
  }

  private get file(): string {
    return join(this.stateFolder, "folders", nameFor(this.top));
  }

  private save(folders: string[]): void {
    attempt(() => writeAtomically(this.file, JSON.stringify(folders), 0o600));
  }
}
