import { existsSync } from "node:fs";
import { resolvePath } from "../core/paths.ts";
import { WORKERS_FOLDER } from "../core/rule/config.ts";
import type { State } from "../core/rule/constraint.ts";
import { findHarness } from "../rules/harness/load.ts";
import { committedRules } from "../rules/load/committed-rules.ts";
import type { CommittedCopy, CommittedRules, RuleSet } from "../rules/load/loader.ts";
import { findMonitor } from "../rules/monitor/load.ts";
import type { ProjectLocation } from "./location.ts";
import type { Runtime } from "./runtime.ts";

/** A project's rules. A sparse checkout, or a commit from before the rules, takes those that git holds. */
export async function loadProjectRules(
  { loader, stateFolder }: Runtime,
  project: ProjectLocation,
  home: string,
  states: readonly State[],
): Promise<RuleSet> {
  const { rulesRoot: root, checkout } = project;
  const own = await loader.project(root, states);
  if (!checkout) return own;
  // Git removes `active` with its last file, but leaves the rules folder itself if it holds anything ignored.
  const hasFolder = existsSync(`${own.directory}/active`);
  if (hasFolder && !project.isSparse) return own;
  const search = { root: project.root, top: checkout.root, home, stateFolder, directory: own.config.directory };
  const { failure, ...lookup } = await committedRules(checkout, search);
  const found = hasFolder && own.configFile ? undefined : lookup.found;
  const others = otherFormatsFor(root, lookup.otherFormats, hasFolder);
  const fallback = found && { ...found, configOnly: existsSync(resolvePath(root, `${found.directory}/active`)) };
  const loaded = fallback || others ? await loader.project(root, states, fallback, others?.root) : own;
  const set = { ...loaded, committedWorkers: workersFor(loaded, lookup.workers, hasFolder) };
  if (!failure) return others && !hasFolder ? { ...set, revision: set.revision ?? others.revision } : set;
  const message = `isn't in this checkout, and git can't supply the rules: ${failure}. They aren't enforced.`;
  return { ...set, problems: [...set.problems, { file: own.directory, message }] };
}

function workersFor({ directory }: RuleSet, copy: CommittedRules | undefined, hasFolder: boolean) {
  if (!copy || (hasFolder && copy.revision !== "HEAD") || existsSync(`${directory}/${WORKERS_FOLDER}`))
    return undefined;
  return { folder: `${resolvePath(copy.root, copy.directory)}/${WORKERS_FOLDER}`, revision: copy.revision };
}

/** The copy, if it has a file that the checkout lacks. Beside a rules folder, only what HEAD holds is missing. */
function otherFormatsFor(root: string, copy: CommittedCopy | undefined, hasFolder: boolean): CommittedCopy | undefined {
  if (!copy || (hasFolder && copy.revision !== "HEAD")) return undefined;
  return [findHarness, findMonitor].some((find) => !find(root) && find(copy.root)) ? copy : undefined;
}
