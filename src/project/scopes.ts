import { type Effect, isFileEffect } from "../core/effect.ts";
import type { Facts } from "../core/facts.ts";
import type { Area } from "../core/match/context.ts";
import { within } from "../core/paths.ts";
import { CONFIG_FILES, type Config } from "../core/rule/config.ts";
import type { Constraint } from "../core/rule/constraint.ts";
import { MONITOR_FILES } from "../core/rule/monitor.ts";
import type { RuleSet } from "../rules/load/loader.ts";
import { builtInRules } from "./built-in-rules.ts";
import { guardRules, sparesHooks } from "./guard/guard.ts";
import { guardingInvariants } from "./guard/invariant-files.ts";
import { movedSettings } from "./guard/moved-settings.ts";
import type { ProjectLocation } from "./location.ts";

/** Rules, and the part of the disk to which they apply. */
export interface RuleScope {
  constraints: Constraint[];
  area: Area;
}

function enabled(constraints: Constraint[], disabled: string[] = []): Constraint[] {
  if (disabled.length === 0) return constraints;
  const ids = new Set(disabled);
  return constraints.filter(({ id }) => !ids.has(id));
}

/** Leaves out files that a command touches without naming them, as `git clean` does. Only the guard checks those. */
export function withoutIncidentals({ rootOf, covers }: Area): Area {
  return { rootOf, covers: (effect: Effect) => !(isFileEffect(effect) && effect.incidental) && covers(effect) };
}

export function projectScope(
  project: ProjectLocation,
  { constraints, config }: RuleSet,
  isSessions: boolean,
): RuleScope {
  return {
    constraints: enabled(constraints, config.disable),
    area: withoutIncidentals(project.area(isSessions)),
  };
}

/** No config switches these off. Their paths start at the checkout's top, which a project can't move. */
export function teamScopes(
  project: ProjectLocation,
  constraints: Constraint[],
  isSessions: boolean,
  facts: Facts,
): RuleScope[] {
  if (constraints.length === 0) return [];
  const { covers } = project.area(isSessions);
  const rootOf = (path: string) => facts.checkout(path) ?? project.rootOf(path) ?? "/";
  return [{ constraints, area: withoutIncidentals({ rootOf, covers }) }];
}

function rulePlaces({ rulesRoot }: ProjectLocation, { directory, monitorFile }: RuleSet) {
  const inProject = within(rulesRoot, directory);
  return {
    RULES: inProject ? `./${inProject}` : directory,
    MONITOR: `./${within(rulesRoot, monitorFile ?? "") ?? MONITOR_FILES[0]}`,
  };
}

/** The part of the guard that protects one folder's rules, config and invariant files. */
export function ruleFileGuard(folder: ProjectLocation, rules: RuleSet): Constraint[] {
  // The person's own places are guarded by the project's guard, so here they name the folder's config once more.
  const [config] = CONFIG_FILES;
  const guard = guardRules({ ...rulePlaces(folder, rules), CONFIG: config, STATE: config });
  const roots = { project: folder.rulesRoot, personal: folder.rulesRoot };
  return guardingInvariants(guard, [rules.constraints], roots, folder.facts()).filter(
    ({ id }) => id === "guard-rules" || id === "guard-config",
  );
}

/** The project's rules; the organisation's; the person's and the packs', which hold anywhere; and the guard. */
export function ruleScopesOf(
  project: ProjectLocation,
  own: RuleSet,
  personal: RuleSet,
  team: Constraint[],
  stateFolder: string,
  facts: Facts,
  /** The project's config, those of the folders above it, and last the person's. */
  configs: Config[],
): RuleScope[] {
  const packs = configs.find((config) => config.packs)?.packs;
  const builtIn = builtInRules(configs).filter(({ pack }) => !packs || packs.includes(pack ?? ""));
  const disabled = configs.flatMap(({ disable }) => disable ?? []);
  // A project's config can't switch off the person's own rules.
  const anywhere = enabled([...personal.constraints, ...enabled(builtIn, disabled)], personal.config.disable);
  const rootOf = (path: string) => project.rootOf(path) ?? facts.checkout(path) ?? "/";
  const guard = guardRules(
    {
      ...rulePlaces(project, own),
      CONFIG: facts.real(personal.directory),
      STATE: facts.real(stateFolder),
    },
    movedSettings(facts),
  );
  const roots = { project: project.rulesRoot, personal: personal.directory };
  const guarding = guardingInvariants(guard, [own.constraints, personal.constraints, team], roots, facts);
  return [
    projectScope(project, own, true),
    ...teamScopes(project, team, true, facts),
    { constraints: anywhere, area: withoutIncidentals({ rootOf, covers: () => true }) },
    // Settings that lie deep inside a large folder are another project's, and deleting that loosens no rule.
    { constraints: guarding, area: { rootOf, covers: (effect) => !sparesHooks(effect, facts), shallow: true } },
  ];
}
