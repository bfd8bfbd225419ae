import { appendFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../core/errors.ts";
import { displayPath, relativePath } from "../core/paths.ts";
import { CONFIG_FILES, DEFAULT_DIRECTORY } from "../core/rule/config.ts";
import { runGit } from "../facts/git/git.ts";
import { CLIENT } from "../hosts/hook-command.ts";
import { loadSetups } from "../hosts/index.ts";
import type { Project } from "../project/project.ts";
import { HostInstall, hookPath } from "./host-install.ts";
import { OwnedFiles } from "./owned-files.ts";
import { skillsFor } from "./skill-install.ts";
import { SKILLS } from "./skills.ts";

export interface InstallOptions {
  /** The hosts' names. With none, `init` takes those that are in use, and `uninstall` all. */
  hosts?: string[];
  /** For all of this user's projects, rather than for this one. */
  user?: boolean;
  /** Every skill, also those that were deleted, rather than only those that the project has a use for. */
  skills?: boolean;
}

export interface HostChange {
  host: string;
  title: string;
  /** From the project's root, or from `~`. */
  file: string;
  changed: boolean;
  /** The trust that the host asks for, which only the person can grant. */
  trust?: string;
  /** Why the host won't load the file, or why it was left as it is. */
  problem?: string;
}

export interface Installation {
  root: string;
  /** Where the rules go: the project's from its root, or with `user` the person's own. */
  directory: string;
  hosts: HostChange[];
  /** Skills of the same name as ours, which were left as they are. */
  foreignSkills: string[];
  /** Broken links, and files in the place of a folder, that kept a skill from being written. */
  skillObstacles: string[];
  /** The hook command can find this package: it is installed in the project, or globally. */
  reachable: boolean;
}

const OTHER_DIRECTORY = ".constraints";

async function installsOf(project: Project, { hosts, user }: InstallOptions): Promise<HostInstall[]> {
  const setups = await loadSetups(hosts);
  return setups.map((setup) => new HostInstall(project, setup, user ? "user" : "project"));
}

function changeOf({ setup: { host }, file }: HostInstall, changed: boolean): HostChange {
  return { host: host.name, title: host.title, file, changed };
}

/** Rules are meant to be committed, so they can't go in an `output/` that is git-ignored or that a build may wipe. */
async function outputIsTaken(project: Project): Promise<boolean> {
  const { root } = project;
  const output = join(root, dirname(DEFAULT_DIRECTORY));
  const holdsOthers = () => readdirSync(output).some((name) => !["constraints", "hooks", ".DS_Store"].includes(name));
  const isIgnored = () =>
    runGit(
      root,
      ["--no-literal-pathspecs", "check-ignore", `${DEFAULT_DIRECTORY}/active/rule.md`],
      project.environment.home,
    ).then(Boolean, () => false);
  try {
    return (existsSync(output) && holdsOthers()) || (await isIgnored());
  } catch {
    return true;
  }
}

async function chooseDirectory(project: Project): Promise<string> {
  const { own } = project.rules;
  const usual = join(project.root, own.config.directory ?? DEFAULT_DIRECTORY);
  if (own.config.directory) return own.directory;
  if (existsSync(usual) || !(await outputIsTaken(project))) return usual;
  const configFile = own.configFile ?? join(project.root, CONFIG_FILES[1]);
  mkdirSync(dirname(configFile), { recursive: true });
  appendFileSync(configFile, `${existsSync(configFile) ? "\n" : ""}directory: ${OTHER_DIRECTORY}\n`);
  return join(project.root, OTHER_DIRECTORY);
}

function isReachable(root: string | undefined, path = ""): boolean {
  return [...(root ? [join(root, "node_modules/.bin")] : []), ...hookPath(path)].some((folder) =>
    existsSync(join(folder, CLIENT)),
  );
}

async function makeRuleFolders(project: Project): Promise<string> {
  const { root } = project;
  // An empty rules folder would take the place of the rules that come from git.
  if (project.rules.own.revision) return relativePath(root, project.rules.own.directory);
  const directory = await chooseDirectory(project);
  for (const state of ["draft", "active", "retired"]) mkdirSync(join(directory, state), { recursive: true });
  return relativePath(root, directory);
}

function planHook({ hook }: HostInstall): (() => void) | undefined {
  const [taken] = hook instanceof OwnedFiles ? hook.foreign : [];
  if (taken) throw new InputError(`${taken} is someone else's file. Move it away, then run this again.`);
  const [obstacle] = hook instanceof OwnedFiles ? hook.obstacles : [];
  if (obstacle) throw new InputError(`${obstacle} is a broken link, or isn't a folder. Mend or remove it.`);
  return hook.planInstall();
}

export async function install(project: Project, options: InstallOptions): Promise<Installation> {
  const { environment } = project;
  const { personal } = project.rules;
  const all = await installsOf(project, options);
  const chosen = options.hosts?.length ? all : all.filter((each) => each.isHostInUse);
  const installs = chosen.length > 0 ? chosen : all.slice(0, 1);
  const names = installs.map(({ setup }) => setup.host.name);
  const plans = installs.map((each) =>
    names.includes(each.setup.host.sharesHookOf ?? "") ? undefined : planHook(each),
  );
  const isNew = installs.map(({ hook }) => hook.state === "missing");
  const directory = options.user
    ? displayPath(personal.directory, undefined, environment.home)
    : await makeRuleFolders(project);
  for (const write of plans) write?.();
  const wanted = options.skills ? SKILLS.map(({ name }) => name) : options.user ? ["ce"] : skillsFor(project);
  const skipped = installs.map((each, index) => {
    const { foreign, obstacles } = each.skills.install(wanted, Boolean(options.skills || isNew[index]));
    return { foreign: foreign.map((file) => each.show(file)), obstacles: obstacles.map((file) => each.show(file)) };
  });
  return {
    root: project.root,
    directory,
    hosts: installs.map((each, index) => ({
      ...changeOf(each, plans[index] !== undefined),
      trust: each.setup.trustStep(each.place),
      problem: each.flaw && `${each.flaw.message} ${each.flaw.fix}`,
    })),
    foreignSkills: skipped.flatMap(({ foreign }) => foreign),
    skillObstacles: skipped.flatMap(({ obstacles }) => obstacles),
    reachable: isReachable(options.user ? undefined : project.root, project.runtime.variables.PATH),
  };
}

/** Removes the hooks and skills. The rules and the history stay. One host's broken file doesn't keep the others'. */
export async function uninstall(project: Project, options: InstallOptions): Promise<HostChange[]> {
  const installs = await installsOf(project, options);
  return installs
    .filter(({ setup }) => options.hosts?.length || !setup.host.sharesHookOf)
    .map((each) => {
      try {
        const changed = each.hook.uninstall();
        each.skills.uninstall();
        return changeOf(each, changed);
      } catch (error) {
        return { ...changeOf(each, false), problem: messageOf(error) };
      }
    });
}
