import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { CONFIG_FILES, type Config, DEFAULT_DIRECTORY } from "../core/config.ts";
import type { Constraint, Problem, State } from "../core/constraint.ts";
import { FileCache, type Loaded } from "./file-cache.ts";
import { listRuleFiles } from "./rule-files.ts";

/** The config and the constraints of one project, or of the person. */
export interface RuleSet {
  config: Config;
  configFile?: string;
  directory: string;
  constraints: Constraint[];
  problems: Problem[];
}

const MOST_CACHES = 64;

function problemsOf({ value, problems }: Loaded<unknown>, without: string): Problem[] {
  const consequence = value ? "Its last good version stays in force." : without;
  return problems.map((problem) => ({
    ...problem,
    message: `${problem.message.replace(/[^.?]$/, "$&.")} ${consequence}`.trim(),
  }));
}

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

/** Finds and loads rules. The parsers are imported only when a file has changed. */
export class RuleLoader {
  private readonly caches = new Map<string, FileCache<unknown>>();
  private readonly stateFolder: string;

  constructor(stateFolder: string) {
    this.stateFolder = stateFolder;
  }

  async project(root: string, states: readonly State[]): Promise<RuleSet> {
    const set = await this.config(CONFIG_FILES.map((name) => `${root}/${name}`));
    const directory = resolve(root, set.config.directory ?? DEFAULT_DIRECTORY);
    const { constraints, problems } = await this.constraints(directory, "project", states);
    if (set.configFile && set.config.directory && !existsSync(directory)) {
      problems.push({
        file: set.configFile,
        message: `directory: ${set.config.directory} doesn't exist, so no project rule is loaded.`,
      });
    }
    return { ...set, directory, constraints, problems: [...set.problems, ...problems] };
  }

  async personal(directory: string, states: readonly State[]): Promise<RuleSet> {
    const set = await this.config([`${directory}/config.yaml`]);
    const { constraints, problems } = await this.constraints(directory, "personal", states);
    return { ...set, directory, constraints, problems: [...set.problems, ...problems] };
  }

  private async config(candidates: string[]): Promise<Pick<RuleSet, "config" | "configFile" | "problems">> {
    const configFile = candidates
      .flatMap((file) => [file, file.replace(/yaml$/, "yml")])
      .find((file) => existsSync(file));
    if (!configFile) return { config: {}, problems: [] };
    const [loaded] = await this.cache<Config>(configFile).load([configFile], async (text, file) =>
      (await import("../formats/config.ts")).parseConfig(text, file),
    );
    return {
      config: loaded?.value ?? {},
      configFile,
      problems: loaded ? problemsOf(loaded, "The defaults are used.") : [],
    };
  }

  private async constraints(directory: string, origin: Constraint["origin"], states: readonly State[]) {
    const constraints: Constraint[] = [];
    if (!existsSync(directory)) return { constraints, problems: [] as Problem[] };
    const { files, problems } = listRuleFiles(directory, states, origin === "personal" ? "active" : undefined);
    for (const [state, paths] of files) {
      if (paths.length === 0) continue;
      const all = await this.cache<Constraint>(`${directory}/${state}`).load(paths, async (text, file) =>
        (await import("../formats/constraint.ts")).parseConstraint(text, { file, state, origin }),
      );
      for (const loaded of all) {
        if (loaded.value) constraints.push(loaded.value);
        if (loaded.problems.length > 0)
          problems.push(
            ...problemsOf(
              state === "active" ? loaded : { ...loaded, value: undefined },
              state === "active" ? "The rule isn't enforced." : "",
            ),
          );
      }
    }
    return { constraints, problems: [...problems, ...duplicates(constraints)] };
  }

  private cache<Value>(key: string): FileCache<Value> {
    const cache = this.caches.get(key) ?? new FileCache(this.stateFolder, key);
    this.caches.delete(key);
    this.caches.set(key, cache);
    if (this.caches.size > MOST_CACHES) this.caches.delete(this.caches.keys().next().value as string);
    return cache as FileCache<Value>;
  }
}
