import { type Effect, placeOf } from "../core/effect.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { type Constraint, describeProblem, inForce, type Problem, type State } from "../core/rule/constraint.ts";
import { listed } from "../core/verdict/violation.ts";
import type { RuleSet } from "../rules/load/loader.ts";
import type { TeamRules } from "../rules/team/load.ts";
import { debug } from "./debug.ts";
import type { Environment } from "./environment.ts";
import { loadProjectRules } from "./load-rules.ts";
import { ProjectLocation } from "./location.ts";
import type { Runtime } from "./runtime.ts";
import { OPTIONAL_PACK_RULES, projectScope, type RuleScope, ruleScopesOf, teamScopes } from "./scopes.ts";

export const IN_FORCE: readonly State[] = ["active", "retiring"];

/** A shorter part of an id would fit one by accident. */
const SHORTEST_PART = 3;

interface Sources {
  runtime: Runtime;
  environment: Environment;
  location: ProjectLocation;
}

/** The rules that hold in a project: its own, the organisation's, the person's and the built-in ones. */
export class ProjectRules {
  readonly location: ProjectLocation;
  readonly own: RuleSet;
  readonly personal: RuleSet;
  readonly team: TeamRules;
  readonly problems: Problem[];
  private readonly sources: Sources;
  private readonly scopes: RuleScope[];

  private constructor(sources: Sources, own: RuleSet, personal: RuleSet, team: TeamRules) {
    const { location, runtime } = sources;
    this.sources = sources;
    this.location = location;
    this.own = own;
    this.personal = personal;
    this.team = team;
    this.problems = [...own.problems, ...personal.problems, ...team.problems];
    this.scopes = ruleScopesOf(location, own, personal, team.constraints, runtime.stateFolder, location.facts());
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
    return new ProjectRules({ runtime, environment, location }, own, personal, team);
  }

  /** The project's, the person's and the packs', without those that are switched off. */
  get constraints(): Constraint[] {
    return ([] as Constraint[]).concat(...this.scopes.map(({ constraints }) => constraints));
  }

  /** Whatever is loaded or built in, switched off or not. */
  get known(): Constraint[] {
    return [
      ...this.own.constraints,
      ...this.team.constraints,
      ...this.personal.constraints,
      ...OPTIONAL_PACK_RULES,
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
      throw new InputError(`"${id}" fits ${fitting.length} constraints: ${listed(fitting, 8)}. Give more of the id.`);
    const near = nearest(
      id,
      known.map((each) => each.id),
      3,
    );
    const hint = near.length > 0 ? ` The nearest ids are: ${near.join(", ")}.` : "";
    throw new InputError(`Unknown constraint "${id}".${hint} To search, run: constraints list --all WORDS`);
  }

  /** The rules of these ids; with none, all that aren't retired or, without `packs`, built in. */
  chosen(ids: string[], packs: boolean): Constraint[] {
    if (ids.length > 0) return ids.map((id) => this.find(id));
    return this.known.filter(({ state, origin }) => state !== "retired" && (packs || origin !== "pack"));
  }

  /** The rules for these effects. An action that reaches into another repository meets that one's rules too. */
  scopesFor(effects: readonly Effect[]): RuleScope[] {
    const { world, location, root, checkout: own } = this.location;
    const roots = new Set<string>();
    for (const effect of effects) {
      const place = placeOf(effect);
      const checkout = place === undefined ? undefined : world.checkouts.of(place);
      const isOwn = checkout?.repository === location && root === own?.root;
      if (checkout && !isOwn) roots.add(checkout.root);
    }
    if (roots.size === 0) return this.scopes;
    const others = [...roots].map((other) => {
      const load = () => this.scopesOfOther(other).catch((error) => new Error(messageOf(error)));
      const found = world.fetched.get(`rules\0${other}`, load) ?? [];
      if (found instanceof Error) throw found;
      return found;
    });
    return this.scopes.concat(...others);
  }

  private async scopesOfOther(root: string): Promise<RuleScope[]> {
    const { runtime, environment, location } = this.sources;
    const other = new ProjectLocation(location.world, location.keys, root);
    const team = await runtime.loader.team(environment.configFolder, other.repository, IN_FORCE);
    const organisation = teamScopes(other, team.constraints, false, location.facts());
    const rules = await loadProjectRules(runtime, other, environment.home, IN_FORCE);
    if (!other.hasRuleFiles && rules.revision === undefined) return organisation;
    this.problems.push(...rules.problems);
    return [projectScope(other, rules, false), ...organisation];
  }
}
