import { appendFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { CONFIG_FILES, DEFAULT_DIRECTORY } from "../core/config.ts";
import { runGit } from "../facts/git.ts";
import { CLIENT } from "../hosts/hook-command.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS, hostNamed } from "../hosts/index.ts";
import { makeLogFolder } from "./blocked-log.ts";
import { HostSettings } from "./host-settings.ts";
import { ignoreMetadata } from "./scores.ts";
import { installSkills, removeSkills } from "./skills.ts";
import type { Workspace } from "./workspace.ts";

export interface HostChange {
  host: string;
  title: string;
  /** From the project's root. */
  file: string;
  changed: boolean;
}

export interface Installation {
  root: string;
  /** Where the project's rules go, from its root. */
  directory: string;
  hosts: HostChange[];
  /** Skills of the same name as ours, which were left as they are. */
  foreignSkills: string[];
  /** The hook command can find this package: it is installed in the project, or globally. */
  reachable: boolean;
}

const OTHER_DIRECTORY = ".constraints";

export function settingsOf({ project, runtime }: Workspace, host: Host): HostSettings {
  return new HostSettings(project.root, host.settings, runtime.stateFolder);
}

function changeOf({ name, title, settings }: Host, changed: boolean): HostChange {
  return { host: name, title, file: settings.file, changed };
}

/** Rules are meant to be committed, so they can't go in an `output/` that is git-ignored or that a build may wipe. */
async function outputIsTaken({ project: { root }, environment }: Workspace): Promise<boolean> {
  const output = join(root, dirname(DEFAULT_DIRECTORY));
  const holdsOthers = () => readdirSync(output).some((name) => !["constraints", "hooks", ".DS_Store"].includes(name));
  const isIgnored = () =>
    runGit(
      root,
      ["--no-literal-pathspecs", "check-ignore", `${DEFAULT_DIRECTORY}/active/rule.md`],
      environment.home,
    ).then(Boolean, () => false);
  try {
    return (existsSync(output) && holdsOthers()) || (await isIgnored());
  } catch {
    return true;
  }
}

async function chooseDirectory(workspace: Workspace): Promise<string> {
  const { own, project } = workspace;
  const usual = join(project.root, own.config.directory ?? DEFAULT_DIRECTORY);
  if (own.config.directory) return own.directory;
  if (existsSync(usual) || !(await outputIsTaken(workspace))) return usual;
  const configFile = own.configFile ?? join(project.root, CONFIG_FILES[1]);
  mkdirSync(dirname(configFile), { recursive: true });
  appendFileSync(configFile, `${existsSync(configFile) ? "\n" : ""}directory: ${OTHER_DIRECTORY}\n`);
  return join(project.root, OTHER_DIRECTORY);
}

/** `npx` puts its own temporary copy on the PATH, which a hook won't have. */
function isReachable(root: string, path = ""): boolean {
  const global = path.split(":").filter((folder) => !folder.endsWith("node_modules/.bin"));
  return [join(root, "node_modules/.bin"), ...global].some((folder) => existsSync(join(folder, CLIENT)));
}

export async function install(workspace: Workspace, names: string[] = [], path?: string): Promise<Installation> {
  const { root } = workspace.project;
  const hosts = names.length > 0 ? [...new Set(names)].map(hostNamed) : HOSTS;
  const plans = hosts.map((host) => settingsOf(workspace, host).planInstall());
  const directory = await chooseDirectory(workspace);
  for (const state of ["draft", "active", "retired"]) mkdirSync(join(directory, state), { recursive: true });
  ignoreMetadata(directory);
  if (directory === join(root, DEFAULT_DIRECTORY)) makeLogFolder(root);
  for (const write of plans) write?.();
  const foreignSkills = hosts.flatMap(({ settings }) =>
    installSkills(join(root, settings.skills)).map((file) => relative(root, file)),
  );
  const changes = hosts.map((host, index) => changeOf(host, plans[index] !== undefined));
  return {
    root,
    directory: relative(root, directory),
    hosts: changes,
    foreignSkills,
    reachable: isReachable(root, path),
  };
}

/** Removes the hooks. The rules and the history stay. */
export function uninstall(workspace: Workspace): HostChange[] {
  for (const { settings } of HOSTS) removeSkills(join(workspace.project.root, settings.skills));
  return HOSTS.map((host) => changeOf(host, settingsOf(workspace, host).uninstall()));
}
