import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { displayPath } from "../core/paths.ts";
import { attempt } from "../facts/disk.ts";
import { readIfThere } from "../files/text.ts";
import { loadSetups } from "../hosts/index.ts";
import type { HookEntries, HookPlugin, InstallScope, InstallTarget, Obstacle, Setup } from "../hosts/setup.ts";
import type { Project } from "../project/project.ts";
import { Folders } from "./folders.ts";
import { HostSettings } from "./host-settings.ts";
import { installedElsewhere } from "./other-installs.ts";
import { OwnedFiles } from "./owned-files.ts";
import { SkillInstall } from "./skill-install.ts";
import { SKILLS } from "./skills.ts";

export const SCOPES: InstallScope[] = ["project", "user"];

/** One host's hook and skills, in the project or for the user. */
export class HostInstall {
  readonly setup: Setup;
  readonly place: InstallTarget;
  readonly target: HookEntries | HookPlugin;
  readonly hook: HostSettings | OwnedFiles;
  private readonly folders: Folders;

  constructor(project: Project, setup: Setup, scope: InstallScope) {
    const { variables } = project.runtime;
    this.setup = setup;
    this.place = {
      scope,
      root: project.root,
      mainRoot: project.checkout?.main,
      home: project.environment.home,
      variables,
    };
    this.folders = new Folders(project.runtime.stateFolder, [project.root, project.environment.home]);
    this.target = setup.hook(this.place);
    this.hook =
      "events" in this.target
        ? new HostSettings(this.target, this.folders)
        : new OwnedFiles(this.target.files, this.folders);
  }

  get skills(): SkillInstall {
    const files = SKILLS.map((skill) => {
      const [file, text] = this.setup.skill(skill, this.place);
      return { name: skill.name, file, text };
    });
    return new SkillInstall(files, this.folders, this.target.file);
  }

  /** The hook's file, as a person would write it. */
  get file(): string {
    return this.show(this.target.file);
  }

  /** The command that installs it. */
  get initCommand(): string {
    return `constraints init --host ${this.setup.host.name}${this.place.scope === "user" ? " --user" : ""}`;
  }

  /** Why the host would drop the hook's file, though we can read it. */
  get flaw(): Obstacle | undefined {
    if (!("events" in this.target) || !existsSync(this.target.file)) return undefined;
    const { file, tolerates = [] } = this.target;
    const text = readIfThere(file);
    const marked = text.startsWith("\ufeff") && !tolerates.includes("byte-order mark");
    const commented = !tolerates.includes("comments") && !attempt(() => JSON.parse(text.trim()));
    if (!marked && !commented) return undefined;
    const what = marked ? "byte-order mark" : "comments or trailing commas";
    const message = `${this.setup.host.title} won't load ${this.file}, because of its ${what}.`;
    return { kind: "off", message, fix: `Remove the ${what}.` };
  }

  get isHostInUse(): boolean {
    const { setup, place } = this;
    const folders = (place.variables.PATH ?? "").split(delimiter).filter(Boolean);
    const programs = setup.programs.flatMap((name) => [name, `${name}.exe`, `${name}.cmd`]);
    return [
      setup.userFolder(place),
      ...setup.signs.map((sign) => join(place.root, sign)),
      ...folders.flatMap((folder) => programs.map((program) => join(folder, program))),
    ].some(existsSync);
  }

  show(file: string): string {
    return displayPath(file, this.place.scope === "project" ? this.place.root : undefined, this.place.home);
  }
}

/** The hosts that have our hook here, or else the first, which `init` falls back on. */
export async function hookStates(project: Project) {
  const setups = (await loadSetups()).filter(({ host }) => !host.sharesHookOf);
  const states = setups.map((setup) => {
    const installs = SCOPES.map((scope) => new HostInstall(project, setup, scope));
    const installed =
      installs.some(({ hook }) => ["current", "partial"].includes(attempt(() => hook.state) ?? "")) ||
      installs.some(({ place }) => installedElsewhere(project, setup, place));
    return { host: setup.host.name, title: setup.host.title, installed };
  });
  return states.some(({ installed }) => installed) ? states.filter(({ installed }) => installed) : states.slice(0, 1);
}

/** The PATH without the folders that `npx` and `npm run` put on it, which a hook won't have. */
export function hookPath(path: string): string[] {
  return path.split(delimiter).filter((folder) => !folder.endsWith(join("node_modules", ".bin")));
}
