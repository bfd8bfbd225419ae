import { userInfo } from "node:os";
import { type Settings, settingsOf } from "../core/rule/config.ts";
import type { State } from "../core/rule/constraint.ts";
import { attempt } from "../facts/disk.ts";
import { setGitConfig } from "../facts/git/environment.ts";
import { World } from "../facts/live-facts.ts";
import type { Environment } from "./environment.ts";
import { ProjectHistory } from "./history.ts";
import type { Listener } from "./listener.ts";
import { ProjectLocation } from "./location.ts";
import { IN_FORCE, ProjectRules } from "./rules.ts";
import type { Runtime } from "./runtime.ts";
import { RepositoryKeys } from "./state/repository-keys.ts";

/** A checkout with its rules, settings and history, as they are when it is opened. Each call opens it anew. */
export class Project extends ProjectLocation {
  readonly runtime: Runtime;
  readonly environment: Environment;
  readonly listeners: readonly Listener<Project>[];
  readonly rules: ProjectRules;
  readonly settings: Settings;
  readonly history: ProjectHistory;

  private constructor(rules: ProjectRules, { runtime, environment, listeners }: Opener) {
    super(rules.location.world, rules.location.keys, rules.location.root);
    this.runtime = runtime;
    this.environment = environment;
    this.listeners = listeners;
    this.rules = rules;
    this.settings = settingsOf(rules.personal.config, rules.own.config);
    this.history = new ProjectHistory(runtime, this.repository, {
      person: () => this.person,
      onRecord: (kind) => Promise.all(listeners.map((listener) => listener.onRecord?.(this, kind))),
    });
  }

  /** The project that holds the folder `start`, with its rules in these states. */
  static async open(opener: Opener, start = opener.environment.cwd, states = IN_FORCE): Promise<Project> {
    const { runtime, environment, listeners } = opener;
    const world = new World(environment);
    for (const home of [environment.home, world.home]) setGitConfig(home, environment.gitConfig);
    const keys = new RepositoryKeys(runtime.stateFolder, world.disk);
    await keys.adoptStored(runtime.storeFile);
    const location = ProjectLocation.find(world, keys, start);
    const project = new Project(await ProjectRules.load(runtime, environment, location, states), opener);
    for (const listener of listeners) listener.onOpen?.(project);
    return project;
  }

  /** Loading the rules has already read the key from disk. */
  override get repository(): string {
    return this.rules.location.repository;
  }

  /** It has rules, in the checkout or in git. */
  get hasRules(): boolean {
    return this.rules.own.revision !== undefined || this.hasRuleFiles;
  }

  /** For the audit trail. */
  get person(): string {
    return this.environment.user ?? attempt(() => userInfo().username) ?? "unknown";
  }
}

/** What opening a project takes. An open project is one too. */
export interface Opener {
  runtime: Runtime;
  environment: Environment;
  listeners: readonly Listener<Project>[];
}

/** Opens the project afresh, with its rules in these states; by default, those in force. */
export type Open = (states?: readonly State[], cwd?: string) => Promise<Project>;
