import { existsSync } from "node:fs";
import { resolvePath } from "../../core/paths.ts";
import { CONFIG_FILES, type Config, DEFAULT_DIRECTORY } from "../../core/rule/config.ts";
import type { Constraint, Problem, State } from "../../core/rule/constraint.ts";
import { watchFiles } from "../../facts/watch/current-status.ts";
import type { FileWatch } from "../../facts/watch/file-watch.ts";
import { findHarness, loadHarness } from "../harness/load.ts";
import { findMonitor, loadMonitor } from "../monitor/load.ts";
import { type Joined, NO_TEAM, parseJoined, type TeamRules, teamFolder } from "../team/load.ts";
import { TEAM_FILE } from "../team/membership.ts";
import { FileCache, type Loaded, problemsOf } from "./file-cache.ts";
import { isCurrent, listRuleFiles, type RuleFileListing } from "./rule-files.ts";

/** The config and the constraints of one project, or of the person. */
export interface RuleSet {
  config: Config;
  configFile?: string;
  directory: string;
  /** The revision that the rules come from, when the checkout has no rules folder. */
  revision?: string;
  /** Where the workers are copied to, and from which revision, when the checkout has no folder of workers. */
  committedWorkers?: { folder: string; revision: string };
  monitorFile?: string;
  constraints: Constraint[];
  problems: Problem[];
}

/** A copy of files that a commit holds, for a checkout that lacks them. */
export interface CommittedCopy {
  /** `HEAD`, or a branch. */
  revision: string;
  /** The copy, which is laid out like the project. */
  root: string;
}

/** A copy of the rules folder and the config. */
export interface CommittedRules extends CommittedCopy {
  /** The rules folder, from the project's root. */
  directory: string;
}

type Fallback = CommittedRules & { configOnly: boolean };

type Rules = Pick<RuleSet, "constraints" | "problems">;

interface Load {
  listing: RuleFileListing;
  files: Loaded<Constraint>[];
  rules: Rules;
  watch?: FileWatch;
}

const MOST_CACHES = 64;
/** Looking at fewer files than this costs no more than a watch does. */
const FEWEST_WATCHED = 50;

function duplicates(constraints: Constraint[]): Problem[] {
  const files = new Map<string, string>();
  const problems: Problem[] = [];
  for (const { id, file } of constraints) {
    const other = files.get(id);
    if (other)
      problems.push({
        file,
        line: 1,
        message: `the id ${id} is also used by ${other}. Both are loaded: give one another id.`,
      });
    files.set(id, file);
  }
  return problems;
}

function rulesOf(listing: RuleFileListing, files: Loaded<Constraint>[]): Rules {
  const constraints = files.flatMap(({ value }) => value ?? []);
  const active = new Set(listing.files.get("active"));
  const broken = files.flatMap((loaded) =>
    active.has(loaded.problems[0]?.file ?? "") ? problemsOf(loaded, "The rule isn't enforced.") : loaded.problems,
  );
  return { constraints, problems: [...listing.problems, ...broken, ...duplicates(constraints)] };
}

/** Forgets the oldest, so that a daemon's memory doesn't grow with the projects that it has seen. */
function keep<Value>(map: Map<string, Value>, key: string, value: Value): Value {
  map.set(key, value);
  if (map.size > MOST_CACHES) map.delete(map.keys().next().value as string);
  return value;
}

/** Finds and loads rules. The parsers are imported only when a file has changed. */
export class RuleLoader {
  private readonly caches = new Map<string, FileCache<unknown>>();
  private readonly loads = new Map<string, Load>();
  private readonly stateFolder: string;

  constructor(stateFolder: string) {
    this.stateFolder = stateFolder;
  }

  /**
   * What is on disk takes precedence over the `fallback`: each key of the config, and each rule by its id. HARNESS.md
   * and Constraint Monitor's file are read from the folder `otherFormats` if the project lacks them.
   */
  async project(root: string, states: readonly State[], fallback?: Fallback, otherFormats?: string): Promise<RuleSet> {
    const configIn = (folder: string) => this.config(CONFIG_FILES.map((name) => `${folder}/${name}`));
    const set = await configIn(root);
    if (fallback) {
      const { config, problems } = await configIn(fallback.root);
      set.config = { ...config, ...set.config };
      set.problems.push(...problems);
    }
    const directory = resolvePath(root, set.config.directory ?? DEFAULT_DIRECTORY);
    const { constraints, problems } = await this.constraints(directory, "project", states);
    const copy = fallback?.configOnly ? undefined : fallback;
    const committed = copy && (await this.constraints(resolvePath(copy.root, copy.directory), "project", states));
    const added = committed?.constraints.filter(({ id }) => !constraints.some((each) => each.id === id)) ?? [];
    set.problems.push(...(committed?.problems ?? []));
    if (!copy && set.configFile && set.config.directory && !existsSync(directory)) {
      set.problems.push({
        file: set.configFile,
        message: `directory: ${set.config.directory} doesn't exist, so no project rule is loaded.`,
      });
    }
    if (set.configFile && set.config.model) {
      const message =
        "model: is ignored, because a project can't choose where code is sent. Set it in ~/.config/constraint-engine/config.yaml.";
      set.problems.push({ file: set.configFile, message });
    }
    const rootOf = (find: typeof findHarness) => (otherFormats && !find(root) ? otherFormats : root);
    const harness = await loadHarness(rootOf(findHarness), states, (file) => this.cache(file));
    const own = {
      ...set,
      directory,
      constraints: constraints.concat(added, harness.constraints),
      revision: copy?.revision,
      problems: [...set.problems, ...problems, ...harness.problems],
    };
    const monitorRoot = rootOf(findMonitor);
    const monitor = await loadMonitor(monitorRoot, (key) => this.cache(key));
    if (!monitor) return own;
    const config = { ...own.config, disable: [...(own.config.disable ?? []), ...monitor.disabled] };
    return {
      ...own,
      config,
      // A change to a copy would be lost, so only the project's own file is offered for editing.
      monitorFile: monitorRoot === root ? monitor.file : undefined,
      constraints: [...own.constraints, ...monitor.constraints],
      problems: [...own.problems, ...monitor.problems],
    };
  }

  async personal(directory: string, states: readonly State[]): Promise<RuleSet> {
    if (!existsSync(directory)) return { config: {}, directory, constraints: [], problems: [] };
    const set = await this.config([`${directory}/config.yaml`], true);
    const { constraints, problems } = await this.constraints(directory, "personal", states);
    return { ...set, directory, constraints, problems: [...set.problems, ...problems] };
  }

  /** `directory` is the person's config folder. */
  async team(directory: string, repository: string, states: readonly State[]): Promise<TeamRules> {
    const file = `${directory}/${TEAM_FILE}`;
    if (!existsSync(file)) return NO_TEAM;
    const [loaded] = await this.cache<Record<string, Joined>>(file).load([file], parseJoined);
    const broken = loaded ? problemsOf(loaded, "Your organisation's rules aren't enforced.") : [];
    const joined = loaded?.value?.[repository];
    if (!joined?.hub) return { joined, constraints: [], problems: broken };
    const folder = `${teamFolder(this.stateFolder, repository)}/rules`;
    const { constraints, problems } = await this.constraints(folder, "team", states);
    return { joined, constraints, problems: [...broken, ...problems] };
  }

  private async config(
    candidates: string[],
    personal = false,
  ): Promise<Pick<RuleSet, "config" | "configFile" | "problems">> {
    const configFile = candidates
      .flatMap((file) => [file, file.replace(/yaml$/, "yml")])
      .find((file) => existsSync(file));
    if (!configFile) return { config: {}, problems: [] };
    const [loaded] = await this.cache<Config>(configFile).load([configFile], async (text, file) =>
      (await import("../format/config.ts")).parseConfig(text, file, personal),
    );
    return {
      config: loaded?.value ?? loaded?.fallback ?? {},
      configFile,
      problems: loaded ? problemsOf(loaded, "The default settings are used.") : [],
    };
  }

  private async constraints(directory: string, origin: Constraint["origin"], states: readonly State[]): Promise<Rules> {
    if (!existsSync(directory)) return { constraints: [], problems: [] };
    const key = `${directory}\0${states}`;
    const last = this.loads.get(key);
    const listing =
      last && isCurrent(last.listing)
        ? last.listing
        : listRuleFiles(directory, states, origin === "personal" ? "active" : undefined);
    if (last?.listing === listing && (await last.watch?.isUntouched())) return last.rules;
    last?.watch?.close();
    // A watch that couldn't be started is tried again only when the list of files has changed.
    const all = last?.listing === listing && !last.watch ? [] : [...listing.files.values()].flat();
    const watch = all.length >= FEWEST_WATCHED ? await watchFiles(all) : undefined;
    let files: Loaded<Constraint>[] = [];
    for (const [state, paths] of listing.files) {
      const parse = async (text: string, file: string) =>
        (await import("../format/constraint.ts")).parseConstraint(text, { file, state, origin });
      if (paths.length > 0)
        files = files.concat(await this.cache<Constraint>(`${directory}/${state}`).load(paths, parse));
    }
    const isSame = last?.listing === listing && files.every((file, index) => file === last.files[index]);
    const rules = isSame ? last.rules : rulesOf(listing, files);
    keep(this.loads, key, { listing, files, rules, watch });
    return rules;
  }

  private cache<Value>(key: string): FileCache<Value> {
    return (this.caches.get(key) ?? keep(this.caches, key, new FileCache(this.stateFolder, key))) as FileCache<Value>;
  }
}
