import { type Effect, placeOf } from "../core/effect.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import type { Config } from "../core/rule/config.ts";
import { type Constraint, describeProblem, inForce, type Problem, type State } from "../core/rule/constraint.ts";
import { listed } from "../core/verdict/violation.ts";
import type { RuleSet } from "../rules/load/loader.ts";
import type { TeamRules } from "../rules/team/load.ts";
import { builtInRules } from "./built-in-rules.ts";
import { debug } from "./debug.ts";
import type { Environment } from "./environment.ts";
import { type FolderRules, folderScopes } from "./folders/folder-scopes.ts";
import { OtherFolders } from "./folders/other-folders.ts";
import { loadProjectRules } from "./load-rules.ts";
import { ProjectLocation } from "./location.ts";
import type { Runtime } from "./runtime.ts";
import { projectScope, type RuleScope, ruleScopesOf, teamScopes } from "./scopes.ts";

export const IN_FORCE: readonly State[] = ["active", "retiring"];

/** A shorter part of an id would fit one by accident. */
const SHORTEST_PART = 3;

interface Sources {
  runtime: Runtime;
  environment: Environment;
  location: ProjectLocation;
  folders: OtherFolders;
  /** The configs of the folders above the project, the nearest first. */
  configsAbove: Config[];
}

/** The rules that hold in a project: its own, other folders', the organisation's, the person's and the built-in ones. */
export class ProjectRules {
  readonly location: ProjectLocation;
  readonly own: RuleSet;
  readonly personal: RuleSet;
  readonly team: TeamRules;
  readonly folders: OtherFolders;
  private readonly found: Problem[];
  private readonly configs: Config[];
  private readonly sources: Sources;
  private readonly scopes: RuleScope[];

  private constructor(sources: Sources, own: RuleSet, personal: RuleSet, team: TeamRules) {
    const { location, runtime } = sources;
    this.sources = sources;
    this.location = location;
    this.own = own;
    this.personal = personal;
    this.team = team;
    this.folders = sources.folders;
    this.configs = [own.config, ...sources.configsAbove, personal.config];
    this.found = [...own.problems, ...personal.problems, ...team.problems];
    this.scopes = ruleScopesOf(
      location,
      own,
      personal,
      team.constraints,
      runtime.stateFolder,
      location.facts(),
      this.configs,
    );
  }

  static async load(
    runtime: Runtime,
    environment: Environment,
    location: ProjectLocation,
    states: readonly State[],
  ): Promise<ProjectRules> {
    const own = await loadProjectRules(runtime, location, environment.home, states);
    const personal = await runtime.loader.personal(environment.configFolder, states);
    debug("rules loaded", { root: location.root, own: own.constraints.length, personal: personal.constraints.length });
    const team = await runtime.loader.team(environment.configFolder, location.repository, states);
    const folders = new OtherFolders(location, runtime, environment.home, states);
    const configsAbove = (await folders.loadAbove()).map(({ rules }) => rules.config);
    // Only listing and editing rules need the drafts, and they need every folder's rules too. The daemon serves only
    // hooks, and a session searches for those folders when it starts.
    if (states.includes("draft")) await folders.loadAll({ search: !runtime.shared });
    return new ProjectRules({ runtime, environment, location, folders, configsAbove }, own, personal, team);
  }

  get problems(): Problem[] {
    return [...this.found, ...this.folders.problems];
  }

  /** The folder of this repository whose rules include the constraint. */
  folderOf({ file }: Constraint): FolderRules | undefined {
    return [{ location: this.location, rules: this.own }, ...this.folders.loaded].find(({ rules }) =>
      rules.constraints.some((each) => each.file === file),
    );
  }

  /** The project's, the person's and the packs', without those that are switched off. */
  get constraints(): Constraint[] {
    const others = this.folders.loaded.map(({ location, rules }) => projectScope(location, rules, false));
    return ([] as Constraint[]).concat(...[...this.scopes, ...others].map(({ constraints }) => constraints));
  }

  /** Whatever is loaded or built in, switched off or not. */
  get known(): Constraint[] {
    return [
      ...this.own.constraints,
      ...this.folders.loaded.flatMap(({ rules }) => rules.constraints),
      ...this.team.constraints,
      ...this.personal.constraints,
      ...builtInRules(this.configs),
      ...(this.scopes.at(-1)?.constraints ?? []),
    ];
  }

  /** The rule with this id, or the only one whose id has this part. */
  find(id: string): Constraint {
    const { known } = this;
    const exact = known.filter((each) => each.id === id);
    const named = exact.length > 0 ? exact : known.filter((each) => each.id.toLowerCase() === id.toLowerCase());
    // A draft may be a proposal to replace the rule of that id.
    const found = named.find(inForce) ?? named[0];
    if (found) return found;
    const broken = this.problems.find(({ file }) => file.toLowerCase().endsWith(`/${id.toLowerCase()}.md`));
    if (broken) throw new InputError(describeProblem(broken));
    const fitting = [...new Set(known.map((each) => each.id))].filter(
      (each) => id.length >= SHORTEST_PART && each.toLowerCase().includes(id.toLowerCase()),
    );
    if (fitting.length === 1) return this.find(fitting[0] as string);
    if (fitting.length > 1)
      throw new InputError(`"${id}" fits ${fitting.length} rules: ${listed(fitting, 8)}. Give more of the id.`);
    const near = nearest(
      id,
      known.map((each) => each.id),
      3,
    );
    const hint = near.length > 0 ? ` The nearest ids are: ${near.join(", ")}.` : "";
    throw new InputError(`Unknown rule "${id}".${hint} To search, run: constraints list --all WORDS`);
  }

  /** The rules of these ids; with none, all that aren't retired or, without `packs`, built in. */
  chosen(ids: string[], packs: boolean): Constraint[] {
    if (ids.length > 0) return ids.map((id) => this.find(id));
    return this.known.filter(({ state, origin }) => state !== "retired" && (packs || origin !== "pack"));
  }

  /** The rules for these effects. An action that reaches into another repository meets that one's rules too. */
  scopesFor(effects: readonly Effect[]): RuleScope[] {
    const { world, location } = this.location;
    this.folders.loadFor(effects);
    const scopes = this.scopes.concat(...this.folders.loaded.map((folder) => folderScopes(folder, effects)));
    const roots = new Set<string>();
    for (const effect of effects) {
      const place = placeOf(effect);
      const checkout = place === undefined ? undefined : world.checkouts.of(place);
      if (checkout && checkout.repository !== location) roots.add(checkout.root);
    }
    if (roots.size === 0) return scopes;
    const others = [...roots].map((other) => {
      const load = () => this.scopesOfOther(other).catch((error) => new Error(messageOf(error)));
      const found = world.fetched.get(`rules\0${other}`, load) ?? [];
      if (found instanceof Error) throw found;
      return found;
    });
    return scopes.concat(...others);
  }

  private async scopesOfOther(root: string): Promise<RuleScope[]> {
    const { runtime, environment, location } = this.sources;
    const other = new ProjectLocation(location.world, location.keys, root);
    const team = await runtime.loader.team(environment.configFolder, other.repository, IN_FORCE);
    const organisation = teamScopes(other, team.constraints, false, location.facts());
    const rules = await loadProjectRules(runtime, other, environment.home, IN_FORCE);
    if (!other.hasRuleFiles && rules.revision === undefined) return organisation;
    this.found.push(...rules.problems);
    return [projectScope(other, rules, false), ...organisation];
  }
}
