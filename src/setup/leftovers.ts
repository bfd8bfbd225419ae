import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { displayPath } from "../core/paths.ts";
import { LOG_FOLDER } from "../core/rule/config.ts";
import { attempt } from "../facts/disk.ts";
import { loadSetups } from "../hosts/index.ts";
import type { Project } from "../project/project.ts";
import { HostInstall, SCOPES } from "./host-install.ts";
import { PACKAGE } from "./packed-copy.ts";

/** Something of ours that `uninstall` doesn't remove. */
export interface Leftover {
  /** From the project's root, or from `~`. */
  path: string;
  what: string;
}

function inProject({ root, rulesRoot, checkout, rules: { own } }: Project): Leftover[] {
  const github = join(checkout?.root ?? root, ".github");
  const workflows = attempt(() => readdirSync(join(github, "workflows"))) ?? [];
  return [
    { path: own.directory, what: "the project's rules" },
    { path: own.configFile ?? "", what: "the project's config" },
    { path: join(root, LOG_FOLDER), what: "the log of stopped actions" },
    { path: join(rulesRoot, ".learnings/observations"), what: "the observed mistakes" },
    ...workflows
      .filter((name) => /^constraints(-.*)?\.yml$/.test(name))
      .map((name) => ({ path: join(github, "workflows", name), what: "the CI workflow" })),
    { path: join(github, PACKAGE), what: "the CI workflow's copy of the package" },
  ];
}

async function hooks(project: Project): Promise<Leftover[]> {
  return (await loadSetups())
    .filter(({ host }) => !host.sharesHookOf)
    .flatMap((setup) => SCOPES.map((scope) => new HostInstall(project, setup, scope)))
    .filter(({ hook }) => (attempt(() => hook.state) ?? "missing") !== "missing")
    .map(({ target, setup, initCommand }) => ({
      path: target.file,
      what: `${setup.host.title}'s hook, which \`${initCommand.replace("init", "uninstall")}\` removes`,
    }));
}

/** What is still there, in this project and for this user. */
export async function leftovers(project: Project): Promise<Leftover[]> {
  const { root, runtime, environment } = project;
  const all = [
    ...(await hooks(project)),
    ...inProject(project),
    { path: environment.configFolder, what: "your own rules and config, for all projects" },
    { path: runtime.stateFolder, what: "the history and caches of all projects" },
  ];
  return all
    .filter(({ path }) => existsSync(path))
    .map(({ path, what }) => ({ path: displayPath(path, root, environment.home), what }));
}
