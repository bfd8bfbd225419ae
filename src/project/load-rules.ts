import { existsSync } from "node:fs";
import { resolvePath } from "../core/paths.ts";
import type { State } from "../core/rule/constraint.ts";
import { committedRules } from "../rules/load/committed-rules.ts";
import type { RuleSet } from "../rules/load/loader.ts";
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
  if (hasFolder && (own.configFile || !existsSync(`${checkout.gitDir}/info/sparse-checkout`))) return own;
  const search = { root: project.root, home, stateFolder, directory: own.config.directory };
  const { found, failure } = await committedRules(checkout, search);
  if (failure) {
    const message = `isn't in this checkout, and git can't supply the rules: ${failure}. They aren't enforced.`;
    return { ...own, problems: [...own.problems, { file: own.directory, message }] };
  }
  if (!found) return own;
  const onDisk = existsSync(resolvePath(root, `${found.directory}/active`));
  return loader.project(root, states, { ...found, configOnly: onDisk });
}
