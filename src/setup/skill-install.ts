import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../facts/disk.ts";
import { writeAtomically } from "../files/text.ts";
import type { Project } from "../project/project.ts";
import { findHarness } from "../rules/harness/load.ts";
import type { Folders } from "./folders.ts";
import { OwnedFiles } from "./owned-files.ts";

/** The skills that a project gets without asking: `ce`, and those for the other tools whose files it has. */
export function skillsFor({ rulesRoot, rules }: Project): string[] {
  return [
    "ce",
    ...(existsSync(join(rulesRoot, ".learnings")) ? ["fm"] : []),
    ...(rules.own.monitorFile ? ["constraints"] : []),
    ...(findHarness(rulesRoot) ? ["harness-audit", "harness-constrain", "harness-status"] : []),
  ];
}

interface SkillFile {
  name: string;
  file: string;
  text: string;
}

/** One host's skills, in the project or for the user. */
export class SkillInstall {
  private readonly skills: SkillFile[];
  private readonly folders: Folders;
  /** Lists the skills that `init` has held back. Any other that is missing was deleted, here or by a teammate. */
  private readonly receipt: string;

  constructor(skills: SkillFile[], folders: Folders, hookFile: string) {
    this.skills = skills;
    this.folders = folders;
    this.receipt = folders.receiptFor(`${hookFile}#skills`);
  }

  /**
   * Updates the skills that are there, and adds the wanted ones. A deleted one comes back only with `afresh`.
   * Returns the files that stand in the way.
   */
  install(wanted: string[], afresh: boolean): Pick<OwnedFiles, "foreign" | "obstacles"> {
    const heldBack: string[] = afresh
      ? this.skills.map(({ name }) => name)
      : (attempt(() => JSON.parse(readFileSync(this.receipt, "utf8"))) ?? []);
    const isDue = ({ name }: SkillFile) => wanted.includes(name) && heldBack.includes(name);
    const isInstalled = (skill: SkillFile) => this.filesOf([skill]).state !== "missing";
    const files = this.filesOf(this.skills.filter((skill) => isDue(skill) || isInstalled(skill)));
    files.planInstall()?.();
    const rest = this.skills.filter((skill) => heldBack.includes(skill.name) && !isInstalled(skill));
    attempt(() => writeAtomically(this.receipt, JSON.stringify(rest.map(({ name }) => name)), 0o600));
    return { foreign: files.foreign, obstacles: files.obstacles };
  }

  uninstall(): void {
    this.filesOf(this.skills).uninstall();
    rmSync(this.receipt, { force: true });
  }

  private filesOf(skills: SkillFile[]): OwnedFiles {
    return new OwnedFiles(Object.fromEntries(skills.map(({ file, text }) => [file, text])), this.folders);
  }
}
