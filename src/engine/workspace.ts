import { type Constraint, inForce, type Problem, type State } from "../core/constraint.ts";
import type { Territory } from "../core/context.ts";
import { type Effect, placeOf } from "../core/effect.ts";
import { cached } from "../core/memo.ts";
import { suggestion } from "../core/nearest.ts";
import { LiveFacts, World } from "../facts/live-facts.ts";
import { SessionFiles } from "../facts/session-files.ts";
import type { RuleSet } from "../rules/loader.ts";
import { PACK_RULES } from "../rules/packs.ts";
import type { Environment } from "./environment.ts";
import { Project } from "./project.ts";
import type { Runtime } from "./runtime.ts";

/** Constraints, and the part of the disk that they speak of. */
export interface Jurisdiction {
  constraints: Constraint[];
  territory: Territory;
}

const IN_FORCE: State[] = ["active", "retiring"];

function enabled(constraints: Constraint[], ...lists: (string[] | undefined)[]): Constraint[] {
  const disabled = lists.flatMap((list) => list ?? []);
  return disabled.length === 0 ? constraints : constraints.filter(({ id }) => !disabled.includes(id));
}

/** One project's rules and the person's, as they are at one moment. */
export class Workspace {
  readonly runtime: Runtime;
  readonly environment: Environment;
  readonly world: World;
  readonly project: Project;
  readonly own: RuleSet;
  readonly personal: RuleSet;
  readonly problems: Problem[];
  private readonly jurisdictions: [Jurisdiction, Jurisdiction];
  private readonly others = new Map<string, Promise<Jurisdiction | undefined>>();

  private constructor(
    runtime: Runtime,
    environment: Environment,
    world: World,
    project: Project,
    own: RuleSet,
    personal: RuleSet,
  ) {
    this.runtime = runtime;
    this.environment = environment;
    this.world = world;
    this.project = project;
    this.own = own;
    this.personal = personal;
    this.problems = [...own.problems, ...personal.problems];
    const packs = own.config.packs ?? personal.config.packs;
    const builtIn = packs ? PACK_RULES.filter(({ pack }) => packs.includes(pack ?? "")) : PACK_RULES;
    // A project's config can't switch off the person's own rules.
    const anywhere = enabled(
      [...personal.constraints, ...enabled(builtIn, own.config.disable)],
      personal.config.disable,
    );
    const rootOf = (path: string) => project.rootOf(path) ?? world.checkouts.of(path)?.root ?? "/";
    this.jurisdictions = [
      { constraints: enabled(own.constraints, own.config.disable), territory: project.territory(true) },
      { constraints: anywhere, territory: { rootOf, covers: () => true } },
    ];
  }

  static async open(
    runtime: Runtime,
    environment: Environment,
    start: string,
    states = IN_FORCE as readonly State[],
  ): Promise<Workspace> {
    const world = new World(environment.home, environment.temp);
    const project = Project.find(world, start);
    const own = await runtime.loader.project(project.rulesRoot, states);
    const personal = await runtime.loader.personal(environment.configFolder, states);
    return new Workspace(runtime, environment, world, project, own, personal);
  }

  /** The project's, the person's and the packs', without those that are switched off. */
  get constraints(): Constraint[] {
    return this.jurisdictions.flatMap(({ constraints }) => constraints);
  }

  /** Whatever is loaded or built in, switched off or not. */
  get known(): Constraint[] {
    return [...this.own.constraints, ...this.personal.constraints, ...PACK_RULES];
  }

  /** With all states loaded: the ids in `disable` that name nothing. */
  get unknownIds(): Problem[] {
    const ids = this.known.map(({ id }) => id);
    return [this.own, this.personal].flatMap(({ config, configFile = "" }) =>
      (config.disable ?? [])
        .filter((id) => !ids.includes(id))
        .map((id) => ({
          file: configFile,
          message: `disable: there is no rule "${id}". ${suggestion(id, ids).replace(/^Use one.*/, "See `constraints list`.")}`,
        })),
    );
  }

  factsFor(session: string | undefined): LiveFacts {
    const { world, project, runtime } = this;
    const load = async () => {
      const store = await runtime.existingStore();
      const query = { repository: project.repository, session };
      return (
        store &&
        new SessionFiles(store.events({ ...query, kind: "files" }), store.events({ ...query, kind: "command" }))
      );
    };
    return new LiveFacts(world, project, () =>
      session === undefined ? undefined : world.suspense.get(`session\0${session}`, load),
    );
  }

  /** An action that reaches into another repository meets that one's rules too. */
  async governing(effects: readonly Effect[]): Promise<Jurisdiction[]> {
    const roots = new Set<string>();
    for (const effect of effects) {
      const place = placeOf(effect);
      const checkout = place === undefined ? undefined : this.world.checkouts.of(place);
      const isOwn =
        checkout?.repository === this.project.repository && this.project.root === this.project.checkout?.root;
      if (checkout && !isOwn) roots.add(checkout.root);
    }
    if (roots.size === 0) return this.jurisdictions;
    const others = await Promise.all([...roots].map((root) => cached(this.others, root, () => this.other(root))));
    return [...this.jurisdictions, ...others.filter((other) => other !== undefined)];
  }

  private async other(root: string): Promise<Jurisdiction | undefined> {
    const project = new Project(this.world, root);
    if (!project.hasRules) return undefined;
    const { constraints, config, problems } = await this.runtime.loader.project(project.rulesRoot, IN_FORCE);
    this.problems.push(...problems);
    return { constraints: enabled(constraints.filter(inForce), config.disable), territory: project.territory(false) };
  }
}
