import { userInfo } from "node:os";
import { type Effect, placeOf } from "../core/effect.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { cleanStop } from "../core/events/stored-text.ts";
import { cached } from "../core/memo.ts";
import { nearest } from "../core/nearest.ts";
import { isWithin, join, within } from "../core/paths.ts";
import { LOG_FOLDER, type Settings, settingsOf } from "../core/rule/config.ts";
import { type Constraint, describeProblem, inForce, type Problem, type State } from "../core/rule/constraint.ts";
import { LiveChecks } from "../enforce/checks.ts";
import type { EvaluationInputs } from "../enforce/evaluate.ts";
import { schedulerFor } from "../enforce/scheduler.ts";
import { OutOfTime } from "../enforce/time-limit.ts";
import { attempt } from "../facts/disk.ts";
import { setGitConfig } from "../facts/git/environment.ts";
import { LiveFacts, World } from "../facts/live-facts.ts";
import { LiveHistory } from "../facts/live-history.ts";
import { SessionFiles } from "../facts/session-files.ts";
import { GUARDED } from "../hosts/index.ts";
import { belongsToRules } from "../rules/load/folder.ts";
import type { RuleSet } from "../rules/load/loader.ts";
import type { TeamRules } from "../rules/team/load.ts";
import { debug } from "./debug.ts";
import type { Environment } from "./environment.ts";
import { Journal } from "./history.ts";
import { loadProjectRules } from "./load-rules.ts";
import { Project } from "./location.ts";
import type { Runtime } from "./runtime.ts";
import {
  type Jurisdiction,
  jurisdictionsOf,
  OPTIONAL_PACK_RULES,
  projectJurisdiction,
  teamJurisdictions,
} from "./scopes.ts";
import { RepositoryKeys } from "./state/repository-keys.ts";

const IN_FORCE: readonly State[] = ["active", "retiring"];
/** These change as rules and hosts are used, not as the project's work does, so they void no evidence. */
const OUR_FILES = [
  LOG_FOLDER,
  ".learnings",
  ...GUARDED.flatMap(({ files }) => files.filter((file) => file.includes(".local."))),
];

/** One project's rules and the person's, and the disk, as they are at one moment. */
export class Workspace {
  readonly runtime: Runtime;
  readonly environment: Environment;
  readonly world: World;
  readonly project: Project;
  readonly own: RuleSet;
  readonly personal: RuleSet;
  readonly team: TeamRules;
  readonly settings: Settings;
  readonly journal: Journal;
  readonly problems: Problem[];
  readonly checks = new LiveChecks(this);
  /** The person gave `--trust`, as CI does. */
  trustsAll = false;
  /** What went wrong in passing, for the person to hear. */
  readonly failures = new Set<string>();
  private readonly jurisdictions: Jurisdiction[];
  private readonly sessions = new Map<string | undefined, EvaluationInputs & { history: LiveHistory }>();

  private constructor(
    runtime: Runtime,
    environment: Environment,
    world: World,
    project: Project,
    own: RuleSet,
    personal: RuleSet,
    team: TeamRules,
  ) {
    this.runtime = runtime;
    this.environment = environment;
    this.world = world;
    this.project = project;
    this.own = own;
    this.personal = personal;
    this.team = team;
    this.settings = settingsOf(personal.config, own.config);
    this.journal = new Journal(runtime, project.repository);
    this.problems = [...own.problems, ...personal.problems, ...team.problems];
    this.jurisdictions = jurisdictionsOf(
      project,
      own,
      personal,
      team.constraints,
      runtime.stateFolder,
      this.factsFor(undefined),
    );
  }

  static async open(runtime: Runtime, environment: Environment, start: string, states = IN_FORCE): Promise<Workspace> {
    const world = new World(environment);
    for (const home of [environment.home, world.home]) setGitConfig(home, environment.gitConfig);
    const keys = new RepositoryKeys(runtime.stateFolder, world.disk);
    await keys.adoptStored(runtime.storeFile);
    const project = Project.find(world, keys, start);
    const own = await loadProjectRules(runtime, project, environment.home, states);
    const personal = await runtime.loader.personal(environment.configFolder, states);
    debug("rules loaded", { root: project.root, own: own.constraints.length, personal: personal.constraints.length });
    const team = await runtime.loader.team(environment.configFolder, project.repository, states);
    if (team.joined) runtime.courier.attend(project.repository, project.root, environment, team.joined);
    return new Workspace(runtime, environment, world, project, own, personal, team);
  }

  /** The project's, the person's and the packs', without those that are switched off. */
  get constraints(): Constraint[] {
    return ([] as Constraint[]).concat(...this.jurisdictions.map(({ constraints }) => constraints));
  }

  /** Whatever is loaded or built in, switched off or not. */
  get known(): Constraint[] {
    return [
      ...this.own.constraints,
      ...this.team.constraints,
      ...this.personal.constraints,
      ...OPTIONAL_PACK_RULES,
      ...(this.jurisdictions.at(-1)?.constraints ?? []),
    ];
  }

  /** For the audit trail. */
  get person(): string {
    return this.environment.user ?? attempt(() => userInfo().username) ?? "unknown";
  }

  find(id: string): Constraint {
    const { known } = this;
    const exact = known.filter((each) => each.id === id);
    const named = exact.length > 0 ? exact : known.filter((each) => each.id.toLowerCase() === id.toLowerCase());
    // A draft may be a proposal to replace the rule of that id.
    const found = named.find(inForce) ?? named[0];
    if (found) return found;
    const broken = this.problems.find(({ file }) => file.toLowerCase().endsWith(`/${id.toLowerCase()}.md`));
    if (broken) throw new InputError(describeProblem(broken));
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

  /** All that judging one session's actions needs. */
  evaluationInputs(session: string | undefined): EvaluationInputs & { history: LiveHistory } {
    return cached(this.sessions, session, () => ({
      facts: this.factsFor(session),
      checks: this.checks,
      history: new LiveHistory({
        world: this.world,
        root: this.project.root,
        session,
        events: (query) => this.journal.events(query).catch((error) => Promise.reject(this.report(error))),
        isOurs: this.isOurs(),
      }),
      governing: (effects) => this.governing(effects),
      scheduler: schedulerFor(this.runtime),
    }));
  }

  historyFor(session: string | undefined): LiveHistory {
    return this.evaluationInputs(session).history;
  }

  /** A failure of the store changes no verdict: the work is left undone, and the person is told. */
  async tolerate<Value>(work: Promise<Value>): Promise<Value | undefined> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof OutOfTime && this.runtime.shared) throw error;
      this.report(error);
      return undefined;
    }
  }

  private report(error: unknown): unknown {
    this.failures.add(`Nothing is being recorded: ${messageOf(error)}`);
    return error;
  }

  /** Makes a person's change while no other process can, and keeps an entry of it for good. */
  async audited<Result>(
    rule: string | undefined,
    reason: string | undefined,
    change: () => [what: string, Result],
  ): Promise<Result> {
    const store = await this.runtime.store();
    const data = cleanStop({ what: "", reason, by: this.person });
    const event = await this.journal.eventOf({ kind: "change", rule, data });
    let made: string | undefined;
    try {
      return store.exclusively(() => {
        const [what, result] = change();
        made = what;
        store.append({ ...event, data: { ...data, what } });
        return result;
      });
    } catch (error) {
      if (made === undefined) throw error;
      throw new Error(`The change was made (${made}), but its audit entry can't be stored: ${messageOf(error)}`);
    }
  }

  private factsFor(session: string | undefined): LiveFacts {
    const { world, project, journal } = this;
    const load = async () =>
      new SessionFiles(
        await journal.events({ kind: "files", session }),
        await journal.events({ kind: "command", session }),
      );
    return new LiveFacts(world, { root: project.root, repository: project.location }, () =>
      session === undefined ? undefined : world.fetched.get(`session\0${session}`, load),
    );
  }

  private isOurs(): (path: string) => boolean {
    const { project, own } = this;
    const folders = OUR_FILES.map((folder) => join(project.folder, folder));
    const directory = within(project.rulesRoot, own.directory);
    const rules = directory ? join(project.folder, directory) : undefined;
    return (path) =>
      folders.some((folder) => isWithin(folder, path)) || (rules !== undefined && belongsToRules(rules, path));
  }

  /** An action that reaches into another repository meets that one's rules too. */
  private governing(effects: readonly Effect[]): Jurisdiction[] {
    const roots = new Set<string>();
    for (const effect of effects) {
      const place = placeOf(effect);
      const checkout = place === undefined ? undefined : this.world.checkouts.of(place);
      const isOwn = checkout?.repository === this.project.location && this.project.root === this.project.checkout?.root;
      if (checkout && !isOwn) roots.add(checkout.root);
    }
    if (roots.size === 0) return this.jurisdictions;
    const others = [...roots].map((root) => {
      const load = () => this.other(root).catch((error) => new Error(messageOf(error)));
      const found = this.world.fetched.get(`rules\0${root}`, load) ?? [];
      if (found instanceof Error) throw found;
      return found;
    });
    return this.jurisdictions.concat(...others);
  }

  private async other(root: string): Promise<Jurisdiction[]> {
    const project = new Project(this.world, new RepositoryKeys(this.runtime.stateFolder, this.world.disk), root);
    const team = await this.runtime.loader.team(this.environment.configFolder, project.repository, IN_FORCE);
    const organisation = teamJurisdictions(project, team.constraints, false, this.factsFor(undefined));
    const rules = await loadProjectRules(this.runtime, project, this.environment.home, IN_FORCE);
    if (!project.hasRules) return organisation;
    this.problems.push(...rules.problems);
    return [projectJurisdiction(project, rules, false), ...organisation];
  }
}

/** Opens the project afresh, with its rules in these states; by default, those in force. */
export type Open = (states?: readonly State[], cwd?: string) => Promise<Workspace>;
